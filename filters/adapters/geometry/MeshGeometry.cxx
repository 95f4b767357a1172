#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkGenericCell.h>
#include <vtkGraph.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <format>
#include <mutex>
#include <numeric>
#include <utility>

#include "adapters/geometry/CellGeometry.h"
#include "adapters/geometry/CellReader.h"
#include "adapters/geometry/Geometry.h"
#include "core/base/Errors.h"
#include "core/base/Hash.h"
#include "core/geometry/LinearCells.h"

namespace gpuhist {
namespace {

/// The lazily computed cell sizes and centers of one mesh.
struct CellMetrics {
  std::mutex mutex;
  ColumnPtr sizes;
  ColumnPtr dimensions;  ///< `1 << dimension` for each cell.
  int dimension = 0;
  Coordinates centers;
};

/// Caches the cell metrics of the most recently added meshes that share one point array.
class CellMetricsCache final : public ObjectCacheEntry {
public:
  using ObjectCacheEntry::ObjectCacheEntry;

  std::shared_ptr<CellMetrics> getOrCreateMetrics(std::uint64_t fingerprint) {
    constexpr std::size_t kCapacity = 4;
    const std::lock_guard lock(mutex_);
    for (const auto& [cached, metrics] : meshes_) {
      if (cached == fingerprint) {
        return metrics;
      }
    }
    meshes_.emplace_front(fingerprint, std::make_shared<CellMetrics>());
    meshes_.resize(std::min(meshes_.size(), kCapacity));
    return meshes_.front().second;
  }

private:
  std::mutex mutex_;
  std::deque<std::pair<std::uint64_t, std::shared_ptr<CellMetrics>>> meshes_;
};

/// Returns a view of `coordinates`, or of `copy` if their type or layout must be converted.
PointArray getPointArray(vtkDataArray* coordinates, vtkDoubleArray& copy) {
  if (auto* floats = vtkAOSDataArrayTemplate<float>::FastDownCast(coordinates)) {
    return std::span<const float>(floats->Begin(), floats->End());
  }
  auto* doubles = vtkAOSDataArrayTemplate<double>::FastDownCast(coordinates);
  if (doubles == nullptr) {
    copy.DeepCopy(coordinates);
    doubles = &copy;
  }
  return std::span<const double>(doubles->Begin(), doubles->End());
}

/// Reads and validates `LinearCell::faces` through the cell, because the storage of faces differs
/// between VTK versions.
void readFaces(const CellReader& mesh, vtkIdType id, vtkGenericCell& cell,
               std::vector<std::int64_t>& faces) {
  mesh->GetCell(id, &cell);
  faces.clear();
  for (int i = 0, faceCount = cell.GetNumberOfFaces(); i < faceCount; ++i) {
    vtkIdList& ids = *cell.GetFace(i)->GetPointIds();
    mesh.validateCell(id, VTK_POLYHEDRON, ids.begin(), ids.end());
    faces.push_back(ids.GetNumberOfIds());
    faces.insert(faces.end(), ids.begin(), ids.end());
  }
}

void observeCells(vtkCellArray* cells, InputCache& inputCache) {
  // All vtkPolyData instances share one object for their unset cell arrays.
  if (cells != nullptr && cells->GetNumberOfCells() > 0) {
    inputCache.observe(cells);
    inputCache.observe(cells->GetOffsetsArray());
    inputCache.observe(cells->GetConnectivityArray());
  }
}

/// The arrays that define Lagrange and Bezier cells in addition to their points. Either may be
/// null.
std::array<vtkDataArray*, 2> getHigherOrderArrays(vtkDataSet& mesh) {
  return {mesh.GetPointData()->GetRationalWeights(), mesh.GetCellData()->GetHigherOrderDegrees()};
}

class MeshGeometry final : public Geometry {
public:
  MeshGeometry(vtkDataObject& data, InputCache& inputCache)
      : mesh_(vtkDataSet::SafeDownCast(&data)), objectCache_(inputCache.getCache()) {
    auto* graph = vtkGraph::SafeDownCast(&data);
    auto* pointSet = vtkPointSet::SafeDownCast(&data);
    if (graph == nullptr && pointSet == nullptr) {
      throw InvalidArgumentError(
          std::format("Input contains a {}, for which positions and cell sizes are not supported.",
                      data.GetClassName()));
    }
    if (vtkPoints* points = graph != nullptr ? graph->GetPoints() : pointSet->GetPoints()) {
      inputCache.observe(points);
      points_ = points->GetData();
      inputCache.observeArray(*points_);
    }
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(&data)) {
      observeCells(grid->GetCells(), inputCache);
      inputCache.observe(grid->GetPointData());
      inputCache.observe(grid->GetCellData());
      for (vtkDataArray* array : getHigherOrderArrays(*grid)) {
        inputCache.observe(array);
      }
    } else if (auto* poly = vtkPolyData::SafeDownCast(&data)) {
      for (vtkCellArray* cells :
           {poly->GetVerts(), poly->GetLines(), poly->GetPolys(), poly->GetStrips()}) {
        observeCells(cells, inputCache);
      }
    }
  }

  Coordinates getCoordinates(ElementType elements) override {
    if (elements == ElementType::Cells) {
      return ensureCenters().centers;
    }
    if (points_ == nullptr) {
      return {makeOwningColumn<double>({}), makeOwningColumn<double>({}),
              makeOwningColumn<double>({})};
    }
    return {makeComponentColumn(*points_, 0), makeComponentColumn(*points_, 1),
            makeComponentColumn(*points_, 2)};
  }

