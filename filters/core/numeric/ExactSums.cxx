#include "core/numeric/ExactSums.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

void addBin(std::int64_t* sum, const std::int64_t* addend, std::size_t digitCount) {
  for (std::size_t digit = 0; digit < digitCount; ++digit) {
    sum[digit] += addend[digit];
  }
  propagateCarries(sum, digitCount);
}

/// Adds `value` * 2^(32 * `digitIndex`). The last digit may wrap, which is harmless as the final
/// sum fits.
void addAtDigit(std::int64_t* digits, std::size_t digitCount, std::size_t digitIndex,
                std::int64_t value) {
  const std::size_t last = digitCount - 1;
  if (digitIndex < last) {
    digits[digitIndex] += value & 0xffffffff;
    addAtDigit(digits, digitCount, digitIndex + 1, value >> 32);
  } else if (digitIndex <= last + 1) {
    const std::uint64_t shifted = static_cast<std::uint64_t>(value) << 32 * (digitIndex - last);
    digits[last] = static_cast<std::int64_t>(static_cast<std::uint64_t>(digits[last]) + shifted);
  }
}

/// Sets `to`, which must be zero on entry, to `from` * 2^shift.
void shiftBin(const std::int64_t* from, std::size_t fromCount, int shift, std::int64_t* to,
              std::size_t toCount) {
  const std::int64_t factor = std::int64_t{1} << shift % 32;
  for (std::size_t digit = 0; digit < fromCount; ++digit) {
    if (from[digit] != 0) {
      addAtDigit(to, toCount, digit + shift / 32, (from[digit] & 0xffffffff) * factor);
      addAtDigit(to, toCount, digit + shift / 32 + 1, (from[digit] >> 32) * factor);
    }
  }
  propagateCarries(to, toCount);
}

}  // namespace

BitRange uniteBitRanges(BitRange left, BitRange right) {
  return {std::min(left.low, right.low), std::max(left.high, right.high)};
}

ExactSums widenSums(ExactSums sums, BitRange bits) {
  const std::size_t fromCount = sums.bits.digitCount();
  const std::size_t toCount = bits.digitCount();
  if (bits.low == sums.bits.low && toCount == fromCount) {
    return {bits, std::move(sums.digits)};
  }
  ExactSums wide = ExactSums::makeZeros(bits, sums.binCount());
  parallelFor(sums.binCount(), kBinsPerTask, [&](std::uint64_t bin, std::uint64_t end) {
    for (; bin < end; ++bin) {
      shiftBin(&sums.digits[bin * fromCount], fromCount, sums.bits.low - bits.low,
               &wide.digits[bin * toCount], toCount);
    }
  });
  return wide;
}

void addSums(ExactSums& sums, ExactSums addend) {
  if (addend.digits.empty()) {
    return;
  }
  if (sums.digits.empty()) {
    sums = std::move(addend);
    return;
  }
  const BitRange bits = uniteBitRanges(sums.bits, addend.bits);
  sums = widenSums(std::move(sums), bits);
  addend = widenSums(std::move(addend), bits);
  const std::size_t digitCount = bits.digitCount();
  parallelFor(sums.binCount(), kBinsPerTask, [&](std::uint64_t bin, std::uint64_t end) {
    for (; bin < end; ++bin) {
      addBin(&sums.digits[bin * digitCount], &addend.digits[bin * digitCount], digitCount);
    }
  });
}

ExactSums sumAllBins(const ExactSums& sums) {
  const std::size_t digitCount = sums.bits.digitCount();
  ExactSums total = ExactSums::makeZeros(sums.bits, 1);
  std::mutex mutex;
  parallelFor(sums.binCount(), 4 * kBinsPerTask, [&](std::uint64_t first, std::uint64_t end) {
    for (std::size_t digit = 0; digit < digitCount; ++digit) {
      std::int64_t column = 0;
      for (std::uint64_t bin = first; bin < end; ++bin) {
        column += sums.digits[bin * digitCount + digit];
      }
      const std::lock_guard lock(mutex);
      total.digits[digit] += column;
    }
  });
  propagateCarries(total.digits.data(), digitCount);
  return total;
}

ExactSums computePrefixSums(ExactSums sums, bool isReversed) {
  const std::size_t digitCount = sums.bits.digitCount();
  const std::size_t binCount = sums.binCount();
  const auto digitsAt = [&](std::size_t order) {
    return &sums.digits[(isReversed ? binCount - 1 - order : order) * digitCount];
  };
  for (std::size_t order = 1; order < binCount; ++order) {
    addBin(digitsAt(order), digitsAt(order - 1), digitCount);
  }
  return sums;
}

}  // namespace gpuhist
