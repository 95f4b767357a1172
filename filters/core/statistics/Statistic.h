#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/distributed/Collectives.h"
#include "core/execution/CachingPassRunner.h"
#include "core/statistics/Histogram.h"

namespace gpuhist {

/// One component of an array in a non-empty batch.
struct StatisticInput {
  const BinMapping& binning;
  const ColumnPtr& values;
  const TermBounds& weightBounds;
  CachingPassRunner& passRunner;
};

/// A per-bin statistic of one array component, computed in one or more scans of each group.
///
/// A scan calls `prepare` and `accumulate` for each batch of this rank that has the component, if
/// any, and then `synchronize` and `finishScan` on all ranks. The memory limit is checked after
/// `prepare` and after `synchronize`, so they update `getBytesPerBin` but allocate no bins.
class Statistic {
public:
  virtual ~Statistic() = default;

  virtual void prepare(const StatisticInput& /*input*/) {}
  /// If `counts` is empty, the statistic may set it to the result of a count-only pass over
  /// `input.binning`, which saves that pass.
  virtual void accumulate(const StatisticInput& input, std::optional<BinAccumulators>& counts) = 0;
  /// Collective.
  virtual void synchronize(Collectives& /*ranks*/) {}
  /// Collective. Returns the same columns on all ranks and resets the statistic for the next group,
  /// or returns no columns to request another scan.
  virtual std::vector<StatisticColumn> finishScan(std::size_t binCount, Collectives& ranks) = 0;

  /// The working memory, plus the result columns of `groupCount` groups.
  virtual std::size_t getBytesPerBin(std::size_t groupCount) const = 0;
};

using Statistics = std::vector<std::unique_ptr<Statistic>>;

/// Creates the statistics of one component, in column order. See `StatisticArray::complete`.
using StatisticFactory = std::function<Statistics(bool complete)>;

}  // namespace gpuhist
