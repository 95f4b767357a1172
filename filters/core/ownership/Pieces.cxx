#include "core/ownership/Pieces.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <tuple>
#include <utility>

#include "core/base/Hash.h"
#include "core/base/ParallelFor.h"
#include "core/ownership/ExtentOverlaps.h"

namespace gpuhist {
namespace {

using PointMatchMode = PartitionedBlock::PointMatchMode;

std::uint64_t hashAllPoints(std::uint64_t pointCount, const PointFunction& hashPoint) {
  constexpr std::uint64_t kGrain = 1 << 14;
  std::atomic<std::uint64_t> total{pointCount};
  parallelFor(pointCount, kGrain, [&](std::uint64_t point, std::uint64_t end) {
    std::uint64_t sum = 0;
    for (; point < end; ++point) {
      sum += combineHash(point, hashPoint(point));
    }
    total += sum;
  });
  return total;
}

/// For each piece, a hash of its point data if a piece on another rank has the same `overlayKey`,
/// and otherwise 0. Collective.
std::vector<std::int64_t> hashPossibleReplicas(const std::vector<Piece>& pieces,
                                               PieceSource& source, Collectives& ranks) {
  std::map<std::uint64_t, bool> isOnOtherRank;
  for (const Piece& piece : pieces) {
    isOnOtherRank[piece.overlayKey] |= piece.rank != ranks.rank();
  }
  std::vector<std::int64_t> hashes(pieces.size());
  for (const auto& [piece, hash] : std::views::zip(pieces, hashes)) {
    if (piece.rank == ranks.rank() && piece.overlayKey != 0 && isOnOtherRank[piece.overlayKey]) {
      hash =
          static_cast<std::int64_t>(hashAllPoints(piece.pointCount, source.makePointHasher(piece)));
    }
  }
  ranks.sum(hashes);
  return hashes;
}

/// The pieces by block, by whether they have cells, and by mesh index. Collective.
auto groupPiecesByMesh(const std::vector<Piece>& pieces, PieceSource& source, Collectives& ranks) {
  struct Overlay {
    /// By content hash and rank.
    std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> occurrenceCounts;
    /// By content hash and occurrence within a rank.
    std::map<std::pair<std::int64_t, std::size_t>, std::size_t> meshIndices;
  };
  const std::vector<std::int64_t> hashes = hashPossibleReplicas(pieces, source, ranks);
  std::map<std::uint64_t, Overlay> overlays;
  std::map<std::tuple<std::uint64_t, bool, std::size_t>, std::vector<Piece>> meshes;
  for (const auto& [piece, hash] : std::views::zip(pieces, hashes)) {
    std::size_t meshIndex = 0;
    if (piece.overlayKey != 0) {
      auto& [occurrenceCounts, meshIndices] = overlays[piece.overlayKey];
      const std::size_t occurrence = occurrenceCounts[{hash, piece.rank}]++;
      meshIndex = meshIndices.try_emplace({hash, occurrence}, meshIndices.size()).first->second;
    }
    meshes[{piece.block, piece.hasCells, meshIndex}].push_back(piece);
  }
  return meshes;
}

/// A necessary condition for the pieces to be numbered as parts of one grid. For images it is also
/// sufficient.
bool haveCompatibleExtents(const std::vector<Piece>& pieces) {
  std::map<GridSize, Point> pointByCorner;
  return std::ranges::all_of(pieces, [&](const Piece& piece) {
    return piece.hasCells && !piece.extent.isEmpty() && piece.frame == pieces.front().frame &&
           pointByCorner.try_emplace(piece.extent.low, piece.firstPoint).first->second ==
               piece.firstPoint;
  });
}

PointMatchMode chooseUnstructuredMatch(const std::vector<Piece>& pieces) {
  return std::ranges::all_of(pieces, &Piece::hasGlobalIds) ? PointMatchMode::GlobalId
                                                           : PointMatchMode::Coordinates;
}

/// Whether the first particles of two pieces coincide and have different values. No particles are
/// then duplicates, so this avoids comparing all points of pieces that have the same coordinates.
bool haveConflictingFirstParticles(const PartitionedBlock& block) {
  std::map<std::uint64_t, std::uint64_t> valuesByPoint;
  return block.hasParticles() && block.matchMode == PointMatchMode::Coordinates &&
         std::ranges::any_of(block.pieces, [&](const Piece& piece) {
           const std::uint64_t point = hashDoubles(0, piece.firstPoint.data(), 3);
           return valuesByPoint.try_emplace(point, piece.firstParticleHash).first->second !=
                  piece.firstParticleHash;
         });
}

/// Changes the match mode of grids whose coordinates differ at a shared index. Collective.
void verifyExtentMatches(std::vector<PartitionedBlock>& blocks, PieceSource& source,
                         Collectives& ranks) {
  std::vector<PartitionedBlock*> grids;
  // The 32-bit halves are reduced separately, because the signed reduction must not overflow.
  std::vector<std::int64_t> halves;
  for (PartitionedBlock& block : blocks) {
    const bool isImage = block.pieces.front().frame % 2 == 1;
    if (block.matchMode == PointMatchMode::Extent && !isImage) {
      const std::uint64_t checksum = computeOverlapChecksum(block, source, ranks);
      grids.push_back(&block);
      halves.push_back(static_cast<std::uint32_t>(checksum));
      halves.push_back(static_cast<std::uint32_t>(checksum >> 32));
    }
  }
  if (!grids.empty()) {
    ranks.sum(halves);
  }
  for (std::size_t i = 0; i < grids.size(); ++i) {
    if (halves[2 * i] + (static_cast<std::uint64_t>(halves[2 * i + 1]) << 32) != 0) {
      grids[i]->matchMode = chooseUnstructuredMatch(grids[i]->pieces);
    }
  }
}

}  // namespace

std::vector<PartitionedBlock> findPartitionedBlocks(const std::vector<Piece>& localPieces,
                                                    PieceSource& source, Collectives& ranks) {
  std::vector<PartitionedBlock> blocks;
  for (auto& [key, pieces] : groupPiecesByMesh(ranks.gather(localPieces), source, ranks)) {
    std::ranges::stable_sort(pieces, {}, &Piece::isSkipped);
    PartitionedBlock block{
        haveCompatibleExtents(pieces) ? PointMatchMode::Extent : chooseUnstructuredMatch(pieces),
        std::move(pieces)};
    if (block.pieces.size() > 1 && !haveConflictingFirstParticles(block)) {
      blocks.push_back(std::move(block));
    }
  }
  verifyExtentMatches(blocks, source, ranks);
  return blocks;
}

}  // namespace gpuhist
