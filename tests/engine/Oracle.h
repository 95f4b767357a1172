#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/Harness.h"

// Brute-force reference results, computed with edge comparisons, sorting and big integers.

namespace gpuhist::test {

/// Returns the histogram over `axes`, with one output for each element of `outputs`.
Histogram computeExpectedHistogram(const HistogramOptions& request,
                                   const std::vector<ResolvedAxis>& axes,
                                   const std::vector<Blocks>& outputs);

TupleIndices computeExpectedTuples(const Block& block, const std::vector<ResolvedAxis>& axes,
                                   bool clampOutliers, const std::vector<std::int64_t>& bins);

/// Returns the percentiles of the first axis, pooled over `outputs`.
std::vector<double> computeExpectedPercentiles(const std::vector<Blocks>& outputs,
                                               const std::vector<double>& percentages);

/// Returns the sorted finite values of `axis`, excluding duplicate, skipped and NaN tuples.
std::vector<long double> collectSortedValues(const Blocks& blocks, std::size_t axis);

/// Returns the unweighted quantile at `numerator` / `denominator`.
double computeExpectedQuantile(const std::vector<long double>& sorted, std::int64_t numerator,
                               std::int64_t denominator);

}  // namespace gpuhist::test
