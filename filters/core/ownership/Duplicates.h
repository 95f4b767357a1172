#pragma once

#include <map>

#include "core/ownership/Pieces.h"

namespace gpuhist {

/// The points of one piece that another piece owns. At most one member is non-empty.
struct DuplicatePoints {
  std::vector<IndexBox> boxes;         ///< Relative to the first point of a structured piece.
  std::vector<std::uint64_t> indices;  ///< In ascending order.
};

/// By `Piece::index`, all but one instance of each non-ghost point that pieces of one of `blocks`
/// share. A piece without duplicates may have no entry. Collective.
std::map<std::size_t, DuplicatePoints> findDuplicatePoints(std::vector<PartitionedBlock> blocks,
                                                           PieceSource& source, Collectives& ranks);

/// The keys of `hashes` whose value also occurs at a lower key or on a lower rank. Collective.
std::vector<std::size_t> findReplicas(const std::map<std::size_t, std::uint64_t>& hashes,
                                      Collectives& ranks);

}  // namespace gpuhist
