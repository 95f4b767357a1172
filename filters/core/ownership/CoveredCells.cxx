#include "core/ownership/CoveredCells.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/column/Tiles.h"

namespace gpuhist {
namespace {

/// The cell index range of `block`, excluding ghost layers.
IndexBox findNonGhostCells(const AmrBlock& block) {
  GridSize size;
  std::ranges::transform(block.cellCenters, size.begin(), std::ranges::ssize);
  if (!block.cellGhosts) {
    return {{}, size};
  }
  IndexBox cells{size, {}};
  forEachTile<std::uint8_t>(
      *block.cellGhosts, 0, countElements(size),
      [&](const std::uint8_t* flags, std::uint64_t offset, std::size_t length) {
        for (std::size_t i = 0; i < length; ++i) {
          const auto cell = static_cast<std::int64_t>(offset + i);
          const GridSize index{cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1]};
          for (std::size_t axis = 0; axis < 3 && (flags[i] & kGhostCopyBit) == 0; ++axis) {
            cells.low[axis] = std::min(cells.low[axis], index[axis]);
            cells.high[axis] = std::max(cells.high[axis], index[axis] + 1);
          }
        }
      });
  return cells;
}

/// Unbounded along the normal of a planar grid, because its levels need not be coplanar.
Box computeBounds(const AxisTables& points, const IndexBox& cells) {
  Box box;
  for (std::size_t axis = 0; axis < 3 && !cells.isEmpty(); ++axis) {
    if (points[axis].size() == 1) {
      std::swap(box.low[axis], box.high[axis]);
    } else {
      std::tie(box.low[axis], box.high[axis]) =
          std::minmax(points[axis][cells.low[axis]], points[axis][cells.high[axis]]);
    }
  }
  return box;
}

IndexBox findCellsInBox(const AxisTables& cellCenters, const Box& box) {
  IndexBox cells;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::vector<double>& centers = cellCenters[axis];
    const auto isInside = [&](double x) { return box.low[axis] <= x && x <= box.high[axis]; };
    const auto first = std::ranges::find_if(centers, isInside);
    cells.low[axis] = first - centers.begin();
    cells.high[axis] = std::find_if_not(first, centers.end(), isInside) - centers.begin();
  }
  return cells;
}

}  // namespace

std::vector<CoveredCells> findCoveredCells(std::span<const AmrBlock> blocks, Collectives& ranks) {
  struct BlockBounds {
    Box box;
    std::uint64_t block;
    int level;
    int rank;
  };
  std::vector<BlockBounds> localBounds;
  for (const AmrBlock& block : blocks) {
    localBounds.push_back({computeBounds(block.points, findNonGhostCells(block)), block.block,
                           block.level, ranks.rank()});
  }
  const std::vector<BlockBounds> allBounds = ranks.gather(localBounds);
  std::vector<Box> boxes(allBounds.size());
  std::ranges::transform(allBounds, boxes.begin(), &BlockBounds::box);
  const BoxTree tree(boxes);

  std::vector<CoveredCells> results(blocks.size());
  for (const auto& [block, bounds, covered] : std::views::zip(blocks, localBounds, results)) {
    for (const std::size_t index : tree.findIntersecting(bounds.box)) {
      const BlockBounds& other = allBounds[index];
      covered.isReplica |= other.block == block.block && other.rank < ranks.rank();
      if (other.level > block.level) {
        covered.boxes.push_back(findCellsInBox(block.cellCenters, other.box));
      }
    }
  }
  return results;
}

}  // namespace gpuhist
