#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/column/Column.h"

namespace gpuhist {

/// The values of a state column.
enum class TupleState : std::uint8_t {
  Counted = 0,
  Skipped = 1,   ///< Hidden, covered or masked.
  Duplicate = 2  ///< Counted elsewhere, so excluded from all tuple counts.
};

/// The columns that determine the bin or category of each tuple. All have the same size.
struct TupleColumns {
  std::vector<ColumnPtr> axes;  ///< One to three.
  ColumnPtr weight;             ///< Null if unweighted. Never a 64-bit integer: round it first.
  ColumnPtr state;              ///< `TupleState`s as UInt8; null if every tuple is counted.

  std::uint64_t size() const { return axes.front()->size(); }
};

/// An array for which per-bin statistics are computed.
struct StatisticArray {
  std::string name;
  std::vector<ColumnPtr> components;  ///< Never 64-bit integers: round them first.
  bool complete = true;               ///< If false, only the total and average are computed.
};

/// The concatenated columns of blocks that have the same column types.
struct ColumnBatch {
  TupleColumns tuples;
  std::vector<StatisticArray> statistics;
};

/// Provides the data of this rank, one time step at a time.
class SampleSource {
public:
  virtual ~SampleSource() = default;
  /// At least one, and the same on every rank.
  virtual std::size_t stepCount() const = 0;
  /// Whether a GPU holds time steps, so that a pass over them does not read their values again.
  virtual bool hasResidentSteps() const { return false; }
  /// All ranks load the same steps in the same order. The batches are valid until the next call.
  virtual std::vector<ColumnBatch> load(std::size_t step) = 0;
};

}  // namespace gpuhist
