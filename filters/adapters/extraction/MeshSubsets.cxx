#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkExtractCells.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "adapters/array/OutputArrays.h"
#include "adapters/extraction/ChunkedPrefixSum.h"
#include "adapters/extraction/PointRenumbering.h"
#include "adapters/extraction/Subsets.h"
#include "adapters/geometry/CellReader.h"
#include "adapters/geometry/Geometry.h"
#include "core/base/HugePages.h"
#include "core/base/Prefetch.h"

namespace gpuhist {
namespace {

constexpr std::uint64_t kGrain = 1 << 14;

/// The cells of an unstructured grid.
struct ExtractedCells {
  vtkSmartPointer<vtkUnsignedCharArray> types;
  vtkSmartPointer<vtkCellArray> cells;
  IdList points;  ///< The input id of each output point.
};

/// Calls `visit(index, i, j, k)` in parallel, with the structured indices of each of the strictly
/// increasing `ids` in a grid of `size`.
template <class Visit>
void forEachStructuredIndex(const IdList& ids, const GridSize& size, Visit visit) {
  parallelFor(ids.size(), kGrain, [&](std::uint64_t index, std::uint64_t end) {
    const Visit localVisit = visit;  // A local copy cannot alias the stores.
    for (const std::int64_t* idData = ids.begin(); index < end;) {
      const std::int64_t row = idData[index] / size[0];
      const std::int64_t j = row % size[1];
      const std::int64_t k = row / size[1];
      const std::int64_t first = row * size[0];
      for (const std::int64_t last = first + size[0]; index < end && idData[index] < last;
           ++index) {
        localVisit(index, idData[index] - first, j, k);
      }
    }
  });
}

/// Calls `fill(offsets, connectivity)` with an integer type that can represent `size` and
/// `maxId`. `fill` writes everything except the last offset.
template <class Fill>
vtkSmartPointer<vtkCellArray> buildCellArray(vtkIdType count, vtkIdType size, vtkIdType maxId,
                                             Fill fill) {
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  const auto store = [&](const auto& offsets, const auto& connectivity) {
    fill(offsets->GetPointer(0), connectivity->GetPointer(0));
    offsets->SetValue(count, size);
    cells->SetData(offsets.Get(), connectivity.Get());
  };
  if (std::max(size, maxId) < VTK_TYPE_INT32_MAX) {
    store(allocateArray<vtkTypeInt32Array>(count + 1), allocateArray<vtkTypeInt32Array>(size));
  } else {
    store(allocateArray<vtkIdTypeArray>(count + 1), allocateArray<vtkIdTypeArray>(size));
  }
  return cells;
}

/// Builds cells of one type. `connect(cell, out)` writes the `pointsPerCell` point ids of a cell.
template <class Connect>
ExtractedCells buildUniformCells(vtkIdType count, int type, vtkIdType pointsPerCell, IdList points,
                                 Connect connect) {
  const auto types = allocateArray<vtkUnsignedCharArray>(count);
  const auto fill = [&](auto* offsets, auto* connectivity) {
    parallelFor(count, kGrain, [&, pointsPerCell](vtkIdType cell, vtkIdType end) {
      std::fill(types->GetPointer(cell), types->GetPointer(end), type);
      for (; cell < end; ++cell) {
        offsets[cell] = cell * pointsPerCell;
        connect(cell, connectivity + cell * pointsPerCell);
      }
    });
  };
  return {types, buildCellArray(count, count * pointsPerCell, 0, fill), std::move(points)};
}

/// In a structured grid, each cell's point ids are those of the first cell plus a constant.
ExtractedCells extractStructuredCells(const CellReader& mesh, const IndexBox& extent,
                                      const IdList& ids) {
  const GridSize size = getPointCounts(extent);
  PooledVector<std::int64_t> corners = allocateLargeVector<std::int64_t>(ids.size());
  forEachStructuredIndex(ids, getCellCounts(extent),
                         [size, out = corners.data()](std::uint64_t index, auto i, auto j, auto k) {
                           out[index] = (k * size[1] + j) * size[0] + i;
                         });
  const IdList starts = IdList::fromVector(std::move(corners));

  vtkNew<vtkIdList> first;
  const int type = mesh.readCell(ids[0], *first);
  std::vector<std::int64_t> shifts;
  for (const vtkIdType point : *first) {
    shifts.push_back(point - starts[0]);
  }
  const PointRenumbering renumbering(mesh.pointCount(), starts, shifts);
  return buildUniformCells(
      ids.size(), type, first->GetNumberOfIds(), renumbering.ids(), [&](vtkIdType cell, auto* out) {
        const std::int64_t start = starts[cell];
        std::int64_t outputId = 0;
        for (std::size_t i = 0; i < shifts.size(); ++i) {
          const bool isConsecutive = i > 0 && shifts[i] == shifts[i - 1] + 1;
          out[i] = outputId =
              isConsecutive ? outputId + 1 : renumbering.getOutputId(start + shifts[i]);
        }
      });
}

/// `getPointIds(index, scratch)` returns the begin and end of the point ids of cell `ids[index]`.
template <class GetPointIds>
ExtractedCells extractGenericCells(const CellReader& mesh, const IdList& ids,
                                   GetPointIds getPointIds) {
  ExtractedCells extracted{allocateArray<vtkUnsignedCharArray>(ids.size()), nullptr, {}};
  unsigned char* types = extracted.types->GetPointer(0);
  const auto countPoints = [&](std::uint64_t index, std::uint64_t end) {
    vtkNew<vtkIdList> scratch;
    std::int64_t count = 0;
    for (; index < end; ++index) {
      const auto [first, last] = getPointIds(index, *scratch);
      types[index] = mesh->GetCellType(ids[index]);
      mesh.validateCell(ids[index], types[index], first, last);
      count += last - first;
    }
    return count;
  };
  const ChunkedPrefixSum prefixSum(ids.size(), countPoints, mesh.supportsConcurrentReads());
  const auto fill = [&](auto* offsets, auto* connectivity) {
    prefixSum.fill([&](std::uint64_t index, std::uint64_t end, std::int64_t next) {
      vtkNew<vtkIdList> scratch;
      for (; index < end; ++index) {
        const auto [first, last] = getPointIds(index, *scratch);
        offsets[index] = next;
        next = std::copy(first, last, connectivity + next) - connectivity;
      }
    });
    const PointRenumbering renumbering(mesh.pointCount(), connectivity,
                                       connectivity + prefixSum.total());
    parallelFor(prefixSum.total(), kGrain, [&](std::uint64_t begin, std::uint64_t end) {
      std::transform(connectivity + begin, connectivity + end, connectivity + begin,
                     [&](std::uint64_t id) { return renumbering.getOutputId(id); });
    });
    extracted.points = renumbering.ids();
  };
  extracted.cells = buildCellArray(ids.size(), prefixSum.total(), mesh.pointCount(), fill);
  return extracted;
}

template <class Id>
std::optional<ExtractedCells> extractStoredCells(const CellReader& mesh, vtkCellArray& cells,
                                                 const IdList& ids) {
  auto* offsetArray = vtkAOSDataArrayTemplate<Id>::FastDownCast(cells.GetOffsetsArray());
  auto* pointArray = vtkAOSDataArrayTemplate<Id>::FastDownCast(cells.GetConnectivityArray());
  if (offsetArray == nullptr || pointArray == nullptr) {
    return std::nullopt;
  }
  const Id* offsets = offsetArray->GetPointer(0);
  const Id* points = pointArray->GetPointer(0);
  return extractGenericCells(mesh, ids, [=, &ids](std::uint64_t index, vtkIdList& /*scratch*/) {
    constexpr std::uint64_t kPrefetchDistance = 16;
    prefetchLine(offsets + ids.getClamped(index + 2 * kPrefetchDistance));
    prefetchLine(points + offsets[ids.getClamped(index + kPrefetchDistance)]);
    return std::pair(points + offsets[ids[index]], points + offsets[ids[index] + 1]);
  });
}

/// Throws `InvalidArgumentError` if a cell has too few point ids, or one that is out of range.
ExtractedCells extractCells(vtkDataSet& input, const IdList& ids) {
  const CellReader mesh(input);
  if (const std::optional<IndexBox> extent = getDeclaredExtent(input);
      extent && ids.size() > 0 && countElements(getPointCounts(*extent)) == mesh.pointCount()) {
    return extractStructuredCells(mesh, *extent, ids);
  }
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(&input); grid && grid->GetCells()) {
    for (const auto extractFunction :
         {extractStoredCells<vtkTypeInt32>, extractStoredCells<vtkTypeInt64>}) {
      if (std::optional<ExtractedCells> extracted = extractFunction(mesh, *grid->GetCells(), ids)) {
        return std::move(*extracted);
      }
    }
  }
  return extractGenericCells(mesh, ids, [&](std::uint64_t index, vtkIdList& scratch) {
    mesh->GetCellPoints(ids[index], &scratch);
    return std::pair(scratch.begin(), scratch.end());
  });
}

/// Reads the coordinates along three edges through GetPoint(), so that the rounding matches VTK's.
void gatherGridCoordinates(vtkDataSet& grid, const GridSize& size, const IdList& ids, double* xyz) {
  std::array<std::vector<double>, 3> axisCoordinates;
  vtkIdType stride = 1;
  for (std::size_t axis = 0; axis < 3; stride *= size[axis++]) {
    for (vtkIdType i = 0; i < size[axis]; ++i) {
      Point point;
      grid.GetPoint(i * stride, point.data());
      axisCoordinates[axis].push_back(point[axis]);
    }
  }
  forEachStructuredIndex(
      ids, size,
      [xyz, xs = axisCoordinates[0].data(), ys = axisCoordinates[1].data(),
       zs = axisCoordinates[2].data()](std::uint64_t index, auto i, auto j, auto k) {
        xyz[3 * index] = xs[i];
        xyz[3 * index + 1] = ys[j];
        xyz[3 * index + 2] = zs[k];
      });
}

/// The result has the input's value type if that stores its points, and otherwise holds doubles.
OutputArray gatherCoordinates(vtkDataSet& input, const IdList& ids) {
  if (auto* pointSet = vtkPointSet::SafeDownCast(&input); pointSet && pointSet->GetPoints()) {
    return vtkDataArray::FastDownCast(ids.gatherTuples(pointSet->GetPoints()->GetData()));
  }
  const auto coordinates = allocateArray<vtkDoubleArray>(ids.size(), 3);
  double* xyz = coordinates->GetPointer(0);
  const std::optional<IndexBox> extent = getDeclaredExtent(input);
  auto* image = vtkImageData::SafeDownCast(&input);
  const bool isAxisAligned =
      extent && (image == nullptr || image->GetDirectionMatrix()->IsIdentity());
  // One thread reads the axis coordinates, so they must be few relative to the output points.
  constexpr std::int64_t kMinPointsPerAxisCoordinate = 16;
  if (const GridSize size = getPointCounts(extent.value_or(IndexBox{}));
      isAxisAligned && (size[0] + size[1] + size[2]) * kMinPointsPerAxisCoordinate < ids.size()) {
    gatherGridCoordinates(input, size, ids, xyz);
  } else if (ids.size() > 0) {
    input.GetPoint(0, xyz);  // The first call may build caches; later ones are thread-safe.
    parallelFor(ids.size(), kGrain, [&](std::uint64_t index, std::uint64_t end) {
      for (; index < end; ++index) {
        input.GetPoint(ids[index], xyz + 3 * index);
      }
    });
  }
  return coordinates;
}

void copyPointsWithoutCells(vtkDataSet* input, const IdList& ids, vtkUnstructuredGrid* output) {
  copyTuples(input->GetPointData(), ids, "vtkOriginalPointIds", output->GetPointData());
  vtkNew<vtkPoints> points;
  points->SetData(gatherCoordinates(*input, ids));
  output->SetPoints(points);
}

/// Uses vtkExtractCells, because the storage of polyhedron faces differs between VTK versions.
void copyCellsWithFaces(vtkDataSet* input, const IdList& ids, vtkUnstructuredGrid* output) {
  const auto copy = vtk::TakeSmartPointer(input->NewInstance());
  copy->ShallowCopy(input);
  vtkNew<vtkExtractCells> extractor;
  extractor->SetInputData(copy);
  extractor->SetCellList(ids.asList());
  extractor->AssumeSortedAndUniqueIdsOn();
  extractor->Update();
  output->ShallowCopy(extractor->GetOutput());
  output->GetCellData()->AddArray(ids.asArray("vtkOriginalCellIds"));
}

bool hasPolyhedra(vtkUnsignedCharArray& types) {
  return types.GetNumberOfValues() > 0 &&
         std::memchr(types.GetPointer(0), VTK_POLYHEDRON, types.GetNumberOfValues()) != nullptr;
}

}  // namespace

