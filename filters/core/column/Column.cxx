#include "core/column/Column.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/column/Tiles.h"

namespace gpuhist {
namespace {

class MemoryColumn final : public Column {
public:
  MemoryColumn(ValueType type, const void* data, std::uint64_t size, std::size_t stride)
      : Column(type, size), data_(data), stride_(stride) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    return visitType(type(), [&](auto zero) -> const void* {
      using T = decltype(zero);
      const std::size_t stride = stride_;
      const T* values = static_cast<const T*>(data_) + first * stride;
      if (stride == 1) {
        return values;
      }
      for (std::size_t i = 0; i < count; ++i) {
        static_cast<T*>(scratch)[i] = values[i * stride];
      }
      return scratch;
    });
  }

  const void* data() const { return data_; }
  std::size_t stride() const { return stride_; }

private:
  const void* data_;
  std::size_t stride_;
};

class GeneratedColumn final : public Column {
public:
  using Fill = std::function<void(std::uint64_t, std::size_t, void*)>;

  GeneratedColumn(ValueType type, std::uint64_t size, Fill fill)
      : Column(type, size), fill_(std::move(fill)) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    fill_(first, count, scratch);
    return scratch;
  }

private:
  Fill fill_;
};

class SeparableGridColumn final : public Column {
public:
  explicit SeparableGridColumn(SeparableGrid separableGrid)
      : Column(ValueType::Float64, separableGrid.tables[0].size() * separableGrid.tables[1].size() *
                                       separableGrid.tables[2].size()),
        separableGrid_(std::move(separableGrid)) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    const auto& [xs, ys, zs] = separableGrid_.tables;
    auto* out = static_cast<double*>(scratch);
    for (std::size_t offset = 0; offset < count;) {
      const std::uint64_t row = (first + offset) / xs.size();
      const std::size_t start = (first + offset) % xs.size();
      const std::size_t length = std::min(count - offset, xs.size() - start);
      const double y = ys[row % ys.size()];
      const double z = zs[row / ys.size()];
      const double* x = xs.data() + start;
      if (separableGrid_.rule == SeparableGrid::Operation::Product) {
        std::transform(x, x + length, out + offset, [=](double xValue) { return xValue * y * z; });
      } else {
        std::transform(x, x + length, out + offset,
                       [=](double xValue) { return std::sqrt(xValue + y + z); });
      }
      offset += length;
    }
    return scratch;
  }

  const SeparableGrid* separableGrid() const override { return &separableGrid_; }

private:
  SeparableGrid separableGrid_;
};

class PrefixColumn final : public Column {
public:
  PrefixColumn(ColumnPtr column, std::uint64_t size)
      : Column(column->type(), size), column_(std::move(column)) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    return column_->read(first, count, scratch);
  }
  const SeparableGrid* separableGrid() const override { return column_->separableGrid(); }

private:
  ColumnPtr column_;
};

class ConcatenatedColumn final : public Column {
public:
  ConcatenatedColumn(std::vector<ColumnPtr> columns, std::vector<std::uint64_t> starts)
      : Column(columns.front()->type(), starts.back()),
        columns_(std::move(columns)),
        starts_(std::move(starts)) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    std::size_t columnIndex =
        std::upper_bound(starts_.begin(), starts_.end() - 1, first) - starts_.begin() - 1;
    if (first + count <= starts_[columnIndex + 1]) {
      return columns_[columnIndex]->read(first - starts_[columnIndex], count, scratch);
    }
    for (std::size_t offset = 0; offset < count; ++columnIndex) {
      const std::size_t length =
          std::min<std::uint64_t>(count - offset, starts_[columnIndex + 1] - (first + offset));
      columns_[columnIndex]->copy(first + offset - starts_[columnIndex], length,
                                  static_cast<std::byte*>(scratch) + offset * getValueSize(type()));
      offset += length;
    }
    return scratch;
  }

private:
  std::vector<ColumnPtr> columns_;
  std::vector<std::uint64_t> starts_;
};

/// A Float64 column whose values are written by `fillTile(tile, out)`.
template <class FillTile>
ColumnPtr makeTiledColumn(std::uint64_t size, FillTile fillTile) {
  return makeGeneratedColumn(
      ValueType::Float64, size,
      [fillTile = std::move(fillTile)](std::uint64_t first, std::size_t count, void* out) {
        forEachTile(first, first + count, [&](Tile tile) {
          fillTile(tile, static_cast<double*>(out) + (tile.first - first));
        });
      });
}

