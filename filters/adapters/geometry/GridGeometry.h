#pragma once

#include "adapters/geometry/Geometry.h"
#include "core/geometry/RegularGrid.h"

namespace gpuhist {

/// The geometry of image and rectilinear data.
class GridGeometry final : public Geometry, public RegularGrid {
public:
  explicit GridGeometry(RegularGrid grid) : RegularGrid(std::move(grid)) {}

  Coordinates getCoordinates(ElementType elements) override { return makeCoordinates(elements); }
  int getDimension() override { return countDimensions(); }
  ColumnPtr getCellSizes() override { return computeCellSizes(); }

private:
  ColumnPtr makePositions(ElementType elements, std::optional<int> axis,
                          const Point& origin) override {
    return computePositions(elements, axis, origin);
  }
};

}  // namespace gpuhist
