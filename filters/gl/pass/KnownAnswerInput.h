#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// Deterministic input for the known-answer test of a kernel variant. Its tuples repeat a few
/// hundred distinct samples in an irregular order, so that counters and queues overflow.
struct KnownAnswerInput {
  /// @param maxBinCount The limit for the product of the axes' bin counts; at least 64.
  /// @param minTupleCount The columns are slightly longer, and end inside a quad.
  KnownAnswerInput(const KernelVariant& variant, std::uint32_t maxBinCount,
                   std::uint32_t minTupleCount);
  KnownAnswerInput(const KnownAnswerInput&) = delete;
  KnownAnswerInput& operator=(const KnownAnswerInput&) = delete;

  std::vector<EdgeKeys> edgeKeys;
  BoundColumns columns;
  BinMapping binning;
};

}  // namespace gpuhist::gl