/// Fast path for the magnitude of three memory columns with the same type and stride: one loop
/// reads all three, to saturate memory bandwidth. Returns null for other inputs.
ColumnPtr makeVector3MagnitudeColumn(const std::vector<ColumnPtr>& components) {
  std::array<const MemoryColumn*, 3> xyz{};
  if (components.size() != xyz.size()) {
    return nullptr;
  }
  for (std::size_t i = 0; i < xyz.size(); ++i) {
    xyz[i] = dynamic_cast<const MemoryColumn*>(components[i].get());
    if (xyz[i] == nullptr || xyz[i]->type() != xyz[0]->type() ||
        xyz[i]->stride() != xyz[0]->stride()) {
      return nullptr;
    }
  }
  return visitType(xyz[0]->type(), [&](auto zero) {
    using T = decltype(zero);
    return makeGeneratedColumn(
        ValueType::Float64, xyz[0]->size(),
        [xs = static_cast<const T*>(xyz[0]->data()), ys = static_cast<const T*>(xyz[1]->data()),
         zs = static_cast<const T*>(xyz[2]->data()),
         stride = xyz[0]->stride()](std::uint64_t first, std::size_t count, void* out) {
          for (std::size_t i = 0, offset = first * stride; i < count; ++i, offset += stride) {
            const auto x = static_cast<double>(xs[offset]);
            const auto y = static_cast<double>(ys[offset]);
            const auto z = static_cast<double>(zs[offset]);
            static_cast<double*>(out)[i] = std::sqrt(x * x + y * y + z * z);
          }
        });
  });
}

}  // namespace

void Column::copy(std::uint64_t first, std::size_t count, void* out) const {
  if (count == 0) {
    return;
  }
  const void* values = read(first, count, out);
  if (values != out) {
    std::memcpy(out, values, count * getValueSize(type_));
  }
}

void Column::copyAsDoubles(std::uint64_t first, std::size_t count, double* out) const {
  visitType(type_, [&](auto zero) {
    forEachTile<decltype(zero)>(*this, first, count,
                                [out](const auto* values, std::size_t offset, std::size_t length) {
                                  std::copy_n(values, length, out + offset);
                                });
  });
}

ColumnPtr makeMemoryColumn(ValueType type, const void* data, std::uint64_t size,
                           std::size_t stride) {
  return std::make_shared<MemoryColumn>(type, data, size, stride);
}

ColumnPtr makeGeneratedColumn(ValueType type, std::uint64_t size, GeneratedColumn::Fill fill) {
  return std::make_shared<GeneratedColumn>(type, size, std::move(fill));
}

ColumnPtr makeSeparableGridColumn(SeparableGrid separableGrid) {
  return std::make_shared<SeparableGridColumn>(std::move(separableGrid));
}

ColumnPtr makePrefixColumn(ColumnPtr column, std::uint64_t size) {
  return std::make_shared<PrefixColumn>(std::move(column), size);
}

ColumnPtr copyColumnPrefix(const Column& column, std::uint64_t size) {
  if (column.separableGrid() != nullptr) {
    return makePrefixColumn(makeSeparableGridColumn(*column.separableGrid()), size);
  }
  return visitType(column.type(), [&](auto zero) {
    std::vector<decltype(zero)> values(size);
    column.copy(0, size, values.data());
    return makeOwningColumn(std::move(values));
  });
}

ColumnPtr concatenateColumns(std::vector<ColumnPtr> columns) {
  if (columns.size() == 1) {
    return columns.front();
  }
  std::vector<std::uint64_t> starts{0};
  for (const ColumnPtr& column : columns) {
    starts.push_back(starts.back() + column->size());
  }
  return std::make_shared<ConcatenatedColumn>(std::move(columns), std::move(starts));
}

ColumnPtr makeMagnitudeColumn(std::vector<ColumnPtr> components) {
  if (ColumnPtr lengths = makeVector3MagnitudeColumn(components)) {
    return lengths;
  }
  const std::uint64_t size = components.front()->size();
  return makeTiledColumn(size, [components = std::move(components)](Tile tile, double* out) {
    TileBuffer<double> values;
    TileBuffer<double> squares;
    std::fill_n(squares.data(), tile.count, 0);
    for (const ColumnPtr& component : components) {
      component->copyAsDoubles(tile.first, tile.count, values.data());
      for (std::size_t i = 0; i < tile.count; ++i) {
        squares[i] += values[i] * values[i];
      }
    }
    std::transform(squares.data(), squares.data() + tile.count, out,
                   [](double sum) { return std::sqrt(sum); });
  });
}

ColumnPtr makeProductColumn(ColumnPtr left, ColumnPtr right) {
  const std::uint64_t size = left->size();
  return makeTiledColumn(
      size, [left = std::move(left), right = std::move(right)](Tile tile, double* out) {
        TileBuffer<double> lefts;
        TileBuffer<double> rights;
        left->copyAsDoubles(tile.first, tile.count, lefts.data());
        right->copyAsDoubles(tile.first, tile.count, rights.data());
        std::transform(lefts.data(), lefts.data() + tile.count, rights.data(), out,
                       std::multiplies<>());
      });
}

}  // namespace gpuhist
