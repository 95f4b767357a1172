#include "adapters/ownership/BlockPieces.h"

#include <vtkCellArray.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>

#include <string_view>
#include <utility>

#include "adapters/array/ArrayColumns.h"
#include "adapters/geometry/GridGeometry.h"
#include "adapters/selection/Ghosts.h"
#include "core/base/Hash.h"
#include "core/ownership/BoundaryCandidates.h"

namespace gpuhist {
namespace {

static_assert(kGhostCopyBit == kDuplicateGhostBit);

/// The cache of one `vtkPoints`, which outlives changes to the point data.
struct PointsCacheEntry final : ObjectCacheEntry, CandidateCache {
  using ObjectCacheEntry::ObjectCacheEntry;
};

std::uint64_t computeFrame(vtkDataSet& mesh) {
  auto* image = vtkImageData::SafeDownCast(&mesh);
  if (image == nullptr) {
    return mesh.IsA("vtkRectilinearGrid") != 0 ? Piece::kRectilinearFrame
                                               : Piece::kCurvilinearFrame;
  }
  const std::uint64_t hash =
      hashDoubles(hashDoubles(0, image->GetOrigin(), 3), image->GetSpacing(), 3);
  return hashDoubles(hash, image->GetDirectionMatrix()->GetData(), 9) | 1;
}

bool hasNonVertexCells(vtkDataSet& mesh) {
  const vtkIdType cellCount = mesh.GetNumberOfCells();
  if (auto* poly = vtkPolyData::SafeDownCast(&mesh)) {
    return cellCount > poly->GetNumberOfVerts();
  }
  return std::ranges::any_of(std::views::iota(vtkIdType{0}, cellCount), [&](vtkIdType cell) {
    return mesh.GetCellType(cell) > VTK_POLY_VERTEX;
  });
}

/// Avoids `vtkPolyData::GetCellPoints`, which builds a map of all cells.
void readFirstCell(vtkDataSet& mesh, vtkIdList& pointIds) {
  auto* poly = vtkPolyData::SafeDownCast(&mesh);
  if (poly == nullptr) {
    mesh.GetCellPoints(0, &pointIds);
    return;
  }
  for (vtkCellArray* cells : {poly->GetLines(), poly->GetPolys(), poly->GetStrips()}) {
    if (cells != nullptr && cells->GetNumberOfCells() > 0) {
      cells->GetCellAtId(0, &pointIds);
      return;
    }
  }
}

}  // namespace

bool hasDuplicateGhosts(const ColumnPtr& ghosts) {
  return static_cast<bool>(maskFlaggedTuples(ghosts, 0, kDuplicateGhostBit));
}

bool BlockPieces::mayBePartitioned(std::size_t index) const {
  const auto isSameBlock = [&](std::size_t other) {
    return other < blocks_.size() && blocks_[other].leaf->block == blocks_[index].leaf->block;
  };
  return ranks_.count() > 1 || isSameBlock(index - 1) || isSameBlock(index + 1);
}

std::vector<PartitionedBlock> BlockPieces::groupPieces() {
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (mayBePartitioned(i) && blocks_[i].leaf->kind == Leaf::Kind::DataSet &&
        getElementCount(*blocks_[i].leaf->data, vtkDataObject::POINT) > 0) {
      pieces.push_back(makePiece(i));
    }
  }
  return findPartitionedBlocks(pieces, *this, ranks_);
}

std::array<ColumnPtr, 3> BlockPieces::getCoordinates(const Piece& piece) {
  return getGeometry(inputCache_, getLeaf(piece)).getCoordinates(ElementType::Points);
}

AxisTables BlockPieces::getAxisCoordinates(const Piece& piece) {
  return dynamic_cast<GridGeometry&>(getGeometry(inputCache_, getLeaf(piece)))
      .getAxisCoordinates(ElementType::Points);
}

ColumnPtr BlockPieces::getGhostFlags(const Piece& piece) {
  return findGhostColumn(getLeaf(piece), vtkDataObject::POINT, piece.pointCount, inputCache_);
}

PointFunction BlockPieces::getGlobalIds(const Piece& piece) {
  vtkDataArray* ids = getLeaf(piece).data->GetAttributes(vtkDataObject::POINT)->GetGlobalIds();
  if (ids == nullptr || std::cmp_not_equal(ids->GetNumberOfTuples(), piece.pointCount)) {
    return nullptr;
  }
  inputCache_.observeArray(*ids);
  return [column = makeComponentColumn(*ids, 0)](std::uint64_t point) {
    return readValueBits(*column, point);
  };
}

