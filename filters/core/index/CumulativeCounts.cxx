#include "core/index/CumulativeCounts.h"

#include <algorithm>
#include <numeric>

#include "core/axis/Thresholds.h"
#include "core/index/BinBounds.h"

namespace gpuhist {

CumulativeCounts::CumulativeCounts(const EdgeKeys& edgeKeys, ValueType type, BinAccumulators bins)
    : thresholds_(computeThresholds(edgeKeys, type)),
      tupleCounts_(bins.tupleCounts),
      prefixSums_(std::move(bins.sums.front().digits)) {
  std::partial_sum(prefixSums_.begin(), prefixSums_.end(), prefixSums_.begin());
}

BinAccumulators CumulativeCounts::bins() const {
  PooledVector<std::int64_t> counts(prefixSums_.size());
  std::adjacent_difference(prefixSums_.begin(), prefixSums_.end(), counts.begin());
  return BinAccumulators::fromCounts(tupleCounts_, std::move(counts));
}

std::optional<std::int64_t> CumulativeCounts::countBelow(OrderedKey key) const {
  const auto makeCountIf = [this](bool isKnown, std::int64_t binned) {
    return isKnown ? std::optional(tupleCounts_.underflow + binned) : std::nullopt;
  };
  if (const std::optional<std::uint32_t> bin = thresholds_.searchThresholds(key)) {
    const std::int64_t before = *bin == 0 ? 0 : prefixSums_[*bin - 1];
    return makeCountIf(key == thresholds_.thresholds[*bin] || before == prefixSums_[*bin], before);
  }
  if (thresholds_.lowKey > thresholds_.highKey) {
    return std::nullopt;
  }
  return key < thresholds_.lowKey
             ? makeCountIf(tupleCounts_.underflow == 0, 0)
             : makeCountIf(tupleCounts_.overflow == 0 || key - 1 == thresholds_.highKey,
                           tupleCounts_.binned);
}

std::optional<BinAccumulators> deriveCounts(
    const BinMapping& binning, const std::vector<std::shared_ptr<const CumulativeCounts>>& counted,
    const std::vector<std::shared_ptr<const SortedBinKeys>>& gathered) {
  if (counted.empty()) {
    return std::nullopt;
  }
  const auto lookUpCount = [&counted](OrderedKey key) {
    std::optional<std::int64_t> count;
    for (auto entry = counted.begin(); !count && entry != counted.end(); ++entry) {
      count = (*entry)->countBelow(key);
    }
    return count;
  };
  const auto countBelow = [&](OrderedKey key) -> std::optional<std::int64_t> {
    for (const auto& keys : gathered) {
      const std::optional<OrderedKey> first = keys->findBinLowerBound(key);
      if (const std::optional<std::int64_t> before = first ? lookUpCount(*first) : std::nullopt) {
        return *before + keys->countBetween(*first, key);
      }
    }
    return lookUpCount(key);
  };
  const TupleCounts& tupleCounts = counted.front()->tupleCounts();
  const BinBounds bounds =
      findBinBounds(binning, countSamples(tupleCounts), [&](auto keys, std::int64_t* counts) {
        return std::ranges::all_of(
            keys, [&](OrderedKey key) { return (*counts++ = countBelow(key).value_or(-1)) >= 0; });
      });
  return bounds.empty() ? std::nullopt : std::optional(countBins(bounds, tupleCounts));
}

}  // namespace gpuhist
