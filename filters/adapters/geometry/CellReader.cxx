#include "adapters/geometry/CellReader.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkExplicitStructuredGrid.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <array>
#include <format>
#include <optional>

#include "core/base/Errors.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {

int getMinPointCount(std::uint8_t cellType) {
  thread_local std::array<std::optional<int>, 256> counts;
  if (!counts[cellType]) {
    // A new cell has the point count of its type, or the minimum if the count is variable.
    const auto cell = vtk::TakeSmartPointer(vtkGenericCell::InstantiateCell(cellType));
    counts[cellType] = cell ? static_cast<int>(cell->GetNumberOfPoints()) : 0;
  }
  return counts[cellType].value_or(0);
}

vtkIdType countStoredPoints(vtkDataSet& data) {
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(&data)) {
    const int* count = grid->GetDimensions();
    for (vtkDataArray* coordinates :
         {grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates()}) {
      if ((coordinates != nullptr ? coordinates->GetNumberOfTuples() : 0) < *count++) {
        return 0;
      }
    }
  }
  auto* pointSet = vtkPointSet::SafeDownCast(&data);
  return pointSet != nullptr ? pointSet->vtkPointSet::GetNumberOfPoints()
                             : data.GetNumberOfPoints();
}

CellReader::CellReader(vtkDataSet& data) : mesh_(&data), pointCount_(countStoredPoints(data)) {
  if (auto* grid = vtkStructuredGrid::SafeDownCast(&data)) {
    const auto unblanked = vtkSmartPointer<vtkStructuredGrid>::New();
    unblanked->SetExtent(grid->GetExtent());
    unblanked->SetPoints(grid->GetPoints());
    mesh_ = unblanked;
  } else if (data.IsA("vtkImageData") != 0 || data.IsA("vtkRectilinearGrid") != 0) {
    const auto unblanked = vtk::TakeSmartPointer(data.NewInstance());
    unblanked->CopyStructure(&data);
    unblanked->GetPointData()->Initialize();
    unblanked->GetCellData()->Initialize();
    mesh_ = unblanked;
  }
  // The first call builds lookup tables; only later calls are thread-safe.
  if (mesh_->GetNumberOfCells() > 0) {
    mesh_->GetCellPoints(0, vtkNew<vtkIdList>());
  }
}

int CellReader::readCell(vtkIdType cell, vtkIdList& points) const {
  mesh_->GetCellPoints(cell, &points);
  const int type = mesh_->GetCellType(cell);
  validateCell(cell, type, points.begin(), points.end());
  return type;
}

bool CellReader::supportsConcurrentReads() const {
  // An explicit structured grid converts 32-bit ids through one shared buffer.
  auto* grid = vtkExplicitStructuredGrid::SafeDownCast(mesh_);
  return grid == nullptr || grid->GetCells() == nullptr || grid->GetCells()->IsStorageShareable();
}

void CellReader::forEachCellRange(
    std::uint64_t count, const std::function<void(std::uint64_t, std::uint64_t)>& work) const {
  parallelFor(count, supportsConcurrentReads() ? 4096 : count, work);
}

void CellReader::throwInvalidCell(vtkIdType cell) {
  throw InvalidArgumentError(std::format(
      "Input cell {} has too few point ids, or a point id that is out of range.", cell));
}

}  // namespace gpuhist