PointFunction BlockPieces::makePointHasher(const Piece& piece) {
  // The first member of each pair is a seed that identifies the array and the component.
  std::vector<std::pair<std::uint64_t, ColumnPtr>> columns;
  std::vector<std::pair<std::uint64_t, vtkStringArray*>> stringArrays;
  vtkFieldData* arrays = inputCache_.getAttributes(getLeaf(piece), vtkDataObject::POINT);
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    const std::string_view name = array->GetName() != nullptr ? array->GetName() : "";
    if (name.starts_with("vtk") ||
        std::cmp_not_equal(array->GetNumberOfTuples(), piece.pointCount)) {
      continue;
    }
    std::uint64_t seed = std::hash<std::string_view>()(name);
    if (auto* numbers = vtkDataArray::FastDownCast(array)) {
      inputCache_.observeArray(*numbers);
      for (ColumnPtr& component : makeComponentColumns(*numbers)) {
        columns.emplace_back(seed++, std::move(component));
      }
    } else if (auto* strings = vtkStringArray::SafeDownCast(array)) {
      inputCache_.observe(strings);
      stringArrays.emplace_back(seed, strings);
    }
  }
  return [columns = std::move(columns), stringArrays](std::uint64_t point) {
    std::uint64_t sum = 0;
    for (const auto& [seed, column] : columns) {
      sum += combineHash(seed, readValueBits(*column, point));
    }
    for (const auto& [seed, strings] : stringArrays) {
      const int count = strings->GetNumberOfComponents();
      for (int i = 0; i < count; ++i) {
        const std::string& value = strings->GetValue(static_cast<vtkIdType>(point) * count + i);
        sum += combineHash(seed + i, std::hash<std::string>()(value));
      }
    }
    return sum;
  };
}

std::shared_ptr<CandidateCache> BlockPieces::getCandidateCache(const Piece& piece) {
  auto* mesh = vtkPointSet::SafeDownCast(getLeaf(piece).data);
  return mesh != nullptr ? inputCache_.getCache().getOrCreate<PointsCacheEntry>(mesh->GetPoints())
                         : nullptr;
}

Piece BlockPieces::makePiece(std::size_t index) {
  const Block& block = blocks_[index];
  auto& mesh = *vtkDataSet::SafeDownCast(block.leaf->data);
  Piece piece{.block = block.leaf->block,
              .rank = ranks_.rank(),
              .index = index,
              .pointCount = block.count,
              .extent = getValidatedExtent(*block.leaf).value_or(IndexBox{}),
              .frame = computeFrame(mesh),
              .isSkipped = block.isSkipped};
  mesh.GetPoint(0, piece.firstPoint.data());
  piece.hasGlobalIds = getGlobalIds(piece) != nullptr;
  piece.hasGhostPoints = hasDuplicateGhosts(getGhostFlags(piece));
  piece.hasCells = piece.extent.isEmpty() ? hasNonVertexCells(mesh) : piece.pointCount > 1;
  piece.overlayKey = computeOverlayKey(piece, mesh);
  piece.firstParticleHash = piece.hasCells ? 0 : makePointHasher(piece)(0);
  return piece;
}

std::uint64_t BlockPieces::computeOverlayKey(const Piece& piece, vtkDataSet& mesh) {
  if (!piece.hasCells || piece.hasGhostPoints ||
      hasDuplicateGhosts(findGhostColumn(getLeaf(piece), vtkDataObject::CELL,
                                         mesh.GetNumberOfCells(), inputCache_))) {
    return 0;
  }
  std::uint64_t hash = std::ranges::fold_left(piece.extent.low, piece.block, combineHash);
  Point point;
  if (vtkPointSet::SafeDownCast(&mesh) == nullptr) {
    // Image and rectilinear grids overlap, whatever their spacing, if they extend from one point
    // into the same octant.
    mesh.GetPoint(mesh.GetNumberOfPoints() - 1, point.data());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      hash = combineHash(hash, point[axis] < piece.firstPoint[axis] ? 1 : 0);
    }
    return hashDoubles(hash, piece.firstPoint.data(), 3) | 1;
  }
  vtkNew<vtkIdList> pointIds;
  readFirstCell(mesh, *pointIds);
  const PointFunction readGlobalId = getGlobalIds(piece);
  for (const vtkIdType id : *pointIds) {
    if (id >= 0 && id < mesh.GetNumberOfPoints()) {
      mesh.GetPoint(id, point.data());
      hash = combineHash(hashDoubles(hash, point.data(), 3), readGlobalId ? readGlobalId(id) : 0);
    }
  }
  return hash | 1;
}

}  // namespace gpuhist
