#pragma once

#include <cstdint>
#include <vector>

#include "core/column/SampleSource.h"

namespace gpuhist {

/// Detects that two executions of the input produced different tuples for one time step. An
/// accidental change goes undetected with a probability of about 2^-32.
struct StepChecksum {
  std::uint64_t unordered = 0;  ///< Independent of the tuple order within a column batch.
  std::uint64_t ordered = 0;    ///< Also depends on the index of each tuple.

  bool operator==(const StepChecksum&) const = default;
};

/// Reads every column of `batches` once, in parallel.
StepChecksum computeChecksum(const std::vector<ColumnBatch>& batches);

}  // namespace gpuhist
