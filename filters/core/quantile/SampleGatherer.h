#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/distributed/Collectives.h"
#include "core/execution/CachingPassRunner.h"

namespace gpuhist {

/// Gathers and sorts the samples in selected bins of one axis, over batches, time steps and ranks.
class SampleGatherer {
public:
  /// The samples must have the type of the edges, unless that type is Float64. The parameters are
  /// those of `CachingPassRunner::gatherKeys`.
  void add(const BinMapping& binning, const std::vector<std::uint32_t>& selectedBins,
           std::size_t maxKeyCount, CachingPassRunner& passRunner);
  /// Returns the sorted keys, in the type of the edges, and resets this object.
  PooledVector<OrderedKey> collect(Collectives& ranks);

private:
  PooledVector<OrderedKey> keys_;
};

}  // namespace gpuhist
