#pragma once

#include "core/ownership/Pieces.h"

namespace gpuhist {

/// The intersection of one piece's extent with that of another piece of its block.
struct ExtentOverlap {
  const Piece* other;  ///< Points into `PartitionedBlock::pieces`, so addresses give the order.
  IndexBox indices;    ///< Relative to the first point of the former piece.
};

/// Calls `visit(piece, overlaps)` for each piece of the structured `grid` that is on this rank.
void forEachLocalExtent(
    const PartitionedBlock& grid, const Collectives& ranks,
    const std::function<void(const Piece&, const std::vector<ExtentOverlap>&)>& visit);

/// This rank's term of a sum, modulo 2^64, in which the two pieces of each overlap cancel if their
/// coordinates there are equal. The pieces must have the same `Piece::frame`.
std::uint64_t computeOverlapChecksum(const PartitionedBlock& grid, PieceSource& source,
                                     const Collectives& ranks);

}  // namespace gpuhist