void copyPoints(vtkDataSet* input, const IdList& ids, vtkUnstructuredGrid* output) {
  copyPointsWithoutCells(input, ids, output);
  const ExtractedCells vertices = buildUniformCells(ids.size(), VTK_VERTEX, 1, ids,
                                                    [](vtkIdType cell, auto* out) { *out = cell; });
  output->SetCells(vertices.types, vertices.cells);
}

void copyCells(vtkDataSet* input, const IdList& ids, vtkUnstructuredGrid* output) {
  const ExtractedCells extracted = extractCells(*input, ids);
  if (hasPolyhedra(*extracted.types)) {
    copyCellsWithFaces(input, ids, output);
    output->GetPointData()->AddArray(extracted.points.asArray("vtkOriginalPointIds"));
    return;
  }
  copyPointsWithoutCells(input, extracted.points, output);
  output->SetCells(extracted.types, extracted.cells);
  copyTuples(input->GetCellData(), ids, "vtkOriginalCellIds", output->GetCellData());
  // AMR cells may be flagged as refined by a level that was not loaded. They were counted, so they
  // must be visible.
  if (vtkUnsignedCharArray* ghosts = output->GetCellGhostArray()) {
    std::for_each(ghosts->GetPointer(0), ghosts->GetPointer(ids.size()),
                  [](unsigned char& bits) { bits &= ~vtkDataSetAttributes::REFINEDCELL; });
  }
}

}  // namespace gpuhist
