#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/backend/TermBounds.h"
#include "core/execution/ExecutionContext.h"
#include "core/index/SortedBinKeys.h"
#include "core/index/ValueCounts.h"

namespace gpuhist {

/// The maximum number of axis columns in a pass of a back end.
constexpr std::size_t kMaxBackendAxisCount = 3;

/// Runs the passes of a backend, unless the cache already contains the result.
class CachingPassRunner {
public:
  static constexpr std::size_t kMaxCachedKeyCount = 1U << 18;

  CachingPassRunner(const ExecutionContext& context, ProgressCallback progress)
      : source_(context.source),
        backend_(context.backend),
        cache_(context.cache),
        progress_(std::move(progress)) {}

  const SampleSource& source() const { return source_; }
  Cache& cache() const { return cache_; }

  /// `tuples` may have any number of axes.
  ColumnSummary summarize(const TupleColumns& tuples, const ColumnPtr& valueColumn,
                          bool findLowestBit = false);
  /// `column` is a weight or value column. A null `column` is treated as all ones.
  TermBounds computeTermBounds(const TupleColumns& tuples, const ColumnPtr& column);
  BinAccumulators bin(const BinPass& pass);
  /// Like `CachingPassRunner::bin`, but caches the result. For passes that the next update is
  /// likely to repeat.
  BinAccumulators runCachedBinPass(const BinPass& pass);
  TupleIndices find(const BinMapping& binning, const std::vector<std::uint32_t>& selectedBins);
  /// Returns the keys of one axis in `selectedBins`, which must be sorted. The result is cached if
  /// `maxKeyCount` is at most `kMaxCachedKeyCount`.
  std::shared_ptr<const SortedBinKeys> gatherKeys(const BinMapping& binning,
                                                  const std::vector<std::uint32_t>& selectedBins,
                                                  std::size_t maxKeyCount);

  /// See `Backend::findIndex`.
  std::shared_ptr<const ColumnIndex> findIndex(const TupleColumns& tuples, bool isRequired) {
    return backend_.findIndex(tuples, isRequired, progress_);
  }

private:
  std::shared_ptr<const ValueCounts> countValues(const TupleColumns& tuples);

  const SampleSource& source_;
  Backend& backend_;
  Cache& cache_;
  ProgressCallback progress_;
};

}  // namespace gpuhist
