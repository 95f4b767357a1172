#include "core/numeric/ExactValue.h"

#include <cmath>
#include <limits>

namespace gpuhist {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Sets the last bit of an inexact sum, so that a second rounding cannot mistake it for a tie.
double roundToOdd(TwoSumResult sum) {
  const bool isOdd = encodeKey(std::abs(sum.rounded)) % 2 != 0;
  return sum.roundingError == 0 || isOdd
             ? sum.rounded
             : std::nextafter(sum.rounded, std::copysign(kInfinity, sum.roundingError));
}

}  // namespace

ExactValue ExactValue::fromKey(ValueType type, OrderedKey key) {
  return visitType(type, [key](auto zero) -> ExactValue {
    using T = decltype(zero);
    const T value = decodeKey<T>(key);
    double below = static_cast<double>(value) + 0.0;
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      // Values near the maximum of `T` round up to a double that is out of its range.
      if (below == static_cast<double>(std::numeric_limits<T>::max()) ||
          static_cast<T>(below) > value) {
        below = std::nextafter(below, -kInfinity);
      }
      return {below, static_cast<double>(value - static_cast<T>(below))};
    }
    return {below};
  });
}

double ExactValue::roundUpToDouble() const {
  return excess == 0 ? below : std::nextafter(below, kInfinity);
}

double computeRoundedMidpoint(double left, double right) {
  const double sum = left + right;
  return std::isfinite(sum) ? sum / 2 : left / 2 + right / 2;
}

double computeRoundedMidpoint(ExactValue left, ExactValue right) {
  const double excess = left.excess + right.excess;
  if (excess == 0) {
    return computeRoundedMidpoint(left.below, right.below);
  }
  // One operand is a large integer, so the sum is neither infinite nor subnormal.
  const TwoSumResult floorSum = computeTwoSum(left.below, right.below);
  const TwoSumResult total = computeTwoSum(excess, floorSum.rounded);
  return (total.rounded + roundToOdd(computeTwoSum(total.roundingError, floorSum.roundingError))) /
         2;
}

}  // namespace gpuhist
