#pragma once

#include <memory>
#include <vector>

#include "core/column/SampleSource.h"

namespace gpuhist {

/// The identity of a column, under which all results and device buffers are cached. It does not
/// extend the column's lifetime, and never equals the identity of another column.
class ColumnId {
public:
  /// `column` may be null.
  ColumnId(const ColumnPtr& column) : address_(column.get()), owner_(column) {}

  /// For hashing only: the address is reused after the column is destroyed.
  const Column* getAddress() const { return address_; }
  bool isExpired() const { return address_ != nullptr && owner_.expired(); }

  bool operator==(const ColumnId& other) const {
    return address_ == other.address_ && !owner_.owner_before(other.owner_) &&
           !other.owner_.owner_before(owner_);
  }

private:
  const Column* address_;
  std::weak_ptr<const Column> owner_;
};

using ColumnIds = std::vector<ColumnId>;

/// The axes, followed by the weight and the state.
inline ColumnIds getColumnIds(const TupleColumns& tuples) {
  ColumnIds ids(tuples.axes.begin(), tuples.axes.end());
  ids.insert(ids.end(), {tuples.weight, tuples.state});
  return ids;
}

}  // namespace gpuhist
