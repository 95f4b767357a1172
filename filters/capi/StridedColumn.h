#pragma once

#include <cstdint>
#include <span>

#include "core/column/Column.h"

namespace gpuhist {

/// A non-owning view of an array with any layout, in row-major order. `strides` are in bytes.
/// Throws `InvalidArgumentError` if `shape` is invalid, or `data` is null for a non-empty array.
ColumnPtr makeStridedColumn(ValueType type, const void* data, bool isByteSwapped,
                            std::span<const std::int64_t> shape,
                            std::span<const std::int64_t> strides);

}  // namespace gpuhist
