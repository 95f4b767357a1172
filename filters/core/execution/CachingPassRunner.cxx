#include "core/execution/CachingPassRunner.h"

#include <algorithm>
#include <cstddef>

#include "core/execution/DerivedColumns.h"
#include "core/index/CumulativeCounts.h"

namespace gpuhist {
namespace {

/// The maximum number of digits in a cached pass result.
constexpr std::size_t kMaxCachedDigitCount = 1U << 15;

struct SummaryKey {
  using Value = const ColumnSummary;
  std::uint64_t deviceId;
  bool findLowestBit;
  bool operator==(const SummaryKey&) const = default;
};

struct BinPassKey {
  using Value = const BinAccumulators;
  std::uint64_t deviceId;
  bool clampOutliers;
  bool findMinMax;
  std::vector<SumTerm> terms;
  std::vector<EdgeKeys> edgeKeys{};
  bool operator==(const BinPassKey&) const = default;
};

struct CumulativeCountsKey {
  using Value = const CumulativeCounts;
  std::uint64_t deviceId;
  EdgeKeys edgeKeys;
  bool operator==(const CumulativeCountsKey&) const = default;
};

struct GatheredKeysKey {
  using Value = const SortedBinKeys;
  std::uint64_t deviceId;
  EdgeKeys edgeKeys;
  std::vector<std::uint32_t> selectedBins;
  bool operator==(const GatheredKeysKey&) const = default;
};

struct ValueCountsKey {
  using Value = const ValueCounts;
  std::uint64_t deviceId;
  bool operator==(const ValueCountsKey&) const = default;
};

/// `valueColumn` is first, so that the results for many value columns do not evict each other.
ColumnIds getColumnIds(const TupleColumns& tuples, const ColumnPtr& valueColumn) {
  ColumnIds ids = getColumnIds(tuples);
  ids.insert(valueColumn ? ids.begin() : ids.end(), valueColumn);
  return ids;
}

bool isSingleAxisCount(const BinPass& pass) {
  return pass.isCountOnly() && pass.binning.edgeKeys.size() == 1;
}

}  // namespace

ColumnSummary CachingPassRunner::summarize(const TupleColumns& tuples, const ColumnPtr& valueColumn,
                                           bool findLowestBit) {
  if (tuples.axes.size() > kMaxBackendAxisCount) {
    const auto column = std::ranges::find(tuples.axes, valueColumn);
    const std::size_t axis = column == tuples.axes.end() ? 0 : column - tuples.axes.begin();
    return summarize(isolateAxis(tuples, axis, true, cache_), valueColumn, findLowestBit);
  }
  if (!findLowestBit && valueColumn == tuples.axes.front() && ValueCounts::isApplicable(tuples)) {
    return countValues(tuples)->summary();
  }
  return *cache_.getOrCompute(
      getColumnIds(tuples, valueColumn), SummaryKey{backend_.getDeviceId(), findLowestBit},
      [&] { return backend_.summarize({tuples, valueColumn, findLowestBit}, progress_); });
}

// The bounds include tuples that are NaN in other columns, which avoids reading those columns.
TermBounds CachingPassRunner::computeTermBounds(const TupleColumns& tuples,
                                                const ColumnPtr& column) {
  if (!column) {
    return {};
  }
  return {summarize({{column}, nullptr, tuples.state}, column, true), column->type()};
}

BinAccumulators CachingPassRunner::bin(const BinPass& pass) {
  const BinMapping& binning = pass.binning;
  if (pass.isCountOnly() && ValueCounts::isApplicable(binning.tuples)) {
    return countValues(binning.tuples)->bin(binning);
  }
  // One edge lookup costs as much as binning this many tuples.
  constexpr std::uint64_t kMinTuplesPerBin = 64;
  if (isSingleAxisCount(pass) && binning.binCount() <= kMaxCachedDigitCount &&
      binning.tuples.size() >= kMinTuplesPerBin * binning.binCount()) {
    const ColumnIds columns = getColumnIds(binning.tuples);
    const auto isOnThisDevice = [id = backend_.getDeviceId()](const auto& key) {
      return key.deviceId == id;
    };
    if (std::optional<BinAccumulators> bins =
            deriveCounts(binning, cache_.findAll<CumulativeCountsKey>(columns, isOnThisDevice),
                         cache_.findAll<GatheredKeysKey>(columns, isOnThisDevice))) {
      return std::move(*bins);
    }
  }
  return backend_.bin(pass, progress_);
}

BinAccumulators CachingPassRunner::runCachedBinPass(const BinPass& pass) {
  const BinMapping& binning = pass.binning;
  std::size_t digitCount = 0;
  for (const SumTerm& term : pass.terms) {
    digitCount += term.bits.digitCount() * binning.binCount();
  }
  if (digitCount > kMaxCachedDigitCount) {
    return bin(pass);
  }
  const std::uint64_t byteCount =
      digitCount * sizeof(std::int64_t) + binning.binCount() * 2 * sizeof(OrderedKey);
  if (isSingleAxisCount(pass) && !binning.clampOutliers) {
    const EdgeKeys& edgeKeys = *binning.edgeKeys.front();
    const auto count = [&] {
      return CumulativeCounts(edgeKeys, binning.tuples.axes.front()->type(), bin(pass));
    };
    return cache_
        .getOrCompute(getColumnIds(binning.tuples),
                      CumulativeCountsKey{backend_.getDeviceId(), edgeKeys}, count, byteCount)
        ->bins();
  }
  BinPassKey key{backend_.getDeviceId(), binning.clampOutliers, pass.findMinMax, pass.terms};
  for (const EdgeKeys* edgeKeys : binning.edgeKeys) {
    key.edgeKeys.push_back(*edgeKeys);
  }
  return *cache_.getOrCompute(
      getColumnIds(binning.tuples, pass.valueColumn), std::move(key), [&] { return bin(pass); },
      byteCount);
}

TupleIndices CachingPassRunner::find(const BinMapping& binning,
                                     const std::vector<std::uint32_t>& selectedBins) {
  return backend_.find(binning, selectedBins, progress_);
}

std::shared_ptr<const SortedBinKeys> CachingPassRunner::gatherKeys(
    const BinMapping& binning, const std::vector<std::uint32_t>& selectedBins,
    std::size_t maxKeyCount) {
  const auto compute = [&] {
    const std::shared_ptr<const ColumnIndex> index = findIndex(binning.tuples, false);
    return index ? SortedBinKeys(binning, selectedBins, *index)
                 : SortedBinKeys(binning, selectedBins, find(binning, selectedBins));
  };
  if (maxKeyCount > kMaxCachedKeyCount || binning.binCount() > kMaxCachedDigitCount) {
    return std::make_shared<const SortedBinKeys>(compute());
  }
  return cache_.getOrCompute(
      getColumnIds(binning.tuples),
      GatheredKeysKey{backend_.getDeviceId(), *binning.edgeKeys.front(), selectedBins}, compute,
      (maxKeyCount + 2 * std::size_t{binning.binCount()}) * sizeof(OrderedKey));
}

std::shared_ptr<const ValueCounts> CachingPassRunner::countValues(const TupleColumns& tuples) {
  const EdgeKeys& edgeKeys = ValueCounts::getPerValueEdges(tuples.axes.front()->type());
  const auto count = [&] {
    return ValueCounts(edgeKeys.type,
                       backend_.bin(BinPass::makeCountPass(tuples, edgeKeys), progress_));
  };
  return cache_.getOrCompute(getColumnIds(tuples), ValueCountsKey{backend_.getDeviceId()}, count,
                             edgeKeys.binCount() * sizeof(std::int64_t));
}

}  // namespace gpuhist
