#include "core/geometry/LinearCells.h"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/geometry/Polyhedron.h"
#include "core/geometry/Vectors.h"

namespace gpuhist {
namespace {

using enum CellType;
using Ids = std::span<const std::int64_t>;

Point readPoint(const PointArray& points, std::int64_t id) {
  return std::visit([id](auto xyz) { return Point{xyz[3 * id], xyz[3 * id + 1], xyz[3 * id + 2]}; },
                    points);
}

/// Reads coordinates relative to `origin`, so that a cell far from zero loses no precision.
void readPoints(const PointArray& points, Ids ids, const Point& origin, Points& corners) {
  corners.resize(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    corners[i] = addScaled(readPoint(points, ids[i]), origin, -1);
  }
}

/// Sums the cones from the first corner to `faces`, which list indices into `corners`.
double sumConeVolumes(const Points& corners,
                      std::initializer_list<std::initializer_list<int>> faces) {
  std::array<Point, 6> face;
  double sum = 0;
  for (const std::initializer_list<int> indices : faces) {
    std::ranges::transform(indices, face.begin(), [&](int index) { return corners[index]; });
    sum += computeConeVolume({face.data(), indices.size()}, {});
  }
  return std::abs(sum) / 6;
}

/// Reads the faces of the polyhedron `cell`, relative to `origin`.
void readFaces(const PointArray& points, const LinearCell& cell, const Point& origin,
               std::vector<PolyhedronFace>& faces) {
  std::size_t faceCount = 0;
  for (Ids rest = cell.faces; !rest.empty(); rest = rest.subspan(rest[0] + 1)) {
    PolyhedronFace& face = faceCount < faces.size() ? faces[faceCount] : faces.emplace_back();
    face.pointIds = rest.subspan(1, rest[0]);
    readPoints(points, face.pointIds, origin, face.points);
    ++faceCount;
  }
  faces.resize(faceCount);
}

Ids getList(Ids offsets, Ids values, std::size_t index) {
  return offsets.empty() ? Ids() : values.first(offsets[index + 1]).subspan(offsets[index]);
}

}  // namespace

LinearCell UnstructuredCells::getCell(std::size_t id) const {
  return {CellType{types[id]}, getList(offsets, connectivity, id), getList(faceOffsets, faces, id)};
}

LinearCell getCurvilinearCell(const GridSize& pointCounts, std::int64_t id,
                              std::array<std::int64_t, 8>& pointIds) {
  std::int64_t first = 0;
  GridSize steps{};  // The point strides of the directions that have cells.
  std::size_t dimension = 0;
  for (std::int64_t stride = 1; const std::int64_t count : pointCounts) {
    if (count > 1) {
      first += id % (count - 1) * stride;
      id /= count - 1;
      steps[dimension++] = stride;
    }
    stride *= count;
  }
  const auto [i, j, k] = steps;
  pointIds = {0, i, i + j, j, k, i + k, i + j + k, j + k};
  for (std::int64_t& pointId : pointIds) {
    pointId += first;
  }
  return {std::array{Vertex, Line, Quad, Hexahedron}[dimension],
          std::span(pointIds).first(std::size_t{1} << dimension)};
}

std::optional<int> getCellDimension(CellType type) {
  if (type > HexagonalPrism && type != Polyhedron) {
    return std::nullopt;
  }
  return type < Line ? 0 : type < Triangle ? 1 : type < Tetrahedron ? 2 : 3;
}

double computeCellSize(const PointArray& points, const LinearCell& cell) {
  const int dimension = getCellDimension(cell.type).value();
  if (dimension == 0 || std::ssize(cell.pointIds) <= dimension) {
    return 0;
  }
  const Point origin = readPoint(points, cell.pointIds[0]);
  thread_local Points corners;
  readPoints(points, cell.pointIds, origin, corners);
  // clang-format off
  switch (cell.type) {
    case Pixel:
    case Voxel:
      return std::abs(
          computeSpannedSize({corners[1], corners[2], corners[corners.size() / 2]}, dimension));
    case Quad:
    case Polygon:
      return norm(computeAreaVector(corners)) / 2;
    case Hexahedron:
      return sumConeVolumes(corners, {{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 7, 6, 2},
                                      {0, 3, 2, 1}, {4, 5, 6, 7}});
    case Wedge:
      return sumConeVolumes(corners, {{0, 1, 2}, {3, 5, 4}, {0, 3, 4, 1}, {1, 4, 5, 2},
                                      {2, 5, 3, 0}});
    case Pyramid:
      return sumConeVolumes(corners, {{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}});
    case PentagonalPrism:
      return sumConeVolumes(corners, {{0, 4, 3, 2, 1}, {5, 6, 7, 8, 9}, {0, 1, 6, 5}, {1, 2, 7, 6},
                                      {2, 3, 8, 7}, {3, 4, 9, 8}, {4, 0, 5, 9}});
    case HexagonalPrism:
      return sumConeVolumes(corners, {{0, 5, 4, 3, 2, 1}, {6, 7, 8, 9, 10, 11}, {0, 1, 7, 6},
                                      {1, 2, 8, 7}, {2, 3, 9, 8}, {3, 4, 10, 9}, {4, 5, 11, 10},
                                      {5, 0, 6, 11}});
    // clang-format on
    case Polyhedron: {
      thread_local std::vector<PolyhedronFace> faces;
      readFaces(points, cell, origin, faces);
      return computePolyhedronVolume(corners, faces);
    }
    default:
      return sumSimplexSizes(corners, dimension, 1);
  }
}

Point computeCellCenter(const PointArray& points, const LinearCell& cell) {
  const std::size_t count = cell.pointIds.size();
  if (cell.type == Empty || std::cmp_less_equal(count, getCellDimension(cell.type).value())) {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    return {kNan, kNan, kNan};
  }
  const auto getCorner = [&](std::size_t index) { return readPoint(points, cell.pointIds[index]); };
  // The center of the segment, rectangle or box that extends from corner `first` to `neighbors`.
  const auto addHalfEdges = [&](std::size_t first, std::initializer_list<std::size_t> neighbors) {
    Point center = getCorner(first);
    for (const std::size_t neighbor : neighbors) {
      center = addScaled(center, addScaled(getCorner(neighbor), getCorner(first), -1), 0.5);
    }
    return center;
  };
  const auto sumWeighted = [&](std::initializer_list<double> weights) {
    Point center{};
    for (std::size_t index = 0; const double weight : weights) {
      center = addScaled(center, getCorner(index++), weight);
    }
    return center;
  };
  const auto sumCorners = [&](std::initializer_list<std::size_t> indices, double weight,
                              Point center = {}) {
    for (const std::size_t index : indices) {
      center = addScaled(center, getCorner(index), weight);
    }
    return center;
  };
  // The weights and the order of the terms are such that the rounding equals VTK's.
  switch (cell.type) {
    case Vertex:
      return getCorner(0);
    case PolyVertex:
      return getCorner(count / 2);
    case Line:
      return addHalfEdges(0, {1});
    case PolyLine:
      return addHalfEdges((count - 1) / 2, {(count + 1) / 2});
    case Pixel:
      return addHalfEdges(0, {1, 2});
    case Voxel:
      return addHalfEdges(0, {1, 2, 4});
    case Triangle:
      return sumWeighted({1 - 1.0 / 3 - 1.0 / 3, 1.0 / 3, 1.0 / 3});
    case TriangleStrip: {
      const std::size_t first = (count - 2) / 2;
      return sumCorners({first + 1 - first % 2, first + 2}, 0.333333,
                        sumCorners({first + first % 2}, 1 - 0.333333 - 0.333333));
    }
    case Quad:
      return sumCorners({0, 1, 2, 3}, 0.25);
    case Tetrahedron:
      return sumCorners({1, 2, 3, 0}, 0.25);
    case Hexahedron:
      return sumCorners({0, 1, 2, 3, 4, 5, 6, 7}, 0.125);
    case Wedge:
      return sumWeighted({0.166667, 0.1666665, 0.1666665, 0.166667, 0.1666665, 0.1666665});
    case Pyramid:
      return sumWeighted({0.288, 0.192, 0.12800000000000003, 0.192, 0.2});
    case PentagonalPrism:
      return sumWeighted({0.10000016999368032, 0.10000016769841945, 0.10000016769841945,
                          0.10000016999368035, 0.10000025376044158, 0.10000016999368032,
                          0.10000016769841945, 0.10000016769841945, 0.10000016999368035,
                          0.10000025376044158});
    case HexagonalPrism:
      return sumCorners({1, 2, 4, 5, 7, 8, 10, 11}, 0,  // Propagates non-finite coordinates.
                        sumCorners({0, 3, 6, 9}, 0.24999999999999997));
    default: {
      Points corners;
      readPoints(points, cell.pointIds, {}, corners);
      return computeCentroid(corners);
    }
  }
}

}  // namespace gpuhist
