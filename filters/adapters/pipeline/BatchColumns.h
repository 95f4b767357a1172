#pragma once

#include "core/column/SampleSource.h"

namespace gpuhist {

/// Calls `visit` with a reference to each non-null `ColumnPtr` of a `ColumnBatch` or a `const
/// ColumnBatch`.
void forEachColumn(auto& batch, auto visit) {
  for (auto& axis : batch.tuples.axes) {
    visit(axis);
  }
  for (auto* column : {&batch.tuples.weight, &batch.tuples.state}) {
    if (*column) {
      visit(*column);
    }
  }
  for (auto& array : batch.statistics) {
    for (auto& component : array.components) {
      visit(component);
    }
  }
}

}  // namespace gpuhist
