#include "core/distributed/DistributedSums.h"

#include <limits>
#include <utility>

namespace gpuhist {

void DistributedSums::extendBitRange(std::optional<BitRange> bits) {
  if (bits) {
    bits_ = uniteBitRanges(bits_.value_or(*bits), *bits);
  }
}

void DistributedSums::allReduceBitRange(Collectives& ranks) {
  constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();
  std::vector<std::int64_t> bounds{bits_ ? bits_->low : kNone, bits_ ? -bits_->high : kNone};
  ranks.minimum(bounds);
  if (bounds[0] != kNone) {
    bits_ = {static_cast<int>(bounds[0]), static_cast<int>(-bounds[1])};
  }
}

std::size_t DistributedSums::bytesPerBin() const {
  return bits_.value_or(BitRange{}).digitCount() * sizeof(std::int64_t);
}

void DistributedSums::add(ExactSums sums) {
  if (bits_ && bits_->low <= sums.bits.low && sums.bits.high <= bits_->high) {
    addSums(sums_, std::move(sums));
  }
}

ExactSums DistributedSums::collect(std::size_t binCount, Collectives& ranks) {
  const BitRange bits = std::exchange(bits_, {}).value_or(BitRange{});
  ExactSums sums = widenSums(std::exchange(sums_, {}), bits);
  const std::size_t digitCount = bits.digitCount();
  if (sums.digits.empty()) {
    sums = ExactSums::makeZeros(bits, binCount);
  }
  if (!ranks.isSingleRank()) {
    ranks.sum(sums.digits);
    for (std::size_t bin = 0; bin < binCount; ++bin) {
      propagateCarries(&sums.digits[bin * digitCount], digitCount);
    }
  }
  return sums;
}

}  // namespace gpuhist
