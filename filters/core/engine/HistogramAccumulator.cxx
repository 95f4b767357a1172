#include "core/engine/HistogramAccumulator.h"

#include <algorithm>
#include <array>
#include <format>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <utility>

#include "core/base/Errors.h"
#include "core/engine/OptionFormatting.h"

namespace gpuhist {
namespace {

constexpr std::array kCountFields{&TupleCounts::skipped, &TupleCounts::nan, &TupleCounts::underflow,
                                  &TupleCounts::overflow, &TupleCounts::binned};

/// Sums the tuple counts over all ranks in one reduction and stores them in `reduced`.
void sumCountersOverRanks(const TupleCounts& tupleCounts, std::int64_t inputTupleCount,
                          Collectives& ranks, ReducedBins& reduced) {
  std::vector<std::int64_t> counts(kCountFields.size() + 1, inputTupleCount);
  for (std::size_t i = 0; i < kCountFields.size(); ++i) {
    counts[i] = tupleCounts.*kCountFields[i];
    counts.back() -= counts[i];
  }
  ranks.sum(counts);
  for (std::size_t i = 0; i < kCountFields.size(); ++i) {
    reduced.tupleCounts.*kCountFields[i] = counts[i];
  }
  reduced.duplicateCount = counts.back();
}

}  // namespace

HistogramAccumulator::HistogramAccumulator(const HistogramOptions& options, const LoweredAxes& axes,
                                           const StatisticFactory& makeStatistics,
                                           std::size_t groupCount)
    : options_(options), axes_(axes), makeStatistics_(makeStatistics), groupCount_(groupCount) {
  // Requested arrays have output columns even if no block contains them.
  for (const std::string& name : options.statisticArrays) {
    if (!name.empty()) {
      declareComponents(name, 1, true);
    }
  }
}

void HistogramAccumulator::declareComponents(const std::string& name, std::size_t count,
                                             bool complete) {
  ArrayState& array = arrays_[name];
  if (array.componentCount == 0) {
    array.complete = complete;
  }
  for (; array.componentCount < std::max<std::size_t>(count, 1); ++array.componentCount) {
    for (std::unique_ptr<Statistic>& statistic : makeStatistics_(array.complete)) {
      array.statistics.push_back({std::move(statistic), array.componentCount, {}});
    }
  }
}

void HistogramAccumulator::declareRemoteArrays(Collectives& ranks) {
  std::ostringstream localStream;
  for (const auto& [name, array] : arrays_) {
    localStream << std::quoted(name) << ' ' << std::to_string(array.componentCount) << ' '
                << array.complete << ' ';
  }
  for (const std::string& serialized : ranks.gather(localStream.str())) {
    std::istringstream rankStream(serialized);
    std::string name;
    std::size_t count = 0;
    for (bool complete = false; rankStream >> std::quoted(name) >> count >> complete;) {
      declareComponents(name, count, complete);
    }
  }
}

void HistogramAccumulator::checkMemoryLimit() const {
  std::size_t bytesPerBin = weights_.bytesPerBin();
  for (const auto& [name, array] : arrays_) {
    for (const StatisticState& state : array.statistics) {
      bytesPerBin += state.statistic->getBytesPerBin(groupCount_);
    }
  }
  const std::uint64_t bytes = std::uint64_t{axes_.binCount()} * bytesPerBin;
  if (bytes <= kMaxBinBytes) {
    return;
  }
  throw InvalidArgumentError(std::format(
      "{}: the exact sums of {} bins need at least {} MiB, and the limit is {} MiB. Use fewer "
      "bins, "
      "fewer statistics (StatisticArrays, CalculateAverages), or weights with a smaller dynamic "
      "range.",
      formatBinningProperties(options_), axes_.binCount(), bytes >> 20U, kMaxBinBytes >> 20U));
}

void HistogramAccumulator::add(const ColumnBatch& batch, CachingPassRunner& passRunner) {
  for (const StatisticArray& array : batch.statistics) {
    declareComponents(array.name, array.components.size(), array.complete);
  }
  checkMemoryLimit();
  if (batch.tuples.size() == 0) {
    return;
  }

  BinPass weightPass{axes_.makeBinMapping(batch.tuples), nullptr};
  const TermBounds weight = passRunner.computeTermBounds(batch.tuples, batch.tuples.weight);
  weightPass.terms.front().bits = weight.bits().value_or(BitRange{});
  const auto forEachStatistic = [&](const auto& visit) {
    for (const StatisticArray& array : batch.statistics) {
      for (const StatisticState& state : arrays_[array.name].statistics) {
        if (state.columns.empty() && state.component < array.components.size()) {
          visit(*state.statistic,
                StatisticInput{weightPass.binning, array.components[state.component], weight,
                               passRunner});
        }
      }
    }
  };
  if (isFirstScan_) {
    weights_.extendBitRange(weight.bits());
  }
  forEachStatistic(
      [](Statistic& statistic, const StatisticInput& input) { statistic.prepare(input); });
  checkMemoryLimit();

  std::optional<BinAccumulators> counts;
  forEachStatistic([&counts](Statistic& statistic, const StatisticInput& input) {
    statistic.accumulate(input, counts);
  });
  if (!isFirstScan_) {
    return;
  }
  BinAccumulators bins = counts ? std::move(*counts) : passRunner.bin(weightPass);
  for (const auto field : kCountFields) {
    tupleCounts_.*field += bins.tupleCounts.*field;
  }
  inputTupleCount_ += static_cast<std::int64_t>(batch.tuples.size());
  weights_.add(std::move(bins.sums.front()));
}

std::vector<HistogramAccumulator::StatisticState*>
HistogramAccumulator::findIncompleteStatistics() {
  std::vector<StatisticState*> incomplete;
  for (auto& [name, array] : arrays_) {
    for (StatisticState& state : array.statistics) {
      if (state.columns.empty()) {
        incomplete.push_back(&state);
      }
    }
  }
  return incomplete;
}

bool HistogramAccumulator::finishScan(Collectives& ranks) {
  if (!ranks.isSingleRank()) {
    declareRemoteArrays(ranks);
  }
  const std::vector<StatisticState*> incomplete = findIncompleteStatistics();
  weights_.allReduceBitRange(ranks);
  for (const StatisticState* state : incomplete) {
    state->statistic->synchronize(ranks);
  }
  checkMemoryLimit();

  if (std::exchange(isFirstScan_, false)) {
    sumCountersOverRanks(std::exchange(tupleCounts_, {}), std::exchange(inputTupleCount_, 0), ranks,
                         reduced_);
    reduced_.weights = weights_.collect(axes_.binCount(), ranks);
  }
  for (StatisticState* state : incomplete) {
    state->columns = state->statistic->finishScan(axes_.binCount(), ranks);
  }
  return findIncompleteStatistics().empty();
}

ReducedBins HistogramAccumulator::takeBins() {
  for (auto& [name, array] : arrays_) {
    auto& components = reduced_.statistics[name];
    components.resize(array.componentCount);
    for (StatisticState& state : array.statistics) {
      std::ranges::move(state.columns, std::back_inserter(components[state.component]));
      state.columns.clear();
    }
  }
  isFirstScan_ = true;
  return std::exchange(reduced_, {});
}

}  // namespace gpuhist
