#include "core/index/ValueCounts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/index/BinBounds.h"

namespace gpuhist {
namespace {

std::size_t getKeyCount(ValueType type) {
  return getValueSize(type) == 1 ? 1U << 8 : 1U << 16;
}

EdgeKeys makePerValueEdges(ValueType type) {
  PooledVector<OrderedKey> keys(getKeyCount(type));
  std::iota(keys.begin(), keys.end(), 0);
  keys.push_back(keys.back());
  return {type, std::move(keys), true};
}

}  // namespace

bool ValueCounts::isApplicable(const TupleColumns& tuples) {
  constexpr std::uint64_t kMinTuplesPerKey = 16;
  const ValueType type = tuples.axes.front()->type();
  return tuples.axes.size() == 1 && !tuples.weight && getValueSize(type) <= 2 &&
         tuples.size() >= kMinTuplesPerKey * getKeyCount(type);
}

const EdgeKeys& ValueCounts::getPerValueEdges(ValueType type) {
  return visitType(type, [type](auto /*zero*/) -> const EdgeKeys& {
    static const EdgeKeys edgeKeys = makePerValueEdges(type);  // One instance per value type.
    return edgeKeys;
  });
}

ValueCounts::ValueCounts(ValueType type, const BinAccumulators& bins)
    : type_(type), tupleCounts_(bins.tupleCounts), prefixSums_(getKeyCount(type) + 1) {
  const PooledVector<std::int64_t>& counts = bins.sums.front().digits;
  std::partial_sum(counts.begin(), counts.end(), prefixSums_.begin() + 1);
}

ColumnSummary ValueCounts::summary() const {
  // Returns the key at zero-based index `count` in sorted order.
  const auto getKeyAtIndex = [this](std::int64_t count) -> OrderedKey {
    return std::ranges::upper_bound(prefixSums_, count) - prefixSums_.begin() - 1;
  };
  ColumnSummary summary;
  const std::int64_t total = prefixSums_.back();
  if (total > 0) {
    summary.minimum = getKeyAtIndex(0);
    summary.maximum = getKeyAtIndex(total - 1);
  }
  const std::int64_t nonPositiveCount =
      prefixSums_[(isSigned(type_) ? getKeyCount(type_) / 2 : 0) + 1];
  if (nonPositiveCount < total) {
    summary.minPositive = getKeyAtIndex(nonPositiveCount);
  }
  return summary;
}

BinAccumulators ValueCounts::bin(const BinMapping& binning) const {
  const auto countBelow = [this](std::span<const OrderedKey> keys, std::int64_t* counts) {
    std::ranges::transform(keys, counts, [this](OrderedKey key) { return prefixSums_[key]; });
    return true;
  };
  return countBins(findBinBounds(binning, prefixSums_.back(), countBelow), tupleCounts_);
}

}  // namespace gpuhist
