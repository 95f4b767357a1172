#pragma once

#include "core/base/OrderedKey.h"

namespace gpuhist {

/// The exact value of a sample of any type.
struct ExactValue {
  /// The value rounded down to a double; never -0.
  double below = 0;
  /// The value minus `below`. Nonzero only for 64-bit integers that are not exact doubles.
  double excess = 0;

  static ExactValue fromKey(ValueType type, OrderedKey key);

  double roundToNearestDouble() const { return below + excess; }
  /// The value rounded up to a double.
  double roundUpToDouble() const;
};

/// A rounded sum and its exact rounding error.
struct TwoSumResult {
  double rounded;
  double roundingError;
};

inline TwoSumResult computeTwoSum(double left, double right) {
  const double rounded = left + right;
  const double roundedRight = rounded - left;
  return {rounded, (left - (rounded - roundedRight)) + (right - roundedRight)};
}

/// Returns the double nearest to the mean of `left` and `right`, even if their sum overflows.
double computeRoundedMidpoint(double left, double right);
double computeRoundedMidpoint(ExactValue left, ExactValue right);

}  // namespace gpuhist
