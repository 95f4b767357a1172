#pragma once

#include <cstddef>

#include "core/axis/AxisScale.h"
#include "core/column/Cache.h"

namespace gpuhist {

// Equal inputs return the same column object, which preserves its cached results. The column does
// not own its inputs, and may be read only during their lifetime.

/// Extracts one axis, optionally with the weight. Tuples that count as NaN because of a removed
/// column are marked as skipped.
TupleColumns isolateAxis(const TupleColumns& tuples, std::size_t axis, bool keepWeight,
                         Cache& cache);

/// The values in scale units. 64-bit integers are converted to double, so that they can be summed.
ColumnPtr transformToScaleUnits(const ColumnPtr& values, const AxisScale& scale, Cache& cache);

/// `values` as doubles where the product with `weights` underflows, and NaN elsewhere. Unlike the
/// columns above, the result is not cached and owns its inputs.
ColumnPtr selectUnderflowingValues(const ColumnPtr& values, const ColumnPtr& weights);

/// Rounds 64-bit integers to double, and returns other columns unchanged. The result is not cached
/// and owns its input.
ColumnPtr makeSummableColumn(ColumnPtr column);

}  // namespace gpuhist
