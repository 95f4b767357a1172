#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/ValueType.h"

namespace gpuhist {

/// Doubles on a 3D grid, i varying fastest, computed from one table per direction.
struct SeparableGrid {
  enum class Operation {
    Product,   ///< (x[i] * y[j]) * z[k]
    RootOfSum  ///< sqrt((x[i] + y[j]) + z[k])
  };
  Operation rule = Operation::Product;
  std::array<std::vector<double>, 3> tables;
};

/// One value per tuple. A column is immutable: modified data gets a new column, so cached results
/// (its range, a device buffer) remain valid for the column's lifetime.
class Column {
public:
  Column(ValueType type, std::uint64_t size) : type_(type), size_(size) {}
  virtual ~Column() = default;
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;

  ValueType type() const { return type_; }
  std::uint64_t size() const { return size_; }

  /// Returns the values [first, first + count), either in the column's own storage or written to
  /// `scratch`, which has capacity for `count` values. Thread-safe.
  virtual const void* read(std::uint64_t first, std::size_t count, void* scratch) const = 0;

  /// Non-null if a GPU can compute the values, which avoids uploading them.
  virtual const SeparableGrid* separableGrid() const { return nullptr; }

  /// As `read`, but always writes to `out`.
  void copy(std::uint64_t first, std::size_t count, void* out) const;
  /// As `copy`, with each value rounded to double.
  void copyAsDoubles(std::uint64_t first, std::size_t count, double* out) const;

private:
  ValueType type_;
  std::uint64_t size_;
};

using ColumnPtr = std::shared_ptr<const Column>;

/// A non-owning view of every `stride`th value. `data` must stay valid while the column is read.
ColumnPtr makeMemoryColumn(ValueType type, const void* data, std::uint64_t size,
                           std::size_t stride = 1);

/// `fill(first, count, out)` writes the values on demand, and must be thread-safe.
ColumnPtr makeGeneratedColumn(ValueType type, std::uint64_t size,
                              std::function<void(std::uint64_t, std::size_t, void*)> fill);

/// A column that owns its values.
template <class T>
ColumnPtr makeOwningColumn(std::vector<T> values) {
  struct OwnedStorage {
    std::vector<T> values;
    ColumnPtr view;
  };
  const auto storage = std::make_shared<OwnedStorage>(OwnedStorage{std::move(values), nullptr});
  storage->view =
      makeMemoryColumn(getValueType<T>(), storage->values.data(), storage->values.size());
  return {storage, storage->view.get()};
}

/// Converts each value to double, then applies `map`.
template <class Map>
ColumnPtr makeMappedColumn(ColumnPtr values, Map map) {
  const std::uint64_t size = values->size();
  return makeGeneratedColumn(
      ValueType::Float64, size,
      [values = std::move(values), map](std::uint64_t first, std::size_t count, void* out) {
        auto* doubles = static_cast<double*>(out);
        values->copyAsDoubles(first, count, doubles);
        std::transform(doubles, doubles + count, doubles, map);
      });
}

ColumnPtr makeSeparableGridColumn(SeparableGrid separableGrid);

/// A new column with the first `size` values of `column`.
ColumnPtr makePrefixColumn(ColumnPtr column, std::uint64_t size);

/// Like `makePrefixColumn`, but it does not refer to `column` or its data.
ColumnPtr copyColumnPrefix(const Column& column, std::uint64_t size);

/// Concatenates one or more columns of the same type. A single column is returned unchanged.
ColumnPtr concatenateColumns(std::vector<ColumnPtr> columns);

/// sqrt(x0 * x0 + x1 * x1 + ...) in double, left to right, without fused multiply-add.
ColumnPtr makeMagnitudeColumn(std::vector<ColumnPtr> components);

/// The elementwise products, rounded to double.
ColumnPtr makeProductColumn(ColumnPtr left, ColumnPtr right);

}  // namespace gpuhist
