#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/axis/BinLocator.h"
#include "core/index/ColumnIndex.h"

namespace gpuhist {

/// The samples in selected bins of one axis, as sorted keys in the samples' type.
class SortedBinKeys {
public:
  /// `chosenBins` is sorted, and `indices` lists the tuples in those bins.
  SortedBinKeys(const BinMapping& binning, std::vector<std::uint32_t> chosenBins,
                const TupleIndices& indices);
  /// Copies the samples from the `index` of the tuples.
  SortedBinKeys(const BinMapping& binning, std::vector<std::uint32_t> chosenBins,
                const ColumnIndex& index);

  const PooledVector<OrderedKey>& keys() const { return keys_; }
  /// The minimum key of the bin that contains `key`; empty if that bin is not selected.
  std::optional<OrderedKey> findBinLowerBound(OrderedKey key) const;
  /// The number of keys in [first, end).
  std::int64_t countBetween(OrderedKey first, OrderedKey end) const;

private:
  BinLocator thresholds_;
  std::vector<std::uint32_t> chosenBins_;
  PooledVector<OrderedKey> keys_;
};

}  // namespace gpuhist
