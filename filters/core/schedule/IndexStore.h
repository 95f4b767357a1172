#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "core/backend/Pass.h"
#include "core/column/Cache.h"
#include "core/index/ColumnIndex.h"

namespace gpuhist {

/// Builds the sorted indexes of the CPU once they pay, and keeps them in the host cache.
class IndexStore {
public:
  using Factory =
      std::function<std::unique_ptr<ColumnIndex>(const TupleColumns&, BitRange weightBits)>;

  /// `getMemoryBudget` returns the bytes that `cache` may hold. It is called before each build.
  IndexStore(Cache& cache, Factory createIndex, std::function<std::uint64_t()> getMemoryBudget)
      : cache_(cache),
        createIndex_(std::move(createIndex)),
        getMemoryBudget_(std::move(getMemoryBudget)) {}

  /// Whether an index can answer `pass`, and faster than a scan.
  static bool isApplicable(const Pass& pass);

  /// Null unless the index of `tuples` is complete.
  std::shared_ptr<const ColumnIndex> find(const TupleColumns& tuples, BitRange weightBits);
  /// Records that a scan took `progress` times as long as building the index would. Returns whether
  /// the scans of `tuples` add up to that, or the index has been started.
  bool recordScan(const TupleColumns& tuples, double progress);
  /// Starts or continues the index as `ColumnIndex::build` does. Returns false if the memory budget
  /// has no room for it, or if another thread is building it.
  bool build(const TupleColumns& tuples, BitRange weightBits,
             const std::function<bool()>& shouldPause);

private:
  Cache& cache_;
  Factory createIndex_;
  std::function<std::uint64_t()> getMemoryBudget_;
};

}  // namespace gpuhist
