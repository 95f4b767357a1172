#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/base/PooledVector.h"

namespace gpuhist {

/// The value of a statistic that is undefined, such as the average of an empty bin.
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Every term is a multiple of 2^low and less than 2^high in magnitude. The default is for counts.
struct BitRange {
  int low = 0;
  int high = 1;

  bool operator==(const BitRange&) const = default;
  /// The number of base-2^32 digits for a sum of 2^40 terms. The last digit may use all 64 bits.
  std::size_t digitCount() const { return static_cast<std::size_t>(high - low + 9 + 31) / 32; }
};

/// One integer for each bin, in units of 2^bits.low: the sum over d of digit d times 2^(32 d).
/// Counts have a single digit.
struct ExactSums {
  BitRange bits;
  /// Bin-major, least significant digit first. All but a bin's last digit are less than 2^32 in
  /// magnitude.
  PooledVector<std::int64_t> digits;

  static ExactSums makeZeros(BitRange bits, std::size_t binCount) {
    return {bits, makeFilledVector<std::int64_t>(binCount * bits.digitCount(), 0)};
  }
  std::size_t binCount() const { return digits.size() / bits.digitCount(); }
};

/// The smallest range that contains both.
BitRange uniteBitRanges(BitRange left, BitRange right);

/// Normalizes all but the last of one bin's digits to [0, 2^32), preserving the bin's value.
inline void propagateCarries(std::int64_t* digits, std::size_t digitCount) {
  for (std::size_t digit = 0; digit + 1 < digitCount; ++digit) {
    digits[digit + 1] += digits[digit] >> 32;
    digits[digit] &= 0xffffffff;
  }
}

/// Sets `digits` to the absolute value of `bin`, with digits in [0, 2^32) and no leading zeros.
/// Returns whether the sum is negative.
inline bool getBinMagnitude(const ExactSums& sums, std::size_t bin,
                            std::vector<std::int64_t>& digits) {
  const std::size_t digitCount = sums.bits.digitCount();
  const std::int64_t* binDigits = &sums.digits[bin * digitCount];
  const auto carryTimes = [&](std::int64_t sign) {
    std::int64_t carried = 0;
    digits.clear();
    for (std::size_t digit = 0; digit < digitCount; ++digit) {
      carried += sign * binDigits[digit];
      digits.push_back(carried & 0xffffffff);
      carried >>= 32;
    }
    digits.push_back(carried);
    return carried;
  };
  const bool negative = carryTimes(1) < 0;
  if (negative) {
    carryTimes(-1);
  }
  while (!digits.empty() && digits.back() == 0) {
    digits.pop_back();
  }
  return negative;
}

/// Converts `sums` to the range `bits`, which must contain `sums.bits`.
ExactSums widenSums(ExactSums sums, BitRange bits);

/// Adds elementwise, widening the bit range as needed. An operand without digits counts as zero.
void addSums(ExactSums& sums, ExactSums addend);

/// The sum over all bins, as a single bin.
ExactSums sumAllBins(const ExactSums& sums);

/// Inclusive prefix sums, or suffix sums if `isReversed` is set.
ExactSums computePrefixSums(ExactSums sums, bool isReversed);

}  // namespace gpuhist
