#pragma once

#include <cstdint>

#include "core/quantile/ValueRange.h"

namespace gpuhist {

constexpr double kMaxRuleBinCount = 4096;

/// The input of the Auto, Freedman-Diaconis, Sturges and Scott rules.
struct BinCountRuleInput {
  SampleFilter sampleFilter;  ///< The samples within `range`.
  Range range;
  bool includesUpper = true;
  /// Whether the minimum and maximum samples are the bounds of `range`.
  bool boundsAreSamples = false;
  AxisScale scale;
};

/// Returns a reduction that sets `count` by numpy's formula for `rule`. Without samples, `count` is
/// left unchanged.
ReductionPtr findBinCount(BinRule rule, const BinCountRuleInput& input, std::int64_t& count);

}  // namespace gpuhist
