#include "vtkGPUVolumeRepresentation.h"

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkRectilinearGrid.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace {

/// The limits of oversampling. An axis always has at least as many voxels as bins.
constexpr int kMaxAxisVoxelCount = 1024;
constexpr vtkIdType kMaxVoxelCount = 1 << 24;
/// The distance, in voxels, within which an edge coincides with a voxel boundary.
constexpr double kEdgeTolerance = 1e-3;

/// Returns the bin index at the centre of each voxel of an axis. Uses the lowest voxel count that
/// represents `edges` exactly, up to `maxVoxelCount`.
std::vector<int> mapVoxelsToBins(vtkDataArray* edges, int maxVoxelCount) {
  const int binCount = static_cast<int>(edges->GetNumberOfTuples()) - 1;
  const double low = edges->GetTuple1(0);
  std::vector<double> positions(binCount);
  for (int bin = 0; bin < binCount; ++bin) {
    positions[bin] = (edges->GetTuple1(bin + 1) - low) / (edges->GetTuple1(binCount) - low);
  }
  int voxelCount = binCount;
  const auto isVoxelBoundary = [&voxelCount](double position) {
    return std::abs(std::remainder(position * voxelCount, 1.0)) <= kEdgeTolerance;
  };
  while (voxelCount < maxVoxelCount && !std::ranges::all_of(positions, isVoxelBoundary)) {
    ++voxelCount;
  }
  std::vector<int> bins(voxelCount);
  for (int voxel = 0, bin = 0; voxel < voxelCount; ++voxel) {
    while (bin + 1 < binCount && positions[bin] * voxelCount <= voxel + 0.5) {
      ++bin;
    }
    bins[voxel] = bin;
  }
  return bins;
}

/// `values` is a cell array of the three-dimensional `grid`.
vtkSmartPointer<vtkImageData> resampleToImage(vtkRectilinearGrid* grid, vtkDataArray* values) {
  std::array<std::vector<int>, 3> bins;
  auto& [xBins, yBins, zBins] = bins;
  int maxAxisVoxelCount = kMaxAxisVoxelCount;
  vtkIdType voxelCount = 0;
  do {
    bins = {mapVoxelsToBins(grid->GetXCoordinates(), maxAxisVoxelCount),
            mapVoxelsToBins(grid->GetYCoordinates(), maxAxisVoxelCount),
            mapVoxelsToBins(grid->GetZCoordinates(), maxAxisVoxelCount)};
    voxelCount = std::ssize(xBins) * std::ssize(yBins) * std::ssize(zBins);
    maxAxisVoxelCount /= 2;
  } while (voxelCount > std::max(kMaxVoxelCount, 8 * grid->GetNumberOfCells()));

  auto image = vtkSmartPointer<vtkImageData>::New();
  const double* bounds = grid->GetBounds();
  std::array<int, 3> pointCounts{};
  std::array<double, 3> spacing{};
  for (std::size_t axis = 0; axis < bins.size(); ++axis) {
    pointCounts[axis] = static_cast<int>(bins[axis].size()) + 1;
    spacing[axis] = (bounds[2 * axis + 1] - bounds[2 * axis]) / (pointCounts[axis] - 1);
  }
  image->SetDimensions(pointCounts.data());
  image->SetSpacing(spacing.data());
  image->SetOrigin(bounds[0], bounds[2], bounds[4]);

  const auto voxels = vtk::TakeSmartPointer(values->NewInstance());
  voxels->SetName(values->GetName());
  voxels->SetNumberOfComponents(values->GetNumberOfComponents());
  voxels->SetNumberOfTuples(voxelCount);
  const vtkIdType xBinCount = grid->GetDimensions()[0] - 1;
  const vtkIdType yBinCount = grid->GetDimensions()[1] - 1;
  vtkNew<vtkIdList> rowCells;
  rowCells->SetNumberOfIds(std::ssize(xBins));
  vtkIdType rowStart = 0;
  for (const int z : zBins) {
    for (const int y : yBins) {
      std::ranges::transform(xBins, rowCells->begin(),
                             [&](int x) { return x + xBinCount * (y + yBinCount * z); });
      voxels->InsertTuplesStartingAt(rowStart, rowCells, values);
      rowStart += std::ssize(xBins);
    }
  }
  image->GetCellData()->SetScalars(voxels);
  return image;
}

}  // namespace

vtkStandardNewMacro(vtkGPUVolumeRepresentation);

void vtkGPUVolumeRepresentation::SetInputArrayToProcess(int index, int port, int connection,
                                                        int association, const char* name) {
  this->Superclass::SetInputArrayToProcess(index, port, connection, association, name);
  this->MarkModified();
}

int vtkGPUVolumeRepresentation::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                            vtkInformationVector* outputs) {
  const int status = this->Superclass::RequestData(request, inputs, outputs);
  auto* grid = vtkRectilinearGrid::SafeDownCast(this->Cache);
  if (grid && grid->GetDataDimension() == 3) {
    int association = vtkDataObject::FIELD_ASSOCIATION_NONE;
    vtkDataArray* values = this->GetInputArrayToProcess(0, grid, association);
    if (values && association == vtkDataObject::FIELD_ASSOCIATION_CELLS) {
      this->Cache = resampleToImage(grid, values);
      this->DataSize = this->Cache->GetActualMemorySize();
    }
  }
  return status;
}
