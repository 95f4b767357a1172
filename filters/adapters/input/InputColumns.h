#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "adapters/input/InputSelection.h"
#include "core/column/SampleSource.h"

namespace gpuhist {

/// The tuple range of one input leaf within a `ColumnBatch`.
struct BlockSpan {
  unsigned int flatIndex = 0;  ///< 0 if the input is not composite.
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// The spans of each `ColumnBatch`, in order.
using BlockSpans = std::vector<std::vector<BlockSpan>>;

/// The columns of this rank for one time step, which are the input of the engine.
struct InputColumns {
  std::vector<ColumnBatch> batches;
  std::shared_ptr<const BlockSpans> blocks;
  /// The selection with resolved association, array names and components. Identical on all ranks.
  InputSelection resolved;
  /// One warning for each array that is missing from all blocks, with a list of the available
  /// arrays. Identical on all ranks.
  std::vector<std::string> warnings;
  /// One warning for each weight or mask array that is missing from a block, whose tuples are then
  /// skipped. Identical on all ranks. Unlike `warnings`, it applies even if only one time step has
  /// it.
  std::vector<std::string> skippedWarnings;
};

}  // namespace gpuhist
