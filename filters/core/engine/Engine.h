#pragma once

#include <cstdint>
#include <vector>

#include "core/axis/HistogramOptions.h"
#include "core/execution/ExecutionContext.h"
#include "core/statistics/Statistic.h"

namespace gpuhist {

/// The `StatisticFactory` of the documented statistics.
Statistics makeDefaultStatistics(bool complete);

/// Validates `options` and runs the passes. Collective: all ranks get the same histogram, and an
/// exception on one rank is thrown on all ranks.
Histogram computeHistogram(const HistogramOptions& options, const ExecutionContext& context,
                           const StatisticFactory& makeStatistics = makeDefaultStatistics);

/// The edges that `axis` defines without samples, such as for a custom range or explicit edges.
/// Throws `InvalidArgumentError` for invalid options.
std::vector<double> computeEdgesWithoutData(const AxisOptions& axis);

/// For each `ColumnBatch` of time step 0, the sorted indices of the tuples that a histogram with
/// `axes` counts in `chosenBins`. Collective: an exception on one rank is thrown on all ranks.
std::vector<TupleIndices> findTuples(const std::vector<ResolvedAxis>& axes, bool clampOutliers,
                                     const std::vector<std::int64_t>& chosenBins,
                                     const ExecutionContext& context);

/// Whether `options` alone determine the bins, so that the engine loads each step once.
bool isSingleScan(const HistogramOptions& options);

}  // namespace gpuhist
