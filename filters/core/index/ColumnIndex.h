#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/backend/Backend.h"

namespace gpuhist {

/// The samples of one axis in sorted order, with their weights. It answers a pass in a time that
/// is logarithmic in the number of tuples. It excludes duplicate, skipped and NaN tuples, and does
/// not distinguish -0 from +0.
class ColumnIndex {
public:
  virtual ~ColumnIndex() = default;

  /// The memory that the index occupies once its construction has started.
  virtual std::uint64_t getByteCount() const = 0;
  /// Continues the construction until it ends or `shouldPause`, which is thread-safe, returns
  /// true. Every call passes the same `tuples`, which are not read between calls. Returns whether
  /// the index is complete, which the functions below require.
  virtual bool build(const TupleColumns& tuples, const std::function<bool()>& shouldPause) = 0;

  /// `pass` has the tuples of the index, no value column and one term.
  virtual BinAccumulators bin(const BinPass& pass) const = 0;
  /// Writes the number of samples below each of the sorted `keys` to `counts`.
  virtual void countBelow(std::span<const OrderedKey> keys, std::int64_t* counts) const = 0;
  /// The key of the sample at the zero-based `position` in sorted order.
  virtual OrderedKey getKey(std::int64_t position) const = 0;
};

}  // namespace gpuhist
