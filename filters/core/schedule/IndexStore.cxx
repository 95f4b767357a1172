#include "core/schedule/IndexStore.h"

#include <atomic>
#include <mutex>
#include <new>

#include "core/schedule/Tuning.h"

namespace gpuhist {
namespace {

struct IndexKey {
  struct Value {
    std::unique_ptr<ColumnIndex> index;
    std::mutex buildMutex{};
    std::atomic<bool> isComplete = false;
  };
  BitRange weightBits;
  bool operator==(const IndexKey&) const = default;
};

struct ScanCostKey {
  using Value = std::atomic<double>;
  bool operator==(const ScanCostKey&) const = default;
};

std::shared_ptr<std::atomic<double>> getScanCost(Cache& cache, const TupleColumns& tuples) {
  return cache.getOrCompute(getColumnIds(tuples), ScanCostKey{}, [] { return 0.0; });
}

}  // namespace

bool IndexStore::isApplicable(const Pass& pass) {
  const BinPass& arguments = pass.arguments;
  const TupleColumns& tuples = pass.getTuples();
  const SumTerm& term = arguments.terms.front();
  const bool sumsWeights = tuples.weight && !arguments.valueColumn && arguments.terms.size() == 1;
  const std::uint64_t minTuplesPerBin = sumsWeights
                                            ? kMinTuplesPerWeightedBinDigit * term.bits.digitCount()
                                            : kMinTuplesPerIndexedBin;
  return pass.operation == Pass::Operation::Bin && tuples.axes.size() == 1 &&
         (sumsWeights || arguments.isCountOnly()) &&
         tuples.size() >= minTuplesPerBin * arguments.binning.binCount();
}

std::shared_ptr<const ColumnIndex> IndexStore::find(const TupleColumns& tuples,
                                                    BitRange weightBits) {
  const auto entry = cache_.find(getColumnIds(tuples), IndexKey{weightBits});
  return entry && entry->isComplete ? std::shared_ptr<const ColumnIndex>(entry, entry->index.get())
                                    : nullptr;
}

bool IndexStore::recordScan(const TupleColumns& tuples, double progress) {
  return (*getScanCost(cache_, tuples) += progress) >= 1 ||
         !cache_.findAll<IndexKey>(getColumnIds(tuples), [](const IndexKey&) { return true; })
              .empty();
}

bool IndexStore::build(const TupleColumns& tuples, BitRange weightBits,
                       const std::function<bool()>& shouldPause) {
  const ColumnIds columns = getColumnIds(tuples);
  auto entry = cache_.find(columns, IndexKey{weightBits});
  if (!entry) {
    // An index that has no room, or is evicted later, must be paid for again.
    *getScanCost(cache_, tuples) = 0;
    std::unique_ptr<ColumnIndex> index = createIndex_(tuples, weightBits);
    const std::uint64_t byteCount = index->getByteCount();
    cache_.releaseExpired();
    const std::uint64_t budget = getMemoryBudget_();
    if (byteCount > budget) {
      return false;
    }
    cache_.shrinkTo(budget - byteCount);
    entry = cache_.getOrCompute(
        columns, IndexKey{weightBits}, [&] { return std::move(index); }, byteCount);
  }
  const std::unique_lock lock(entry->buildMutex, std::try_to_lock);
  try {
    if (lock && !entry->isComplete) {
      entry->isComplete = entry->index->build(tuples, shouldPause);
    }
  } catch (const std::bad_alloc&) {
    cache_.expire(columns.front());
    return false;
  }
  return lock.owns_lock();
}

}  // namespace gpuhist
