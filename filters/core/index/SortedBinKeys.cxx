#include "core/index/SortedBinKeys.h"

#include <algorithm>
#include <utility>

#include "core/axis/Thresholds.h"
#include "core/index/SampleSort.h"

namespace gpuhist {

SortedBinKeys::SortedBinKeys(const BinMapping& binning, std::vector<std::uint32_t> chosenBins,
                             const TupleIndices& indices)
    : thresholds_(
          computeThresholds(*binning.edgeKeys.front(), binning.tuples.axes.front()->type())),
      chosenBins_(std::move(chosenBins)) {
  constexpr std::uint64_t kCacheMissesPerTask = 1024;
  const Column& column = *binning.tuples.axes.front();
  keys_ = visitType(column.type(), [&](auto zero) {
    using T = decltype(zero);
    const auto keyAt = [&](std::size_t i) -> OrderedKey {
      T scratch{};
      return encodeKey(*static_cast<const T*>(column.read(indices[i], 1, &scratch)));
    };
    return tabulate(indices.size(), keyAt, kCacheMissesPerTask);
  });
  sortKeys(keys_);
}

SortedBinKeys::SortedBinKeys(const BinMapping& binning, std::vector<std::uint32_t> chosenBins,
                             const ColumnIndex& index)
    : thresholds_(
          computeThresholds(*binning.edgeKeys.front(), binning.tuples.axes.front()->type())),
      chosenBins_(std::move(chosenBins)) {
  const BinAccumulators bins = index.bin({binning, nullptr});
  const PooledVector<std::int64_t>& counts = bins.sums.front().digits;
  std::int64_t position = bins.tupleCounts.underflow;
  auto chosen = chosenBins_.begin();
  for (std::uint32_t bin = 0; chosen != chosenBins_.end(); position += counts[bin++]) {
    if (bin == *chosen) {
      ++chosen;
      for (std::int64_t offset = 0; offset < counts[bin]; ++offset) {
        keys_.push_back(index.getKey(position + offset));
      }
    }
  }
}

std::optional<OrderedKey> SortedBinKeys::findBinLowerBound(OrderedKey key) const {
  const std::optional<std::uint32_t> bin = thresholds_.searchThresholds(key);
  if (!bin || !std::ranges::binary_search(chosenBins_, *bin)) {
    return std::nullopt;
  }
  return thresholds_.thresholds[*bin];
}

std::int64_t SortedBinKeys::countBetween(OrderedKey first, OrderedKey end) const {
  return std::ranges::lower_bound(keys_, end) - std::ranges::lower_bound(keys_, first);
}

}  // namespace gpuhist
