#pragma once

#include <span>

#include "core/ownership/Pieces.h"

namespace gpuhist {

struct ExchangeCallbacks {
  /// Appends one or more values to send for a point of a local piece.
  std::function<void(const Piece&, std::uint64_t point, std::vector<double>& values)> pack;
  /// Replaces each value of the duplicates of one point, in piece order, with its reply.
  std::function<void(std::vector<double>& values)> reduce;
  /// Receives the reply to the first value that was sent for a point.
  std::function<void(const Piece&, std::uint64_t point, double reply)> unpack;
};

/// Exchanges values between the duplicates of the points that `findBoundaryCandidates` selects. The
/// hash of a point determines the rank that reduces the values of all its duplicates. Collective.
void exchangeBoundaryValues(std::span<const PartitionedBlock> blocks, PieceSource& source,
                            Collectives& ranks, const ExchangeCallbacks& callbacks);

}  // namespace gpuhist
