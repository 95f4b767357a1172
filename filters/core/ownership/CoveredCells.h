#pragma once

#include <span>

#include "core/ownership/Pieces.h"

namespace gpuhist {

/// A non-empty block of an overlapping AMR that is loaded on this rank.
struct AmrBlock {
  std::uint64_t block;  ///< Equal for the replicas of a block on several ranks.
  int level;
  AxisTables points;
  AxisTables cellCenters;
  ColumnPtr cellGhosts;  ///< May be null.
};

struct CoveredCells {
  bool isReplica = false;       ///< Whether a lower rank has the same block, and so owns it.
  std::vector<IndexBox> boxes;  ///< The cells whose centers are inside a finer block of any rank.
};

/// One result for each of `blocks`. Ghost layers cover no cells. Collective.
std::vector<CoveredCells> findCoveredCells(std::span<const AmrBlock> blocks, Collectives& ranks);

}  // namespace gpuhist
