#include "core/quantile/SampleGatherer.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "core/index/SampleSort.h"

namespace gpuhist {

void SampleGatherer::add(const BinMapping& binning, const std::vector<std::uint32_t>& selectedBins,
                         std::size_t maxKeyCount, CachingPassRunner& passRunner) {
  const ValueType type = binning.tuples.axes.front()->type();
  const std::shared_ptr<const SortedBinKeys> gathered =
      passRunner.gatherKeys(binning, selectedBins, maxKeyCount);
  const PooledVector<OrderedKey>& newKeys = gathered->keys();
  if (type == binning.edgeKeys.front()->type) {
    keys_.insert(keys_.end(), newKeys.begin(), newKeys.end());
  } else {
    std::ranges::transform(newKeys, std::back_inserter(keys_), [type](OrderedKey key) {
      return encodeKey(decodeNearestDouble(type, key));
    });
  }
}

PooledVector<OrderedKey> SampleGatherer::collect(Collectives& ranks) {
  PooledVector<OrderedKey> keys = std::exchange(keys_, {});
  if (!ranks.isSingleRank()) {
    const std::vector<OrderedKey> gathered = ranks.gather(std::vector(keys.begin(), keys.end()));
    keys.assign(gathered.begin(), gathered.end());
  }
  if (!std::ranges::is_sorted(keys)) {
    sortKeys(keys);
  }
  return keys;
}

}  // namespace gpuhist
