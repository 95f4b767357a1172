#include "core/engine/Engine.h"

#include <algorithm>
#include <format>
#include <memory>
#include <ranges>
#include <string>
#include <utility>

#include "core/base/Errors.h"
#include "core/engine/AxisBuilder.h"
#include "core/engine/AxisResolution.h"
#include "core/engine/HistogramAccumulator.h"
#include "core/engine/OptionFormatting.h"
#include "core/engine/ResultAssembly.h"
#include "core/engine/Validation.h"
#include "core/execution/LoweredAxes.h"
#include "core/execution/ScanScheduler.h"
#include "core/statistics/MomentAccumulator.h"

namespace gpuhist {
namespace {

std::size_t getGroupCount(const HistogramOptions& options) {
  return std::max<std::size_t>(options.grouping.groups.size(), 1);
}

void validateTotalBinCount(const HistogramOptions& options,
                           const std::vector<AxisBuilder>& builders) {
  const std::size_t groupCount = getGroupCount(options);
  auto count = static_cast<double>(groupCount);
  for (const AxisBuilder& builder : builders) {
    count *= builder.binCount();
  }
  if (count <= kMaxBins) {
    return;
  }
  const std::string groupSuffix =
      groupCount > 1 ? std::format(" over {} {}", groupCount, options.grouping.pluralNoun) : "";
  throw InvalidArgumentError(
      std::format("{}: the histogram would have {} bins{}; the maximum is {}.",
                  formatBinningProperties(options), formatNumber(count), groupSuffix, kMaxBins));
}

/// Also performs all validation that does not depend on the data.
std::vector<AxisBuilder> makeAxisBuilders(const HistogramOptions& options, std::size_t stepCount) {
  validate(options);
  std::vector<AxisBuilder> builders;
  builders.reserve(options.axes.size());
  for (std::size_t axis = 0; axis < options.axes.size(); ++axis) {
    builders.emplace_back(options, axis, stepCount);
  }
  validateTotalBinCount(options, builders);
  return builders;
}

Histogram computeOnRank(const HistogramOptions& options, const ExecutionContext& context,
                        const StatisticFactory& makeStatistics, Collectives& ranks) {
  std::vector<AxisBuilder> builders = makeAxisBuilders(options, context.source.stepCount());
  Histogram histogram;
  ScanScheduler scheduler(context, ranks);
  resolveAxes(options, builders, scheduler, histogram.percentiles);
  if (!options.grouping.isPooled()) {
    scheduler.finishConcurrentReduction(1);
  }
  validateTotalBinCount(options, builders);
  for (const AxisBuilder& builder : builders) {
    histogram.axes.push_back(builder.makeAxis());
  }

  const LoweredAxes axes(histogram.axes, options.clampOutliers);
  const std::size_t groupCount = getGroupCount(options);
  HistogramAccumulator accumulator(options, axes, makeStatistics, groupCount);
  const auto addBatch = [&](const ColumnBatch& batch) {
    accumulator.add(batch, scheduler.passRunner());
  };
  for (std::size_t group = 0; group < groupCount; ++group) {
    const std::vector<std::size_t>& steps =
        options.grouping.isPooled() ? scheduler.allSteps() : options.grouping.groups[group].steps;
    do {
      scheduler.scanSteps(steps, static_cast<int>(groupCount - 1 - group), addBatch);
    } while (!accumulator.finishScan(ranks));
    appendBins(histogram, accumulator.takeBins(), options);
  }
  scheduler.finishConcurrentReduction(0);
  return histogram;
}

std::vector<std::uint32_t> validateBinIndices(const std::vector<ResolvedAxis>& axes,
                                              const std::vector<std::int64_t>& chosenBins) {
  double binCount = 1;
  for (const ResolvedAxis& axis : axes) {
    validateEdges("Histogram's bin_edges", {axis.edges.begin(), axis.edges.end()});
    binCount *= static_cast<double>(axis.binCount());
  }
  if (axes.empty() || binCount > kMaxBins) {
    throw InvalidArgumentError(std::format(
        "Histogram has {} axes and {} bins; expected at least one axis and at most {} bins.",
        axes.size(), formatNumber(binCount), kMaxBins));
  }
  std::vector<std::uint32_t> bins;
  for (const std::int64_t bin : chosenBins) {
    if (bin < 0 || static_cast<double>(bin) >= binCount) {
      throw InvalidArgumentError(std::format("Bins contains {}; expected a bin index in [0, {}].",
                                             bin, formatNumber(binCount - 1)));
    }
    bins.push_back(static_cast<std::uint32_t>(bin));
  }
  std::ranges::sort(bins);
  bins.erase(std::ranges::unique(bins).begin(), bins.end());
  return bins;
}

}  // namespace

Statistics makeDefaultStatistics(bool complete) {
  Statistics statistics;
  statistics.push_back(std::make_unique<MomentAccumulator>(complete));
  return statistics;
}

Histogram computeHistogram(const HistogramOptions& options, const ExecutionContext& context,
                           const StatisticFactory& makeStatistics) {
  Histogram histogram;
  Collectives ranks(context.communicator);
  ranks.runCollective([&] { histogram = computeOnRank(options, context, makeStatistics, ranks); });
  return histogram;
}

bool isSingleScan(const HistogramOptions& options) {
  return options.percentiles.empty() &&
         std::ranges::none_of(std::views::iota(0UZ, options.axes.size()), [&](std::size_t axis) {
           return AxisBuilder(options, axis, 1).readsData();
         });
}

std::vector<double> computeEdgesWithoutData(const AxisOptions& axis) {
  HistogramOptions options;
  options.axes = {axis};
  const ResolvedAxis resolved = makeAxisBuilders(options, 1).front().makeAxis();
  return {resolved.edges.begin(), resolved.edges.end()};
}

std::vector<TupleIndices> findTuples(const std::vector<ResolvedAxis>& axes, bool clampOutliers,
                                     const std::vector<std::int64_t>& chosenBins,
                                     const ExecutionContext& context) {
  std::vector<TupleIndices> found;
  Collectives ranks(context.communicator);
  ranks.runCollective([&] {
    const std::vector<std::uint32_t> bins = validateBinIndices(axes, chosenBins);
    const LoweredAxes loweredAxes(axes, clampOutliers);
    ScanScheduler scheduler(context, ranks);
    scheduler.visitStep(0, 1, [&](const ColumnBatch& batch) {
      found.emplace_back();
      if (!bins.empty() && batch.tuples.size() > 0) {
        found.back() = scheduler.passRunner().find(loweredAxes.makeBinMapping(batch.tuples), bins);
      }
    });
  });
  return found;
}

}  // namespace gpuhist
