#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry/Coordinates.h"

namespace gpuhist {

/// An image or a rectilinear grid, defined by one coordinate array per direction.
class RegularGrid {
public:
  using AxisCoordinates = std::array<std::vector<double>, 3>;
  using Matrix = std::array<Point, 3>;  ///< Row-major.
  static constexpr Matrix kIdentity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  /// A rectilinear grid. Each direction has one coordinate for each point index of `extent`.
  RegularGrid(const IndexBox& extent, AxisCoordinates coordinates);
  /// An image, whose point with the indices `ijk` is at `origin + direction * (ijk * spacing)`.
  RegularGrid(const IndexBox& extent, Point origin, const Point& spacing,
              const Matrix& direction = kIdentity);

  const IndexBox& extent() const { return extent_; }
  /// The cell widths. Empty for a direction with one point.
  const AxisCoordinates& widths() const { return widths_; }
  int countDimensions() const;

  /// Returns the coordinates along the grid's local directions.
  AxisCoordinates getAxisCoordinates(ElementType elements) const;
  /// Returns the coordinates of the points or of the cell centers.
  Coordinates makeCoordinates(ElementType elements) const;
  /// Equals `makeRelativePositionColumn`, but is separable if the grid is axis-aligned.
  ColumnPtr computePositions(ElementType elements, std::optional<int> axis,
                             const Point& origin) const;
  ColumnPtr computeCellSizes() const { return makeSizeColumn(widths_); }
  /// Returns the point volumes: each point's portion of its adjacent cells. `before` and `after`
  /// are the widths of the cells just outside the extent, or zero at the boundary of the grid.
  ColumnPtr computePointVolumes(const Point& before, const Point& after) const;

private:
  /// Returns the outer product of `tables`, multiplied by the scale factor of a skewed image.
  ColumnPtr makeSizeColumn(AxisCoordinates tables) const;

  IndexBox extent_;
  AxisCoordinates axisCoordinates_;
  AxisCoordinates widths_;
  Matrix direction_ = kIdentity;
  /// Zero if the grid is axis-aligned: `axisCoordinates_` then includes the origin.
  Point translation_{};
};

/// Returns a column that broadcasts `tables[axis]` along the other two directions.
ColumnPtr broadcastAlongAxis(RegularGrid::AxisCoordinates tables, std::size_t axis);

}  // namespace gpuhist
