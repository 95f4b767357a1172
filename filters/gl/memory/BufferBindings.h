#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/IntegerMath.h"
#include "core/column/SampleSource.h"
#include "gl/Buffer.h"

namespace gpuhist::gl {

/// The storage buffer binding indices of the kernels. The axes start at index 0.
enum BindingIndex : unsigned {
  kWeightBinding = 3,
  kStateBinding = 4,
  kValueBinding = 5,
  kBucketsBinding = kValueBinding,   ///< Partitioned counting has no value column.
  kCountersBinding = kValueBinding,  ///< The find pass has no value column.
  kTablesBinding = 6,
  kOutputBinding = 7
};
constexpr unsigned kColumnBindingCount = 6;

using BoundColumns = std::array<ColumnPtr, kColumnBindingCount>;
using BoundTypes = std::array<std::optional<ValueType>, kColumnBindingCount>;
/// Set for the separable grid columns, which the kernels compute.
using BoundGridOperations =
    std::array<std::optional<SeparableGrid::Operation>, kColumnBindingCount>;

inline BoundColumns getBoundColumns(const TupleColumns& tuples,
                                    const ColumnPtr& valueColumn = nullptr) {
  BoundColumns columns;
  columns[kWeightBinding] = tuples.weight;
  columns[kStateBinding] = tuples.state;
  columns[kValueBinding] = valueColumn;
  std::ranges::copy(tuples.axes, columns.begin());
  return columns;
}

/// The buffer size needed for `count` values, since kernels read four tuples at a time.
constexpr std::uint64_t getPaddedByteCount(ValueType type, std::uint64_t count) {
  return roundUp(count, 4) * getValueSize(type);
}

class SeparableGridTables;

/// The tuple range of one dispatch, and its device buffers.
struct Chunk {
  std::uint64_t first = 0;
  std::uint32_t count = 0;
  std::vector<BufferRange> bindings = std::vector<BufferRange>(kOutputBinding + 1);
  std::array<const SeparableGridTables*, kColumnBindingCount> gridTables{};
};

}  // namespace gpuhist::gl
