#include "core/numeric/Rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <vector>

namespace gpuhist {
namespace {

/// Rounds one bin to 53 bits. `scratch` is reused between calls to avoid allocation.
ExtendedRangeDouble roundBin(const ExactSums& sums, std::size_t bin,
                             std::vector<std::int64_t>& scratch) {
  const bool negative = getBinMagnitude(sums, bin, scratch);
  const LeadingBits leading = getLeadingBits(scratch, sums.bits.low);
  // The sticky bit prevents the conversion from treating a truncated value as a tie.
  const auto magnitude = static_cast<double>(leading.bits | (leading.isTruncated ? 1U : 0U));
  return {negative ? -magnitude : magnitude, leading.exponent};
}

/// Returns true if the bin is the exact sum of two doubles, so that adding them rounds only once.
bool roundShortBin(const std::int64_t* digits, std::size_t digitCount, double& rounded) {
  std::int64_t upper = digits[digitCount - 1];
  for (std::size_t digit = digitCount - 1; digit-- > 1;) {
    if (std::abs(upper) >= std::int64_t{1} << 30) {
      return false;
    }
    upper = upper * (std::int64_t{1} << 32) + digits[digit];
  }
  rounded = digitCount == 1 ? static_cast<double>(upper)
                            : static_cast<double>(upper) * 0x1p32 + static_cast<double>(digits[0]);
  return digitCount == 1 || std::abs(upper) < std::int64_t{1} << 53;
}

}  // namespace

LeadingBits getLeadingBits(std::span<const std::int64_t> digits, int low) {
  const auto isNonzero = [](std::int64_t digit) { return digit != 0; };
  const auto digitAt = [&](int index) {
    return index < 0 ? 0 : static_cast<std::uint64_t>(digits[index]);
  };
  const auto top =
      static_cast<int>(digits.rend() - std::find_if(digits.rbegin(), digits.rend(), isNonzero)) - 1;
  const int shift = std::countl_zero(static_cast<std::uint32_t>(digitAt(top)));
  const std::uint64_t third = digitAt(top - 2) << shift;
  return {(digitAt(top) << 32U | digitAt(top - 1)) << shift | third >> 32U,
          low + 32 * (top - 1) - shift,
          (third & 0xffffffff) != 0 ||
              std::ranges::any_of(digits.first(std::max(top - 2, 0)), isNonzero)};
}

// A subnormal sum is a multiple of 2^-1074, so scaling never rounds a second time.
PooledVector<double> roundSums(const ExactSums& sums) {
  const std::size_t digitCount = sums.bits.digitCount();
  const double unit = std::ldexp(1.0, sums.bits.low);
  PooledVector<double> rounded(sums.binCount());
  parallelFor(rounded.size(), kBinsPerTask, [&](std::uint64_t bin, std::uint64_t end) {
    std::vector<std::int64_t> scratch;
    for (; bin < end; ++bin) {
      double units = 0;
      if (std::isfinite(unit) && roundShortBin(&sums.digits[bin * digitCount], digitCount, units)) {
        rounded[bin] = units * unit;
      } else {
        const ExtendedRangeDouble sum = roundBin(sums, bin, scratch);
        rounded[bin] = std::ldexp(sum.significand, sum.exponent);
      }
    }
  });
  return rounded;
}

ExtendedRangeDouble roundToExtendedRange(const ExactSums& sums, std::size_t bin) {
  std::vector<std::int64_t> scratch;
  const ExtendedRangeDouble sum = roundBin(sums, bin, scratch);
  int exponent = 0;
  const double significand = std::frexp(sum.significand, &exponent);
  return {significand, sum.exponent + exponent};
}

double divideSums(const ExactSums& dividends, std::size_t dividendBin, const ExactSums& divisors,
                  std::size_t divisorBin) {
  const ExtendedRangeDouble dividend = roundToExtendedRange(dividends, dividendBin);
  const ExtendedRangeDouble divisor = roundToExtendedRange(divisors, divisorBin);
  // Scaling the operands, which stay normal, rounds a subnormal quotient only once.
  const int exponent = std::clamp(dividend.exponent - divisor.exponent, -2000, 2000);
  return std::ldexp(dividend.significand, exponent / 2) /
         std::ldexp(divisor.significand, exponent / 2 - exponent);
}

}  // namespace gpuhist
