#pragma once

#include <cstdint>

#include "core/axis/AxisScale.h"
#include "core/base/PooledVector.h"

namespace gpuhist {

/// The edges for integer samples that correspond to `binCount` uniform bins over `range`, where
/// every bin contains at least one integer. On a linear scale, all bins have the same integer
/// width, and the last may extend beyond `range`. Empty if `range` contains no integer or exceeds
/// 64 bits.
PooledVector<double> makeIntegerEdges(Range range, bool includesUpper, const AxisScale& scale,
                                      std::int64_t binCount, bool centered);

}  // namespace gpuhist
