#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

// Unoptimized exact arithmetic for the oracles.

#include "core/numeric/CppInt.h"

namespace gpuhist::test {

static_assert(std::numeric_limits<long double>::digits >= 64, "It must hold any sample exactly.");

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

/// Every finite double is an integer multiple of 2^`kUnitExponent`.
constexpr int kUnitExponent = -1074;

/// Converts a finite multiple of 2^`kUnitExponent` to an integer in that unit.
inline Integer toFixedPoint(long double value) {
  int exponent = 0;
  Integer magnitude =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), 64));
  const int shift = exponent - 64 - kUnitExponent;
  magnitude <<= std::max(shift, 0);
  magnitude >>= std::max(-shift, 0);
  return value < 0 ? -magnitude : magnitude;
}

/// Rounds value * 2^exponent to double precision, ties to even, but without overflow.
inline long double roundToDoublePrecision(const Integer& value, int exponent = kUnitExponent) {
  if (value == 0) {
    return 0;
  }
  const Integer magnitude = abs(value);
  const int droppedBitCount =
      std::max({static_cast<int>(msb(magnitude)) - 52, kUnitExponent - exponent, 0});
  Integer significand = magnitude >> droppedBitCount;
  const Integer twiceRemainder = (magnitude - (significand << droppedBitCount)) * 2;
  const Integer ulp = Integer(1) << droppedBitCount;
  if (twiceRemainder > ulp || (twiceRemainder == ulp && bit_test(significand, 0))) {
    ++significand;
  }
  const long double rounded =
      std::ldexp(static_cast<long double>(static_cast<std::uint64_t>(significand)),
                 exponent + droppedBitCount);
  return value < 0 ? -rounded : rounded;
}

inline double roundToDouble(const Integer& value, int exponent = kUnitExponent) {
  return static_cast<double>(roundToDoublePrecision(value, exponent));
}

}  // namespace gpuhist::test
