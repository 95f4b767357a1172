#pragma once

#include <cstddef>

#include "core/numeric/CppInt.h"
#include "core/numeric/ExactSums.h"

namespace gpuhist {

using BigInt = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                             boost::multiprecision::et_off>;

/// The sum of `bin` in units of 2^bits.low. `Integer` must be wide enough to represent it.
template <class Integer = BigInt>
Integer getBinInteger(const ExactSums& sums, std::size_t bin) {
  const std::size_t digitCount = sums.bits.digitCount();
  const std::int64_t* digits = &sums.digits[bin * digitCount];
  Integer value = digits[digitCount - 1];
  for (std::size_t digit = digitCount - 1; digit-- > 0;) {
    value *= std::int64_t{1} << 32;
    value += digits[digit];
  }
  return value;
}

}  // namespace gpuhist
