#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/quantile/ValueRange.h"

namespace gpuhist {

// These functions return null if `sampleFilter` is empty. The reductions call `report` only if
// the total weight is nonzero.

/// The first value at which the cumulative weight reaches a fraction of the total, averaged with
/// the next value on a tie. The three members differ only for 64-bit integers beyond 2^53.
struct Quantile {
  double nearest = 0;
  double roundedDown = 0;
  double roundedUp = 0;
};

ReductionPtr findPercentiles(const SampleFilter& sampleFilter, bool weighted,
                             const std::vector<double>& percentages,
                             const std::function<void(const std::vector<Quantile>&)>& report);

/// Reports the sorted, distinct quantiles that divide the tuples into `count` equal-frequency bins.
ReductionPtr findEqualFrequencyQuantiles(const SampleFilter& sampleFilter, std::int64_t count,
                                         const std::function<void(PooledVector<double>)>& report);

/// Reports the tuple count and the quantile at each of `fractions`, in the units of `scale`, with
/// linear interpolation (NumPy's default method).
ReductionPtr findInterpolatedQuantiles(
    const SampleFilter& sampleFilter, const AxisScale& scale, const std::vector<double>& fractions,
    const std::function<void(std::int64_t, const std::vector<double>&)>& report);

}  // namespace gpuhist
