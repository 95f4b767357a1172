#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/geometry/Boxes.h"

namespace gpuhist {

using Points = std::vector<Point>;

/// Returns `a + scale * b`.
inline Point addScaled(const Point& a, const Point& b, double scale = 1) {
  return {a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]};
}

inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double norm(const Point& a) {
  return std::sqrt(dot(a, a));
}

/// Returns the normal vector whose length is twice the area of `polygon`.
inline Point computeAreaVector(std::span<const Point> polygon) {
  Point sum{};
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    sum = addScaled(sum, cross(addScaled(polygon[i - 1], polygon[0], -1),
                               addScaled(polygon[i], polygon[0], -1)));
  }
  return sum;
}

inline Point computeCentroid(std::span<const Point> points) {
  Point sum{};
  for (const Point& point : points) {
    sum = addScaled(sum, point);
  }
  const auto count = static_cast<double>(points.size());
  return {sum[0] / count, sum[1] / count, sum[2] / count};
}

/// Six times the signed volume of the cone from `apex` to `face`. It is also exact for a warped
/// quadrilateral, so adjacent cells neither overlap nor leave a gap.
inline double computeConeVolume(std::span<const Point> face, const Point& apex) {
  return face.empty() ? 0
                      : dot(addScaled(computeCentroid(face), apex, -1), computeAreaVector(face));
}

/// The length, area or signed volume spanned by the first `dimension` vectors of `edges`.
inline double computeSpannedSize(const std::array<Point, 3>& edges, int dimension) {
  if (dimension == 1) {
    return norm(edges[0]);
  }
  const Point normal = cross(edges[0], edges[1]);
  return dimension == 2 ? norm(normal) : dot(normal, edges[2]);
}

/// The total size of the simplices that start at every `step`th point.
inline double sumSimplexSizes(std::span<const Point> points, int dimension, int step) {
  double sum = 0;
  for (std::size_t first = 0; first + dimension < points.size(); first += step) {
    std::array<Point, 3> edges{};
    for (int i = 0; i < dimension; ++i) {
      edges[i] = addScaled(points[first + i + 1], points[first], -1);
    }
    sum += std::abs(computeSpannedSize(edges, dimension));
  }
  return sum / (dimension == 3 ? 6 : dimension);
}

}  // namespace gpuhist
