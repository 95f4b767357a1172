#include "adapters/geometry/Geometry.h"

#include <vtkDataArray.h>
#include <vtkHyperTreeGrid.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <format>

#include "adapters/geometry/GridGeometry.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

std::vector<double> readCoordinates(vtkDataArray* array, std::int64_t count,
                                    InputCache& inputCache) {
  std::vector<double> values(count);
  const vtkIdType tupleCount = array != nullptr ? array->GetNumberOfTuples() : 0;
  if (tupleCount >= std::max<std::int64_t>(count, 1)) {
    inputCache.observeArray(*array);
    makeComponentColumn(*array, 0)->copyAsDoubles(0, values.size(), values.data());
  } else if (count > 1) {
    throw InvalidArgumentError(
        std::format("Input is a rectilinear grid with {} coordinates along an axis, but its extent "
                    "requires {}.",
                    tupleCount, count));
  }
  return values;
}

RegularGrid readRegularGrid(const Leaf& leaf, InputCache& inputCache) {
  const IndexBox extent = getValidatedExtent(leaf).value();
  if (auto* image = vtkImageData::SafeDownCast(leaf.data)) {
    const auto toPoint = [](const double* xyz) { return Point{xyz[0], xyz[1], xyz[2]}; };
    const double* direction = image->GetDirectionMatrix()->GetData();
    return {extent,
            toPoint(image->GetOrigin()),
            toPoint(image->GetSpacing()),
            {toPoint(direction), toPoint(direction + 3), toPoint(direction + 6)}};
  }
  auto* grid = vtkRectilinearGrid::SafeDownCast(leaf.data);
  const GridSize counts = getPointCounts(extent);
  return {extent,
          {readCoordinates(grid->GetXCoordinates(), counts[0], inputCache),
           readCoordinates(grid->GetYCoordinates(), counts[1], inputCache),
           readCoordinates(grid->GetZCoordinates(), counts[2], inputCache)}};
}

template <class Grid>
std::optional<IndexBox> getExtentAs(vtkDataObject* data) {
  auto* grid = Grid::SafeDownCast(data);
  if (grid == nullptr) {
    return std::nullopt;
  }
  const int* extent = grid->GetExtent();
  return IndexBox{{extent[0], extent[2], extent[4]},
                  {extent[1] + 1LL, extent[3] + 1LL, extent[5] + 1LL}};
}

std::unique_ptr<Geometry> createGeometry(const Leaf& leaf, InputCache& inputCache) {
  if (leaf.kind == Leaf::Kind::HyperTrees) {
    return makeHyperTreeGeometry(*vtkHyperTreeGrid::SafeDownCast(leaf.data), inputCache);
  }
  if (leaf.data->IsA("vtkImageData") != 0 || leaf.data->IsA("vtkRectilinearGrid") != 0) {
    return std::make_unique<GridGeometry>(readRegularGrid(leaf, inputCache));
  }
  return makeMeshGeometry(*leaf.data, inputCache);
}

}  // namespace

Geometry& getGeometry(InputCache& inputCache, const Leaf& leaf) {
  std::shared_ptr<Geometry>& geometry = inputCache.getGeometryEntry(leaf);
  if (!geometry) {
    geometry = createGeometry(leaf, inputCache);
  }
  return *geometry;
}

std::optional<IndexBox> getDeclaredExtent(vtkDataObject& data) {
  for (const auto find : {getExtentAs<vtkImageData>, getExtentAs<vtkRectilinearGrid>,
                          getExtentAs<vtkStructuredGrid>}) {
    if (std::optional<IndexBox> extent = find(&data)) {
      return extent;
    }
  }
  return std::nullopt;
}

std::optional<IndexBox> getValidatedExtent(const Leaf& leaf) {
  const std::optional<IndexBox> extent = getDeclaredExtent(*leaf.data);
  if (!extent) {
    return std::nullopt;
  }
  const std::int64_t expected = countElements(getPointCounts(*extent));
  if (const auto actual = getElementCount(*leaf.data, vtkDataObject::POINT); actual != expected) {
    throw InvalidArgumentError(
        std::format("Input is a structured grid with {} points, but its extent requires {}.",
                    actual, expected));
  }
  return extent;
}

}  // namespace gpuhist
