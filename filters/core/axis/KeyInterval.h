#pragma once

#include <cstddef>

#include "core/axis/EdgeKeys.h"
#include "core/base/OrderedKey.h"
#include "core/base/PooledVector.h"

namespace gpuhist {

/// The closed interval [`minimum`, `maximum`]. No interval created here separates -0 from +0.
struct KeyInterval {
  OrderedKey minimum = 0;
  OrderedKey maximum = 0;

  /// Extends the interval to include both -0 and +0 if a bound is one of them.
  KeyInterval includeSignedZeros(ValueType type) const;
  bool isSingleValue(ValueType type) const;

  /// Appends the lower bounds of about `intervalCount` subintervals that are uniform in value,
  /// which is the fastest case for a back end.
  void splitByValue(ValueType type, std::size_t intervalCount,
                    PooledVector<OrderedKey>& lowerBounds) const;
  /// As `splitByValue`, but uniform in key, which bounds the pass count for any distribution. The
  /// minimum and zero get their own subintervals, because they are often frequent values.
  void splitByKey(ValueType type, std::size_t intervalCount,
                  PooledVector<OrderedKey>& lowerBounds) const;
};

}  // namespace gpuhist
