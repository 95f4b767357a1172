#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/axis/HistogramOptions.h"
#include "core/distributed/DistributedSums.h"
#include "core/execution/LoweredAxes.h"
#include "core/statistics/Statistic.h"

namespace gpuhist {

/// The bins of one group, reduced over all ranks.
struct ReducedBins {
  TupleCounts tupleCounts;
  std::int64_t duplicateCount = 0;
  ExactSums weights;
  /// By array name, the columns of each component.
  std::map<std::string, std::vector<std::vector<StatisticColumn>>> statistics;
};

/// Runs the final passes, which accumulate the batches of one group at a time into bins.
class HistogramAccumulator {
public:
  /// The results of `groupCount` groups count toward `kMaxBinBytes`.
  HistogramAccumulator(const HistogramOptions& options, const LoweredAxes& axes,
                       const StatisticFactory& makeStatistics, std::size_t groupCount);

  void add(const ColumnBatch& batch, CachingPassRunner& passRunner);
  /// Collective. Returns false if a statistic requests another scan of the group.
  bool finishScan(Collectives& ranks);
  /// Returns the completed group and starts the next. The statistic arrays stay declared.
  ReducedBins takeBins();

private:
  struct StatisticState {
    std::unique_ptr<Statistic> statistic;
    std::size_t component = 0;
    std::vector<StatisticColumn> columns;  ///< Empty until the statistic is complete.
  };
  struct ArrayState {
    bool complete = true;
    std::size_t componentCount = 0;
    std::vector<StatisticState> statistics;
  };

  void declareComponents(const std::string& name, std::size_t count, bool complete);
  void declareRemoteArrays(Collectives& ranks);
  std::vector<StatisticState*> findIncompleteStatistics();
  void checkMemoryLimit() const;

  const HistogramOptions& options_;
  const LoweredAxes& axes_;
  const StatisticFactory& makeStatistics_;
  std::size_t groupCount_;
  bool isFirstScan_ = true;  ///< Only the first scan of a group adds tuple counts and weights.
  TupleCounts tupleCounts_;
  std::int64_t inputTupleCount_ = 0;  ///< Includes duplicates, which `tupleCounts_` excludes.
  DistributedSums weights_;
  std::map<std::string, ArrayState> arrays_;
  ReducedBins reduced_;
};

}  // namespace gpuhist
