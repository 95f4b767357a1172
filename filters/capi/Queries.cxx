#include "capi/Queries.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/base/Errors.h"
#include "core/engine/Engine.h"
#include "core/engine/HistogramAccumulator.h"
#include "core/numeric/Rounding.h"
#include "core/quantile/Quantiles.h"

namespace gpuhist {
namespace {

void runReduction(ScanScheduler& scheduler, ReductionPtr reduction) {
  scheduler.startConcurrentReduction(std::move(reduction));
  scheduler.finishConcurrentReduction(0);
}

ValueRange findValueRange(ScanScheduler& scheduler) {
  ValueRange valueRange(0, 1);
  runReduction(scheduler, valueRange.makeReduction());
  return valueRange;
}

std::vector<ResolvedAxis> makeAxes(const std::vector<std::span<const double>>& edges) {
  double binCount = 1;
  for (const std::span<const double> axisEdges : edges) {
    binCount *= static_cast<double>(axisEdges.size() - 1);
  }
  if (binCount > kMaxBins) {
    throw InvalidArgumentError(std::format(
        "The histogram would have {:.0f} bins; the maximum is {}.", binCount, kMaxBins));
  }
  std::vector<ResolvedAxis> axes;
  for (const std::span<const double> axisEdges : edges) {
    const auto invalid = std::ranges::adjacent_find(
        axisEdges, [](double lower, double upper) { return !(lower <= upper); });
    if (invalid != axisEdges.end()) {
      throw InvalidArgumentError(std::format(
          "The edges must increase monotonically, but {} follows {}.", invalid[1], invalid[0]));
    }
    axes.push_back({{axisEdges.begin(), axisEdges.end()}, {}, IntervalAxis{}});
  }
  return axes;
}

/// `sums` are integers. The result is modulo 2^64.
void writeIntegerSums(const ExactSums& sums, std::uint64_t* bins) {
  const std::size_t digitCount = sums.bits.digitCount();
  const std::size_t binCount = sums.binCount();
  for (std::size_t bin = 0; bin < binCount; ++bin) {
    std::uint64_t sum = 0;
    for (std::size_t digit = digitCount; digit-- > 0;) {
      sum = (sum << 32U) + static_cast<std::uint64_t>(sums.digits[bin * digitCount + digit]);
    }
    bins[bin] = sums.bits.low < 64 ? sum << sums.bits.low : 0;
  }
}

}  // namespace

Range computeRange(ScanScheduler& scheduler) {
  return findValueRange(scheduler).range(/*onlyPositive=*/false).value_or(Range{kNan, kNan});
}

std::int64_t computeQuantiles(ScanScheduler& scheduler, Range range,
                              std::span<const double> fractions, double* quantiles) {
  if (!(range.low <= range.high)) {
    throw InvalidArgumentError(
        std::format("range is [{}, {}], which is not an interval.", range.low, range.high));
  }
  for (const double fraction : fractions) {
    if (!(0 <= fraction && fraction <= 1)) {
      throw InvalidArgumentError(
          std::format("fractions contains {}, which is not in [0, 1].", fraction));
    }
  }
  std::int64_t sampleCount = 0;
  std::fill_n(quantiles, fractions.size(), kNan);
  const SampleFilter samples =
      findValueRange(scheduler).makeSampleFilter().restrictToRange(range, /*includesUpper=*/true);
  runReduction(scheduler, findInterpolatedQuantiles(
                              samples, {}, {fractions.begin(), fractions.end()},
                              [&](std::int64_t count, const std::vector<double>& values) {
                                sampleCount = count;
                                std::ranges::copy(values, quantiles);
                              }));
  return sampleCount;
}

TupleCounts computeBins(ScanScheduler& scheduler, Collectives& ranks,
                        const std::vector<std::span<const double>>& edges, bool hasFloatWeights,
                        void* bins) {
  const LoweredAxes axes(makeAxes(edges), /*clampOutliers=*/false);
  const HistogramOptions options;
  const StatisticFactory makeStatistics = makeDefaultStatistics;
  HistogramAccumulator accumulator(options, axes, makeStatistics, 1);
  scheduler.visitStep(
      0, 1, [&](const ColumnBatch& batch) { accumulator.add(batch, scheduler.passRunner()); });
  accumulator.finishScan(ranks);
  const ReducedBins reduced = accumulator.takeBins();
  if (hasFloatWeights) {
    std::ranges::copy(roundSums(reduced.weights), static_cast<double*>(bins));
  } else {
    writeIntegerSums(reduced.weights, static_cast<std::uint64_t*>(bins));
  }
  return reduced.tupleCounts;
}

}  // namespace gpuhist
