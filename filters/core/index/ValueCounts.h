#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/Backend.h"

namespace gpuhist {

/// The count of each distinct value of an 8- or 16-bit column. Any unweighted histogram of the
/// column can be derived from it without another pass.
class ValueCounts {
public:
  /// Whether `tuples` can be counted by value and are numerous enough to amortize the cost.
  static bool isApplicable(const TupleColumns& tuples);
  /// Returns edges with one bin per value of `type`.
  static const EdgeKeys& getPerValueEdges(ValueType type);

  /// `bins` is the result of a pass with the edges from `getPerValueEdges`.
  ValueCounts(ValueType type, const BinAccumulators& bins);

  /// The summary does not include the lowest bit.
  ColumnSummary summary() const;
  BinAccumulators bin(const BinMapping& binning) const;

private:
  ValueType type_;
  TupleCounts tupleCounts_;
  /// Exclusive prefix sums of the counts by key, followed by the total.
  std::vector<std::int64_t> prefixSums_;
};

}  // namespace gpuhist
