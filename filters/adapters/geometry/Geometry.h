#pragma once

#include <memory>
#include <optional>

#include "adapters/array/ArrayColumns.h"
#include "adapters/geometry/StateMasks.h"
#include "adapters/input/InputCache.h"
#include "adapters/input/InputSelection.h"
#include "core/geometry/Coordinates.h"

class vtkHyperTreeGrid;

namespace gpuhist {

/// 0, 1 or 2 for X, Y or Z.
inline int getAxisIndex(AxisSource source) {
  return static_cast<int>(source) - static_cast<int>(AxisSource::X);
}

/// The positions and cell sizes of one leaf data set.
class Geometry {
public:
  virtual ~Geometry() = default;

  /// Returns the coordinates of the points or of the cell centers.
  virtual Coordinates getCoordinates(ElementType elements) = 0;
  /// Returns one coordinate relative to `origin`, or the distance from `origin`, as doubles.
  ColumnPtr makePositionColumn(ElementType elements, AxisSource source, const Point& origin) {
    return makePositions(
        elements, source == AxisSource::Radius ? std::nullopt : std::optional(getAxisIndex(source)),
        origin);
  }

  /// Returns the maximum cell dimension, or 0 without cells.
  virtual int getDimension() = 0;
  /// Returns non-negative lengths, areas or volumes as doubles.
  virtual ColumnPtr getCellSizes() = 0;
  /// Returns a mask that skips the cells whose dimension is below `getDimension()`.
  virtual StateMask maskLowerDimensionCells() { return {}; }
  /// Returns a mask that skips the cell data tuples that correspond to no cell of the mesh.
  virtual StateMask maskNonCellTuples() { return {}; }

private:
  virtual ColumnPtr makePositions(ElementType elements, std::optional<int> axis,
                                  const Point& origin) {
    return makeRelativePositionColumn(getCoordinates(elements), axis, origin);
  }
};

/// Creates the geometry of a graph or of a data set with explicit points. Cell sizes and centers
/// are cached with the point array, so later inputs with the same mesh reuse them.
std::unique_ptr<Geometry> makeMeshGeometry(vtkDataObject& data, InputCache& inputCache);
/// A hyper tree grid has a tuple for each node and no points. Its cells are the unmasked leaves.
std::unique_ptr<Geometry> makeHyperTreeGeometry(vtkHyperTreeGrid& grid, InputCache& inputCache);

/// Returns the cached geometry of `leaf`. Throws `InvalidArgumentError` if the leaf has no
/// coordinates.
Geometry& getGeometry(InputCache& inputCache, const Leaf& leaf);

/// Returns the point extent of image, rectilinear and curvilinear data; nullopt for other types.
std::optional<IndexBox> getDeclaredExtent(vtkDataObject& data);
/// Like `getDeclaredExtent`, but throws `InvalidArgumentError` if the point count does not match
/// the extent.
std::optional<IndexBox> getValidatedExtent(const Leaf& leaf);

}  // namespace gpuhist
