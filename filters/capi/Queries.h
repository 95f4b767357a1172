#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/execution/ScanScheduler.h"
#include "core/quantile/ValueRange.h"

// The computations of gpuhistogram.h, which documents them. `scheduler` has one time step.

namespace gpuhist {

Range computeRange(ScanScheduler& scheduler);

/// Returns the number of samples in `range`.
std::int64_t computeQuantiles(ScanScheduler& scheduler, Range range,
                              std::span<const double> fractions, double* quantiles);

/// The first of `edges` belongs to the first axis of the batches, which varies fastest.
TupleCounts computeBins(ScanScheduler& scheduler, Collectives& ranks,
                        const std::vector<std::span<const double>>& edges, bool hasFloatWeights,
                        void* bins);

}  // namespace gpuhist
