#pragma once

#include <mutex>
#include <span>

#include "core/ownership/Pieces.h"

namespace gpuhist {

/// The keys that are equal for the duplicates of a point of one local piece.
struct PointKeys {
  /// The three structured indices or coordinates of `point`.
  Point readKey(std::uint64_t point) const;

  const Piece* piece;
  std::uint32_t block;  ///< Index into the partitioned blocks.
  std::uint32_t order;  ///< Index into the pieces of that block.
  std::array<ColumnPtr, 3> columns;
  /// A periodic mesh has sin(0) and sin(2 pi) at the same boundary, so both must become 0.
  bool flushesRoundingErrors;
  PointFunction readGlobalId;  ///< Empty unless the match mode is `GlobalId`.
};

struct BoundaryCandidate {
  std::uint64_t point;
  std::uint32_t piece;  ///< Index into the local pieces.
  std::uint32_t hash;   ///< The upper half of `hashPoint(block, key)`.
};

/// The latest result of `findBoundaryCandidates`. It needs no invalidation, because `fingerprint`
/// is a hash of all keys.
struct CandidateCache {
  std::mutex mutex;
  std::uint64_t fingerprint = 0;
  std::shared_ptr<const std::vector<BoundaryCandidate>> candidates;
};

/// Cheaper than `hashDoubles`, because it runs for every point. -0.0 and +0.0 have the same hash.
std::uint64_t hashPoint(std::uint64_t seed, const Point& point);

/// A superset of the points of `pieces` that another piece of the same block has too, sorted by
/// hash: those in the bounds of a piece on another rank, and those whose hash repeats on this rank.
/// The time is linear in the number of points. `pieces` are sorted by `block`. Collective.
std::shared_ptr<const std::vector<BoundaryCandidate>> findBoundaryCandidates(
    std::span<const PointKeys> pieces, CandidateCache& cache, Collectives& ranks);

}  // namespace gpuhist