  int getDimension() override {
    return mesh_ != nullptr && mesh_->GetNumberOfCells() > 0 ? ensureSizes().dimension : 0;
  }

  ColumnPtr getCellSizes() override { return ensureSizes().sizes; }

  StateMask maskLowerDimensionCells() override {
    return maskFlaggedTuples(ensureSizes().dimensions, (1U << getDimension()) - 1, 0);
  }

private:
  CellMetrics& ensureSizes() {
    CellMetrics& cached = getMetrics();
    const std::lock_guard lock(cached.mutex);
    if (!cached.sizes) {
      std::vector<double> sizes(mesh_->GetNumberOfCells());
      std::vector<std::uint8_t> dimensions(sizes.size());
      forEachCell([](CellType type) { return getCellDimension(type).has_value(); },
                  [&](std::uint64_t id, int dimension, auto&... cell) {
                    sizes[id] = computeCellSize(cell...);
                    dimensions[id] = 1U << dimension;
                  });
      cached.dimension = std::ilogb(std::ranges::max(dimensions));
      cached.dimensions = makeOwningColumn(std::move(dimensions));
      cached.sizes = makeOwningColumn(std::move(sizes));
    }
    return cached;
  }

  CellMetrics& ensureCenters() {
    CellMetrics& cached = getMetrics();
    const std::lock_guard lock(cached.mutex);
    if (!cached.centers[2]) {
      cached.centers = makeStoredCoordinates(mesh_->GetNumberOfCells(), [this](auto set) {
        forEachCell(
            // The centers of polygons and polyhedra differ between VTK versions.
            [](CellType type) {
              return type <= CellType::HexagonalPrism && type != CellType::Polygon;
            },
            [&](std::uint64_t id, int /*dimension*/, auto&... cell) {
              set(id, computeCellCenter(cell...));
            });
      });
    }
    return cached;
  }

  /// In parallel, calls `visit(id, dimension, points, linearCell)` for each cell whose type
  /// satisfies `isLinear`, and `visit(id, dimension, vtkCell)` for the others. The cells must be
  /// validated.
  template <class IsLinear, class Visit>
  void forEachCell(IsLinear isLinear, Visit visit) {
    const CellReader mesh(*mesh_);
    if (mesh->GetNumberOfCells() > 0) {
      mesh->GetCell(0, vtkNew<vtkGenericCell>());
    }
    const vtkNew<vtkDoubleArray> convertedPoints;
    const PointArray points = getPointArray(points_, *convertedPoints);
    const std::optional<IndexBox> extent = getDeclaredExtent(*mesh_);
    const GridSize pointCounts = getPointCounts(extent.value_or(IndexBox{}));
    mesh.forEachCellRange(mesh->GetNumberOfCells(), [&](vtkIdType id, vtkIdType end) {
      vtkNew<vtkGenericCell> generic;
      vtkNew<vtkIdList> ids;
      std::array<std::int64_t, 8> corners{};
      std::vector<std::int64_t> pointIds;
      std::vector<std::int64_t> faces;
      for (; id < end; ++id) {
        LinearCell cell = extent ? getCurvilinearCell(pointCounts, id, corners)
                                 : LinearCell{static_cast<CellType>(mesh->GetCellType(id)), {}};
        if (!isLinear(cell.type)) {
          mesh->GetCell(id, generic);
          visit(id, generic->GetCellDimension(), *generic->GetRepresentativeCell());
          continue;
        }
        if (!extent) {
          mesh->GetCellPoints(id, ids);
          pointIds.assign(ids->begin(), ids->end());
          cell.pointIds = pointIds;
        }
        if (cell.type == CellType::Polyhedron) {
          readFaces(mesh, id, *generic, faces);
          cell.faces = faces;
        }
        visit(id, getCellDimension(cell.type).value(), points, cell);
      }
    });
  }

  CellMetrics& getMetrics() {
    if (!metrics_) {
      // Keyed by content: a mesh may be edited in place, with only its data set marked as modified.
      std::uint64_t fingerprint = hashArrayValues(hashCells(), points_);
      for (vtkDataArray* array : getHigherOrderArrays(*mesh_)) {
        fingerprint = hashArrayValues(fingerprint, array);
      }
      metrics_ =
          points_ != nullptr
              ? objectCache_.getOrCreate<CellMetricsCache>(points_)->getOrCreateMetrics(fingerprint)
              : std::make_shared<CellMetrics>();
    }
    return *metrics_;
  }

  /// Also validates the cells.
  std::uint64_t hashCells() {
    const CellReader mesh(*mesh_);
    std::atomic<std::uint64_t> sum{0};
    mesh.forEachCellRange(mesh->GetNumberOfCells(), [&](std::uint64_t begin, std::uint64_t end) {
      vtkNew<vtkIdList> points;
      std::uint64_t partialSum = 0;
      for (auto id = static_cast<vtkIdType>(begin); id < static_cast<vtkIdType>(end); ++id) {
        const int type = mesh.readCell(id, *points);
        partialSum +=
            std::accumulate(points->begin(), points->end(), combineHash(id, type), combineHash);
      }
      sum += partialSum;
    });
    return sum;
  }

  vtkDataSet* mesh_;  ///< Null for a graph.
  vtkDataArray* points_ = nullptr;
  std::shared_ptr<CellMetrics> metrics_;
  ObjectCache& objectCache_;
};

}  // namespace

std::unique_ptr<Geometry> makeMeshGeometry(vtkDataObject& data, InputCache& inputCache) {
  return std::make_unique<MeshGeometry>(data, inputCache);
}

}  // namespace gpuhist
