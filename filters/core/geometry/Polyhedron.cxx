#include "core/geometry/Polyhedron.h"

#include <algorithm>
#include <map>
#include <utility>

namespace gpuhist {
namespace {

/// Calls `visit(from, to)` with the point ids of each non-degenerate edge.
template <class Visit>
void forEachEdge(const PolyhedronFace& face, Visit visit) {
  for (std::size_t corner = 0; corner < face.pointIds.size(); ++corner) {
    const std::int64_t to = face.pointIds[corner + 1 < face.pointIds.size() ? corner + 1 : 0];
    if (face.pointIds[corner] != to) {
      visit(face.pointIds[corner], to);
    }
  }
}

struct AdjacentFace {
  std::size_t index;
  int relativeSign;  ///< 1 if the two faces traverse their common edge in opposite directions.
};

/// Only edges with exactly two faces determine a relative orientation.
std::vector<std::vector<AdjacentFace>> findAdjacentFaces(const std::vector<PolyhedronFace>& faces) {
  struct EdgeUse {
    std::size_t face;
    bool isAscending;
  };
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<EdgeUse>> usesByEdge;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    forEachEdge(faces[face], [&](std::int64_t from, std::int64_t to) {
      usesByEdge[std::minmax(from, to)].push_back({face, from < to});
    });
  }
  std::vector<std::vector<AdjacentFace>> adjacentFaces(faces.size());
  for (const auto& [edge, uses] : usesByEdge) {
    if (uses.size() == 2) {
      const int relativeSign = uses[0].isAscending != uses[1].isAscending ? 1 : -1;
      adjacentFaces[uses[0].face].push_back({uses[1].face, relativeSign});
      adjacentFaces[uses[1].face].push_back({uses[0].face, relativeSign});
    }
  }
  return adjacentFaces;
}

bool intersectsRay(const std::array<Point, 3>& triangle, const Point& origin,
                   const Point& direction) {
  const Point a = addScaled(triangle[0], origin, -1);
  const Point b = addScaled(triangle[1], origin, -1);
  const Point c = addScaled(triangle[2], origin, -1);
  // The ray intersects if `direction` is a positive combination of a, b and c.
  const double determinant = dot(cross(a, b), c);
  const auto isPositive = [&](const Point& from, const Point& to) {
    const double coefficient = dot(cross(from, to), direction);
    return determinant > 0 ? coefficient > 0 : determinant < 0 && coefficient < 0;
  };
  return isPositive(a, b) && isPositive(b, c) && isPositive(c, a);
}

/// Whether a ray from `faces[index]`, on the side of its normal, crosses the other faces an even
/// number of times.
bool isFacingOutward(const std::vector<PolyhedronFace>& faces, std::size_t index) {
  // Arbitrary values, so that the ray misses the edges of symmetric or axis-aligned cells.
  constexpr double kEdgeFraction = 0.4142135623;
  constexpr double kInset = 0.0007320508;
  constexpr Point kTilt{0.0223606797, 0.0264575131, 0.0331662479};
  const Points& points = faces[index].points;
  const Point area = computeAreaVector(points);
  if (!(norm(area) > 0)) {
    return true;
  }
  const Point normal = addScaled({}, area, 1 / norm(area));
  Point start{};
  Point longestEdge{};
  for (std::size_t corner = 0; corner < points.size(); ++corner) {
    const Point edge = addScaled(points[(corner + 1) % points.size()], points[corner], -1);
    if (norm(edge) > norm(longestEdge)) {
      start = points[corner];
      longestEdge = edge;
    }
  }
  // A point next to an edge is inside the face even if that is not convex. The distance is a
  // fraction of the face's mean width.
  const double inset = kInset * norm(area) / dot(longestEdge, longestEdge);
  const Point origin =
      addScaled(addScaled(start, longestEdge, kEdgeFraction), cross(normal, longestEdge), inset);
  const Point direction = addScaled(normal, kTilt);
  bool isEven = true;
  for (std::size_t other = 0; other < faces.size(); ++other) {
    const Points& corners = faces[other].points;
    for (std::size_t i = 2; other != index && i < corners.size(); ++i) {
      isEven ^= intersectsRay({corners[0], corners[i - 1], corners[i]}, origin, direction);
    }
  }
  return isEven;
}

/// Detects the common case: one closed surface whose edges are each traversed once in each
/// direction.
bool isOrientedSurface(std::size_t pointCount, const std::vector<PolyhedronFace>& faces) {
  thread_local std::vector<std::pair<std::int64_t, std::int64_t>> ascending;
  thread_local std::vector<std::pair<std::int64_t, std::int64_t>> descending;
  ascending.clear();
  descending.clear();
  std::size_t halfEdgeCount = 0;
  for (const PolyhedronFace& face : faces) {
    halfEdgeCount += face.pointIds.size();
    forEachEdge(face, [](std::int64_t from, std::int64_t to) {
      (from < to ? ascending : descending).emplace_back(std::minmax(from, to));
    });
  }
  std::ranges::sort(ascending);
  std::ranges::sort(descending);
  // Euler's formula.
  return ascending == descending && pointCount + faces.size() == halfEdgeCount / 2 + 2;
}

/// For each face, 1 or -1: the factors that make all faces point outward, or all inward.
std::vector<int> orientFaces(const std::vector<PolyhedronFace>& faces) {
  const std::vector<std::vector<AdjacentFace>> adjacentFaces = findAdjacentFaces(faces);
  std::vector<int> signs(faces.size());
  for (std::size_t seed = 0; seed < faces.size(); ++seed) {
    if (signs[seed] != 0) {
      continue;
    }
    signs[seed] = 1;
    std::vector<std::size_t> component{seed};
    for (std::size_t next = 0; next < component.size(); ++next) {
      const std::size_t face = component[next];
      for (const auto& [index, relativeSign] : adjacentFaces[face]) {
        if (signs[index] == 0) {
          signs[index] = signs[face] * relativeSign;
          component.push_back(index);
        }
      }
    }
    if (component.size() == faces.size()) {
      break;
    }
    // No edge relates this component to the others, so it is oriented outward.
    const std::size_t largest = std::ranges::max(component, {}, [&](std::size_t face) {
      return norm(computeAreaVector(faces[face].points));
    });
    if (isFacingOutward(faces, largest) != (signs[largest] > 0)) {
      for (const std::size_t face : component) {
        signs[face] = -signs[face];
      }
    }
  }
  return signs;
}

}  // namespace

double computePolyhedronVolume(const Points& corners, const std::vector<PolyhedronFace>& faces) {
  const std::vector<int> signs =
      isOrientedSurface(corners.size(), faces) ? std::vector<int>() : orientFaces(faces);
  const Point center = computeCentroid(corners);
  double sum = 0;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    sum += (signs.empty() ? 1 : signs[i]) * computeConeVolume(faces[i].points, center);
  }
  return std::abs(sum) / 6;
}

}  // namespace gpuhist
