#include "core/ownership/Duplicates.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/ownership/BoundaryExchange.h"
#include "core/ownership/ExtentOverlaps.h"

namespace gpuhist {
namespace {

// The replies to a point in the exchange.
constexpr double kUnchanged = 0;
constexpr double kIsDuplicate = 1;
constexpr double kHasConflict = 2;

/// The state of one local piece during the exchange.
struct PieceState {
  /// The absolute value is a hash of a particle's values, or 1. The sign is negative for a ghost.
  double encodePoint(std::uint64_t point) const {
    constexpr int kExcessBits = 12;  // The remaining bits are exactly representable as a double.
    const auto code =
        static_cast<double>(1 + (hashParticle ? hashParticle(point) >> kExcessBits : 0));
    std::uint8_t flags = 0;
    if (ghosts) {
      ghosts->copy(point, 1, &flags);
    }
    return (flags & kGhostCopyBit) != 0 ? -code : code;
  }

  std::size_t block;
  ColumnPtr ghosts;
  PointFunction hashParticle;
  std::vector<std::uint64_t> duplicates{};
};

/// Replaces the codes of coincident points with replies. The first non-ghost point is the owner.
void resolveCoincidentPoints(std::vector<double>& codes) {
  if (std::ranges::any_of(codes,
                          [&](double code) { return std::abs(code) != std::abs(codes[0]); })) {
    std::ranges::fill(codes, kHasConflict);
    return;
  }
  bool hasOwner = false;
  for (double& code : codes) {
    code = code > 0 && std::exchange(hasOwner, true) ? kIsDuplicate : kUnchanged;
  }
}

/// If any coincident particles of a block have different values, then a position does not identify
/// a particle there, and none is a duplicate.
std::map<std::size_t, DuplicatePoints> findDuplicatesByExchange(
    std::span<const PartitionedBlock> blocks, PieceSource& source, Collectives& ranks) {
  std::unordered_map<std::size_t, PieceState> states;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (const Piece& piece : blocks[block].getLocalPieces(ranks)) {
      states[piece.index] = {block, piece.hasGhostPoints ? source.getGhostFlags(piece) : nullptr,
                             piece.hasCells ? nullptr : source.makePointHasher(piece)};
    }
  }
  std::vector<std::int64_t> conflictCounts(blocks.size());
  const auto pack = [&](const Piece& piece, std::uint64_t point, std::vector<double>& codes) {
    codes.push_back(states.at(piece.index).encodePoint(point));
  };
  const auto unpack = [&](const Piece& piece, std::uint64_t point, double reply) {
    if (reply == kHasConflict) {
      ++conflictCounts[states.at(piece.index).block];
    } else if (reply == kIsDuplicate) {
      states.at(piece.index).duplicates.push_back(point);
    }
  };
  exchangeBoundaryValues(blocks, source, ranks, {pack, resolveCoincidentPoints, unpack});
  if (std::ranges::any_of(blocks, &PartitionedBlock::hasParticles)) {
    ranks.sum(conflictCounts);
  }
  std::map<std::size_t, DuplicatePoints> duplicates;
  for (auto& [index, state] : states) {
    if (conflictCounts[state.block] == 0 && !state.duplicates.empty()) {
      std::ranges::sort(state.duplicates);
      duplicates[index].indices = std::move(state.duplicates);
    }
  }
  return duplicates;
}

}  // namespace

std::map<std::size_t, DuplicatePoints> findDuplicatePoints(std::vector<PartitionedBlock> blocks,
                                                           PieceSource& source,
                                                           Collectives& ranks) {
  // Without ghost flags, the extents determine which piece owns a point.
  const auto grids = std::ranges::partition(blocks, [](const PartitionedBlock& block) {
    return block.matchMode != PartitionedBlock::PointMatchMode::Extent ||
           std::ranges::any_of(block.pieces, &Piece::hasGhostPoints);
  });
  auto duplicates = findDuplicatesByExchange({blocks.begin(), grids.begin()}, source, ranks);
  for (const PartitionedBlock& grid : grids) {
    forEachLocalExtent(grid, ranks, [&](const Piece& piece, const auto& overlaps) {
      std::vector<IndexBox>& boxes = duplicates[piece.index].boxes;
      for (const auto& [other, indices] : overlaps) {
        if (other < &piece) {
          boxes.push_back(indices);
        }
      }
    });
  }
  return duplicates;
}

std::vector<std::size_t> findReplicas(const std::map<std::size_t, std::uint64_t>& hashes,
                                      Collectives& ranks) {
  struct Record {
    std::int64_t rank;
    std::size_t index;
    std::uint64_t hash;
  };
  std::vector<Record> records;
  records.reserve(hashes.size());
  for (const auto& [index, hash] : hashes) {
    records.push_back({ranks.rank(), index, hash});
  }
  std::vector<std::size_t> replicas;
  std::set<std::uint64_t> seen;
  for (const auto& [rank, index, hash] : ranks.gather(records)) {
    if (!seen.insert(hash).second && rank == ranks.rank()) {
      replicas.push_back(index);
    }
  }
  return replicas;
}

}  // namespace gpuhist
