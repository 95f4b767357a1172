#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/numeric/ExactSums.h"

namespace gpuhist {

/// significand * 2^exponent.
struct ExtendedRangeDouble {
  double significand = 0;
  int exponent = 0;
};

/// The 64 most significant bits of an integer, times 2^exponent.
struct LeadingBits {
  std::uint64_t bits = 0;
  int exponent = 0;
  bool isTruncated = false;  ///< Whether any lower bit is set.
};

/// `digits` are in [0, 2^32), least significant first, and in units of 2^low.
LeadingBits getLeadingBits(std::span<const std::int64_t> digits, int low);

/// Rounds each bin to the nearest double, ties to even; overflow gives infinity. Requires
/// `sums.bits.low` >= -1074.
PooledVector<double> roundSums(const ExactSums& sums);

/// Rounds one bin to 53 bits, without overflow or underflow.
ExtendedRangeDouble roundToExtendedRange(const ExactSums& sums, std::size_t bin);

/// Divides two bins, after rounding each with `roundToExtendedRange`.
double divideSums(const ExactSums& dividends, std::size_t dividendBin, const ExactSums& divisors,
                  std::size_t divisorBin);

}  // namespace gpuhist
