#include "core/ownership/ExtentOverlaps.h"

#include <algorithm>
#include <atomic>

#include "core/base/Hash.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

Box toClosedBox(const IndexBox& extent) {
  Box box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = static_cast<double>(extent.low[axis]);
    box.high[axis] = static_cast<double>(extent.high[axis] - 1);
  }
  return box;
}

std::uint64_t hashAxisCoordinates(const AxisTables& coordinates, const IndexBox& indices) {
  std::uint64_t hash = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    hash = hashDoubles(hash, coordinates[axis].data() + indices.low[axis],
                       indices.high[axis] - indices.low[axis]);
  }
  return hash;
}

std::uint64_t hashPointCoordinates(const std::array<ColumnPtr, 3>& coordinates,
                                   const IndexBox& extent, const IndexBox& indices) {
  constexpr std::int64_t kPointsPerTask = 1 << 14;
  const GridSize gridSize = getBoxSize(extent);
  const GridSize size = getBoxSize(indices);
  std::atomic<std::uint64_t> total{0};
  parallelFor(size[1] * size[2], kPointsPerTask / size[0] + 1,
              [&](std::int64_t row, std::int64_t endRow) {
                std::vector<double> values(size[0]);
                std::uint64_t sum = 0;
                for (; row < endRow; ++row) {
                  const std::int64_t j = indices.low[1] + row % size[1];
                  const std::int64_t k = indices.low[2] + row / size[1];
                  const std::int64_t first = (k * gridSize[1] + j) * gridSize[0] + indices.low[0];
                  std::uint64_t hash = row;
                  for (const ColumnPtr& column : coordinates) {
                    column->copyAsDoubles(first, values.size(), values.data());
                    hash = hashDoubles(hash, values.data(), values.size());
                  }
                  sum += hash;
                }
                total += sum;
              });
  return total;
}

}  // namespace

void forEachLocalExtent(
    const PartitionedBlock& grid, const Collectives& ranks,
    const std::function<void(const Piece&, const std::vector<ExtentOverlap>&)>& visit) {
  std::vector<Box> boxes(grid.pieces.size());
  std::ranges::transform(grid.pieces, boxes.begin(), toClosedBox, &Piece::extent);
  const BoxTree tree(boxes);
  for (const Piece& piece : grid.getLocalPieces(ranks)) {
    const auto& [low, high] = piece.extent;
    std::vector<ExtentOverlap> overlaps;
    for (const std::size_t otherIndex : tree.findIntersecting(toClosedBox(piece.extent))) {
      const Piece& other = grid.pieces[otherIndex];
      IndexBox indices;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        indices.low[axis] = std::max(other.extent.low[axis], low[axis]) - low[axis];
        indices.high[axis] = std::min(other.extent.high[axis], high[axis]) - low[axis];
      }
      if (&other != &piece) {
        overlaps.push_back({&other, indices});
      }
    }
    visit(piece, overlaps);
  }
}

std::uint64_t computeOverlapChecksum(const PartitionedBlock& grid, PieceSource& source,
                                     const Collectives& ranks) {
  std::uint64_t checksum = 0;
  forEachLocalExtent(grid, ranks, [&](const Piece& piece, const auto& overlaps) {
    const bool isRectilinear = piece.frame == Piece::kRectilinearFrame;
    const auto tables = isRectilinear ? source.getAxisCoordinates(piece) : AxisTables{};
    const auto points = isRectilinear ? std::array<ColumnPtr, 3>{} : source.getCoordinates(piece);
    for (const auto& [other, indices] : overlaps) {
      const auto [first, second] = std::minmax({&piece, other});
      const std::uint64_t hash =
          combineHash(combineHash(first - grid.pieces.data(), second - grid.pieces.data()),
                      isRectilinear ? hashAxisCoordinates(tables, indices)
                                    : hashPointCoordinates(points, piece.extent, indices));
      checksum += first == &piece ? hash : 0 - hash;
    }
  });
  return checksum;
}

}  // namespace gpuhist
