#include "core/execution/DerivedColumns.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/base/OrderedKey.h"
#include "core/column/Tiles.h"

// These columns are cached until their inputs are destroyed, so they must not own those.

namespace gpuhist {
namespace {

struct CombinedStateKey {
  using Value = ColumnPtr;
  std::size_t axis;
  bool checksWeight;
  bool operator==(const CombinedStateKey&) const = default;
};

struct TransformKey {
  using Value = ColumnPtr;
  Scale scale;
  OrderedKey linearThreshold;
  bool operator==(const TransformKey&) const = default;
};

template <class Predicate>
void skipWhere(const Column& column, std::uint64_t first, std::size_t count, TupleState* states,
               Predicate isInvalid) {
  visitType(column.type(), [&](auto zero) {
    forEachTile<decltype(zero)>(
        column, first, count, [&](const auto* values, std::size_t offset, std::size_t length) {
          std::transform(values, values + length, states + offset, states + offset,
                         [&](auto value, TupleState state) {
                           return isInvalid(value) ? TupleState::Skipped : state;
                         });
        });
  });
}

ColumnPtr combineStates(std::uint64_t size, const Column* state,
                        const std::vector<const Column*>& axes, const Column* weight) {
  return makeGeneratedColumn(
      ValueType::UInt8, size, [=](std::uint64_t first, std::size_t count, void* out) {
        auto* states = static_cast<TupleState*>(out);
        if (state != nullptr) {
          state->copy(first, count, out);
        } else {
          std::fill_n(states, count, TupleState::Counted);
        }
        for (const Column* axis : axes) {
          skipWhere(*axis, first, count, states, [](double value) { return std::isnan(value); });
        }
        if (weight != nullptr) {
          skipWhere(*weight, first, count, states,
                    [](double value) { return !std::isfinite(value); });
        }
      });
}

}  // namespace

TupleColumns isolateAxis(const TupleColumns& tuples, std::size_t axis, bool keepWeight,
                         Cache& cache) {
  const ColumnPtr& values = tuples.axes[axis];
  TupleColumns isolated{{values}, keepWeight ? tuples.weight : nullptr, tuples.state};
  std::vector<const Column*> others;
  for (const ColumnPtr& other : tuples.axes) {
    if (other != values && isFloat(other->type())) {
      others.push_back(other.get());
    }
  }
  const bool checksWeight = !keepWeight && tuples.weight && isFloat(tuples.weight->type());
  if (checksWeight || !others.empty()) {
    isolated.state =
        *cache.getOrCompute(getColumnIds(tuples), CombinedStateKey{axis, checksWeight}, [&] {
          return combineStates(tuples.size(), tuples.state.get(), others,
                               checksWeight ? tuples.weight.get() : nullptr);
        });
  }
  return isolated;
}

ColumnPtr transformToScaleUnits(const ColumnPtr& values, const AxisScale& scale, Cache& cache) {
  if (scale.kind == Scale::Linear && !isWideInteger(values->type())) {
    return values;
  }
  return *cache.getOrCompute(
      {values}, TransformKey{scale.kind, encodeKey(scale.linearThreshold)}, [&] {
        const ColumnPtr unowned(ColumnPtr(), values.get());
        return makeMappedColumn(unowned,
                                [scale](double value) { return scale.convertToScale(value); });
      });
}

ColumnPtr selectUnderflowingValues(const ColumnPtr& values, const ColumnPtr& weights) {
  const auto fill = [values, weights](std::uint64_t first, std::size_t count, void* out) {
    using Limits = std::numeric_limits<double>;
    forEachTile(0, count, [&](Tile tile) {
      double* selected = static_cast<double*>(out) + tile.first;
      TileBuffer<double> factors;
      values->copyAsDoubles(first + tile.first, tile.count, selected);
      weights->copyAsDoubles(first + tile.first, tile.count, factors.data());
      std::transform(selected, selected + tile.count, factors.data(), selected,
                     [](double value, double weight) {
                       return std::abs(value * weight) < Limits::min() ? value
                                                                       : Limits::quiet_NaN();
                     });
    });
  };
  return makeGeneratedColumn(ValueType::Float64, values->size(), fill);
}

ColumnPtr makeSummableColumn(ColumnPtr column) {
  if (!isWideInteger(column->type())) {
    return column;
  }
  return makeMappedColumn(std::move(column), [](double value) { return value; });
}

}  // namespace gpuhist
