#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/axis/ResolvedAxis.h"
#include "core/backend/Backend.h"

namespace gpuhist {

/// Integer counts, or doubles if the histogram is weighted or normalized.
using BinValues = std::variant<PooledVector<std::int64_t>, PooledVector<double>>;

/// The per-bin results of one statistic.
struct StatisticColumn {
  std::string name;  ///< Follows the array name in the table: "total" gives "Temp_total".
  PooledVector<double> values;
  double emptyValue = 0;  ///< The value of a bin without samples.
};

/// The statistics of an array: each column has `componentCount` values per bin.
struct ArrayStatistics {
  std::string name;
  std::size_t componentCount = 1;
  std::vector<StatisticColumn> columns;
};

/// The result of an update. The first axis varies fastest, and the group slowest.
struct Histogram {
  std::vector<ResolvedAxis> axes;
  BinValues values;
  BinValues accumulation;  ///< Empty unless requested.
  std::vector<ArrayStatistics> statistics;
  std::vector<TupleCounts> tupleCounts;  ///< One for each group, or one if pooled.
  /// For each element of `tupleCounts`, the tuples that were omitted as ghosts or shared points.
  std::vector<std::int64_t> duplicateCounts;
  std::vector<double> percentiles;
};

}  // namespace gpuhist
