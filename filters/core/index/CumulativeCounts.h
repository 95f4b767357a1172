#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/index/SortedBinKeys.h"

namespace gpuhist {

/// The counts of a single-axis pass, stored as the number of values below each edge. Keys are in
/// the value type. NaNs are excluded.
class CumulativeCounts {
public:
  /// `bins` is the result of a pass without clamping.
  CumulativeCounts(const EdgeKeys& edgeKeys, ValueType type, BinAccumulators bins);

  const TupleCounts& tupleCounts() const { return tupleCounts_; }
  /// Reconstructs the result of the pass.
  BinAccumulators bins() const;
  /// Returns `std::nullopt` unless `key` is the lower bound of a bin or lies in an empty interval.
  std::optional<std::int64_t> countBelow(OrderedKey key) const;

private:
  BinLocator thresholds_;
  TupleCounts tupleCounts_;
  PooledVector<std::int64_t> prefixSums_;  ///< Inclusive prefix sums of the bin counts.
};

/// Derives the counts of a one-axis `binning` from earlier passes over its tuples. Empty if they
/// are insufficient. They are sufficient for edges that a quantile selection has just computed.
std::optional<BinAccumulators> deriveCounts(
    const BinMapping& binning, const std::vector<std::shared_ptr<const CumulativeCounts>>& counted,
    const std::vector<std::shared_ptr<const SortedBinKeys>>& gathered);

}  // namespace gpuhist
