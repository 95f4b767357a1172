#include "core/ownership/PointVolumes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/column/SampleSource.h"
#include "core/column/Tiles.h"
#include "core/ownership/BoundaryExchange.h"

namespace gpuhist {
namespace {

using SparseOverrides = std::vector<std::pair<std::uint64_t, double>>;

/// The double column `base`, with the values at the indices in `overrides` replaced.
ColumnPtr applyOverrides(const ColumnPtr& base, SparseOverrides overrides) {
  constexpr auto kIndex = &SparseOverrides::value_type::first;
  std::ranges::sort(overrides, {}, kIndex);
  return makeGeneratedColumn(
      ValueType::Float64, base->size(),
      [base, overrides = std::move(overrides)](std::uint64_t first, std::size_t count, void* out) {
        base->copy(first, count, out);
        for (auto entry = std::ranges::lower_bound(overrides, first, {}, kIndex);
             entry != overrides.end() && entry->first < first + count; ++entry) {
          static_cast<double*>(out)[entry->first - first] = entry->second;
        }
      });
}

/// The counted cells of an image or a rectilinear grid; 0 for any other mesh.
std::int64_t countGridCells(const MeshCells& mesh) {
  if (mesh.gridWidths == nullptr || !mesh.isMasked) {
    return mesh.gridWidths == nullptr ? 0 : static_cast<std::int64_t>(mesh.states->size());
  }
  std::int64_t count = 0;
  forEachTile<TupleState>(*mesh.states, 0, mesh.states->size(),
                          [&](const TupleState* states, std::uint64_t, std::size_t length) {
                            count += std::count(states, states + length, TupleState::Counted);
                          });
  return count;
}

/// Whether the pieces are matched by extent, and `cellCount` cells fill their bounding extent.
bool isCompleteGrid(const PartitionedBlock& block, std::int64_t cellCount) {
  std::int64_t expectedCount = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::int64_t low = INT64_MAX;
    std::int64_t high = INT64_MIN;
    for (const Piece& piece : block.pieces) {
      low = std::min(low, piece.extent.low[axis]);
      high = std::max(high, piece.extent.high[axis]);
    }
    expectedCount *= std::max<std::int64_t>(high - low - 1, 1);
  }
  return block.matchMode == PartitionedBlock::PointMatchMode::Extent && cellCount == expectedCount;
}

/// A complete grid requires only the widths of the cells adjacent to each piece.
void computeCompleteGridVolumes(std::span<const MeshCells> meshes,
                                std::span<const PartitionedBlock> grids, Collectives& ranks,
                                std::vector<PointVolumes>& volumes) {
  using GridCellKey = std::array<std::int64_t, 3>;  // Grid index, axis and cell index.
  struct CellWidth {
    GridCellKey key;
    double width;
  };
  std::vector<CellWidth> localWidths;
  for (std::int64_t grid = 0; grid < std::ssize(grids); ++grid) {
    for (const Piece& piece : grids[grid].getLocalPieces(ranks)) {
      for (std::int64_t axis = 0; axis < 3; ++axis) {
        const std::vector<double>& widths = (*meshes[piece.index].gridWidths)[axis];
        const std::int64_t count = std::ssize(widths);
        // With ghost layers, the extent of a neighbor ends inside this piece.
        const std::int64_t step = !meshes[piece.index].isMasked && count > 1 ? count - 1 : 1;
        for (std::int64_t i = 0; i < count; i += step) {
          localWidths.push_back({{grid, axis, piece.extent.low[axis] + i}, widths[i]});
        }
      }
    }
  }
  std::map<GridCellKey, double> widths;
  for (const auto& [key, width] : ranks.gather(localWidths)) {
    widths[key] = width;
  }
  for (std::int64_t grid = 0; grid < std::ssize(grids); ++grid) {
    for (const Piece& piece : grids[grid].getLocalPieces(ranks)) {
      Point before;
      Point after;
      for (std::int64_t axis = 0; axis < 3; ++axis) {
        before[axis] = widths[{grid, axis, piece.extent.low[axis] - 1}];
        after[axis] = widths[{grid, axis, piece.extent.high[axis] - 1}];
      }
      volumes[piece.index] = {meshes[piece.index].computeGridVolumes(before, after)};
    }
  }
}

void computeVolumesByExchange(std::span<const MeshCells> meshes,
                              std::span<const PartitionedBlock> blocks, PieceSource& source,
                              Collectives& ranks, std::vector<PointVolumes>& volumes) {
  std::vector<std::unique_ptr<CellContributions>> contributions(meshes.size());
  std::vector<SparseOverrides> overrides(meshes.size());
  for (const PartitionedBlock& block : blocks) {
    for (const Piece& piece : block.getLocalPieces(ranks)) {
      contributions[piece.index] = makeCellContributions(meshes[piece.index]);
    }
  }
  const auto pack = [&](const Piece& piece, std::uint64_t point, std::vector<double>& values) {
    contributions[piece.index]->appendContributions(point, values);
    values.resize(std::max<std::size_t>(values.size(), 1), kNoVolume);
  };
  const auto reduce = [](std::vector<double>& values) {
    std::ranges::fill(values, sumContributions(values));
  };
  const auto unpack = [&](const Piece& piece, std::uint64_t point, double sum) {
    overrides[piece.index].emplace_back(point, sum);
  };
  exchangeBoundaryValues(blocks, source, ranks, {pack, reduce, unpack});
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (contributions[i]) {
      const PointVolumes local = contributions[i]->computeVolumes();
      volumes[i] = {applyOverrides(local.volumes, std::move(overrides[i])), local.mayHaveNoVolume};
    }
  }
}

}  // namespace

std::vector<PointVolumes> computePointVolumes(std::span<const MeshCells> meshes,
                                              std::vector<PartitionedBlock> blocks,
                                              PieceSource& source, Collectives& ranks) {
  std::vector<std::int64_t> cellCounts(blocks.size());
  for (const auto& [block, cellCount] : std::views::zip(blocks, cellCounts)) {
    for (const Piece& piece : block.getLocalPieces(ranks)) {
      cellCount += countGridCells(meshes[piece.index]);
    }
  }
  ranks.sum(cellCounts);
  std::vector<PartitionedBlock> grids;
  std::vector<PartitionedBlock> otherBlocks;
  for (const auto& [block, cellCount] : std::views::zip(blocks, cellCounts)) {
    (isCompleteGrid(block, cellCount) ? grids : otherBlocks).push_back(std::move(block));
  }
  std::vector<PointVolumes> volumes(meshes.size());
  computeCompleteGridVolumes(meshes, grids, ranks, volumes);
  computeVolumesByExchange(meshes, otherBlocks, source, ranks, volumes);
  for (const auto& [mesh, result] : std::views::zip(meshes, volumes)) {
    if (!result.volumes) {
      result = mesh.gridWidths != nullptr && !mesh.isMasked
                   ? PointVolumes{mesh.computeGridVolumes({}, {})}
                   : makeCellContributions(mesh)->computeVolumes();
    }
  }
  return volumes;
}

}  // namespace gpuhist
