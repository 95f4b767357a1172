#pragma once

#include <algorithm>
#include <cmath>

#include "engine/Harness.h"

// Per-tuple classification shared by the histogram and quantile oracles.

namespace gpuhist::test {

struct Sample {
  long double value;
  long double weight;
};

/// The counter that a tuple increments; null for a duplicate.
using TupleCategory = std::int64_t TupleCounts::*;

/// Returns `binned` for a tuple that must still be compared with the edges.
inline TupleCategory classifyTuple(const Block& block, std::size_t i) {
  if (!block.states.empty() && block.states[i] != TupleState::Counted) {
    return block.states[i] == TupleState::Skipped ? &TupleCounts::skipped : nullptr;
  }
  const bool hasNan = std::any_of(block.axes.begin(), block.axes.end(),
                                  [i](const Values& axis) { return std::isnan(axis.numbers[i]); });
  return hasNan || (block.weight && !std::isfinite(block.weight->numbers[i]))
             ? &TupleCounts::nan
             : &TupleCounts::binned;
}

inline long double getWeight(const Block& block, std::size_t i) {
  return block.weight ? block.weight->numbers[i] : 1;
}

}  // namespace gpuhist::test
