#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/column/Column.h"
#include "core/geometry/Boxes.h"

namespace gpuhist {

using Coordinates = std::array<ColumnPtr, 3>;

enum class ElementType { Points, Cells };

/// `fill(set)` calls `set(index, point)` from any thread. Points that it does not set are zero.
template <class Fill>
Coordinates makeStoredCoordinates(std::size_t count, Fill fill) {
  std::vector<double> x(count);
  std::vector<double> y(count);
  std::vector<double> z(count);
  fill([&](std::size_t index, const Point& point) {
    x[index] = point[0];
    y[index] = point[1];
    z[index] = point[2];
  });
  return {makeOwningColumn(std::move(x)), makeOwningColumn(std::move(y)),
          makeOwningColumn(std::move(z))};
}

/// Returns as doubles the coordinate along `axis` relative to `origin`, or without an axis the
/// distance from `origin`.
inline ColumnPtr makeRelativePositionColumn(Coordinates xyz, std::optional<int> axis,
                                            const Point& origin) {
  for (std::size_t i = 0; i < 3; ++i) {
    if (origin[i] != 0 || xyz[i]->type() != ValueType::Float64) {
      xyz[i] = makeMappedColumn(xyz[i], [offset = origin[i]](double x) { return x - offset; });
    }
  }
  return axis ? xyz[*axis] : makeMagnitudeColumn({xyz.begin(), xyz.end()});
}

}  // namespace gpuhist
