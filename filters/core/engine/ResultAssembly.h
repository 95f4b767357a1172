#pragma once

#include "core/axis/HistogramOptions.h"
#include "core/engine/HistogramAccumulator.h"
#include "core/statistics/Histogram.h"

namespace gpuhist {

/// Appends the bins of one group to `histogram`, whose axes must be set. Rounds, normalizes and
/// accumulates them according to `options`, and orders the statistic arrays.
void appendBins(Histogram& histogram, ReducedBins reduced, const HistogramOptions& options);

}  // namespace gpuhist
