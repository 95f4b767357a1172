#include "core/geometry/RegularGrid.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/column/Tiles.h"

namespace gpuhist {
namespace {

/// Applies `combine` to each pair of adjacent values.
template <class Combine>
std::vector<double> combineAdjacent(const std::vector<double>& values, Combine combine) {
  std::vector<double> results;
  for (std::size_t i = 1; i < values.size(); ++i) {
    results.push_back(combine(values[i - 1], values[i]));
  }
  return results;
}

}  // namespace

RegularGrid::RegularGrid(const IndexBox& extent, AxisCoordinates coordinates)
    : extent_(extent), axisCoordinates_(std::move(coordinates)) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    widths_[axis] =
        combineAdjacent(axisCoordinates_[axis], [](double a, double b) { return std::abs(b - a); });
  }
}

RegularGrid::RegularGrid(const IndexBox& extent, Point origin, const Point& spacing,
                         const Matrix& direction)
    : extent_(extent), direction_(direction) {
  if (direction != kIdentity) {
    std::swap(translation_, origin);
  }
  for (std::size_t axis = 0; axis < 3 && !extent.isEmpty(); ++axis) {
    axisCoordinates_[axis].reserve(extent.high[axis] - extent.low[axis]);
    for (std::int64_t i = extent.low[axis]; i < extent.high[axis]; ++i) {
      axisCoordinates_[axis].push_back(origin[axis] + static_cast<double>(i) * spacing[axis]);
    }
    widths_[axis].assign(axisCoordinates_[axis].size() - 1, std::abs(spacing[axis]));
  }
}

Coordinates RegularGrid::makeCoordinates(ElementType elements) const {
  const AxisCoordinates tables = getAxisCoordinates(elements);
  Coordinates local{broadcastAlongAxis(tables, 0), broadcastAlongAxis(tables, 1),
                    broadcastAlongAxis(tables, 2)};
  if (direction_ == kIdentity) {
    return local;
  }
  Coordinates world;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    world[axis] = makeGeneratedColumn(
        ValueType::Float64, local[0]->size(),
        [local, row = direction_[axis], origin = translation_[axis]](std::uint64_t first,
                                                                     std::size_t count, void* out) {
          auto* sums = static_cast<double*>(out);
          std::fill_n(sums, count, origin);
          for (std::size_t direction = 0; direction < 3; ++direction) {
            forEachTile<double>(
                *local[direction], first, count,
                [&](const double* values, std::uint64_t offset, std::size_t length) {
                  for (std::size_t i = 0; i < length; ++i) {
                    sums[offset + i] += row[direction] * values[i];
                  }
                });
          }
        });
  }
  return world;
}

ColumnPtr RegularGrid::computePositions(ElementType elements, std::optional<int> axis,
                                        const Point& origin) const {
  if (direction_ != kIdentity) {
    return makeRelativePositionColumn(makeCoordinates(elements), axis, origin);
  }
  AxisCoordinates tables = getAxisCoordinates(elements);
  for (std::size_t i = 0; i < 3; ++i) {
    for (double& value : tables[i]) {
      value -= origin[i];
      value = axis ? value : value * value;
    }
  }
  return axis ? broadcastAlongAxis(std::move(tables), *axis)
              : makeSeparableGridColumn({SeparableGrid::Operation::RootOfSum, std::move(tables)});
}

int RegularGrid::countDimensions() const {
  return static_cast<int>(
      std::ranges::count_if(widths_, [](const auto& widths) { return !widths.empty(); }));
}

RegularGrid::AxisCoordinates RegularGrid::getAxisCoordinates(ElementType elements) const {
  AxisCoordinates tables = axisCoordinates_;
  for (std::vector<double>& table : tables) {
    if (elements == ElementType::Cells && table.size() > 1) {
      table = combineAdjacent(table, [](double a, double b) { return a + 0.5 * (b - a); });
    }
  }
  return tables;
}

ColumnPtr RegularGrid::computePointVolumes(const Point& before, const Point& after) const {
  AxisCoordinates tables = widths_;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (std::vector<double>& table = tables[axis]; !table.empty()) {
      table.insert(table.begin(), before[axis]);
      table.push_back(after[axis]);
      table = combineAdjacent(table, [](double a, double b) { return 0.5 * (a + b); });
    }
  }
  return makeSizeColumn(std::move(tables));
}

ColumnPtr RegularGrid::makeSizeColumn(AxisCoordinates tables) const {
  // The scale factor is the square root of the Gram determinant of the non-degenerate directions.
  Matrix gram = kIdentity;
  const auto& [x, y, z] = direction_;
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) {
      if (!tables[i].empty() && !tables[j].empty()) {
        gram[i][j] = x[i] * x[j] + y[i] * y[j] + z[i] * z[j];
      }
    }
  }
  const auto& [a, b, c] = gram;
  const double scale =
      std::sqrt(std::abs(a[0] * b[1] * c[2] + b[0] * c[1] * a[2] + c[0] * a[1] * b[2] -
                         a[0] * c[1] * b[2] - b[0] * a[1] * c[2] - c[0] * b[1] * a[2]));
  for (std::vector<double>& table : tables) {
    if (table.empty()) {
      table = {1};
    }
  }
  for (double& value : tables[2]) {
    value *= scale;
  }
  return makeSeparableGridColumn({SeparableGrid::Operation::Product, std::move(tables)});
}

ColumnPtr broadcastAlongAxis(RegularGrid::AxisCoordinates tables, std::size_t axis) {
  for (const std::size_t other : {(axis + 1) % 3, (axis + 2) % 3}) {
    std::ranges::fill(tables[other], 1);
  }
  return makeSeparableGridColumn({SeparableGrid::Operation::Product, std::move(tables)});
}

}  // namespace gpuhist
