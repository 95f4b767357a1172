#include "gl/kernel/BinLayout.h"

#include <algorithm>

#include "core/base/IntegerMath.h"

namespace gpuhist::gl {
namespace {

/// One sign bit, and 31 bits for the up to 2^31 terms that are added between two readbacks.
constexpr int kHeadroomBits = 32;

/// Adds the two's-complement number `words` to `digits`. All digits except the last are in [0,
/// 2^32) before and after. `wordCount` is `digitCount` or `digitCount + 1`.
void addWords(const std::uint32_t* words, std::size_t wordCount, std::int64_t* digits,
              std::size_t digitCount) {
  const std::size_t last = digitCount - 1;
  std::int64_t carry = 0;
  for (std::size_t i = 0; i < last; ++i) {
    const std::int64_t sum = digits[i] + words[i] + carry;
    digits[i] = sum & 0xFFFFFFFF;
    carry = sum >> 32;
  }
  const std::int64_t highWord = static_cast<std::int32_t>(words[wordCount - 1]);
  digits[last] += carry + (wordCount > digitCount ? highWord * (std::int64_t{1} << 32) + words[last]
                                                  : highWord);
}

}  // namespace

BinLayout::BinLayout(const KernelVariant& variant)
    : terms_(variant.terms), extremes_(variant.extremes) {
  for (const SumTerm& term : terms_) {
    const std::uint64_t words =
        isCount(term, variant.types)
            ? 1
            : divideRoundingUp(std::max(term.bits.high - term.bits.low, 1) + kHeadroomBits, 32);
    sumOffsets_.push_back(sumOffsets_.back() + words);
  }
}

BinAccumulators BinLayout::makeBins(std::uint32_t binCount) const {
  BinAccumulators bins;
  for (const SumTerm& term : terms_) {
    bins.sums.push_back({term.bits, PooledVector<std::int64_t>(binCount * term.bits.digitCount())});
  }
  if (hasExtremes()) {
    bins.minimum.resize(binCount);
    bins.maximum.resize(binCount);
  }
  return bins;
}

void BinLayout::merge(const std::uint32_t* words, std::uint64_t first, std::size_t count,
                      bool replace, BinAccumulators& bins) const {
  if (isCountOnly() && replace) {
    std::copy_n(words, count, bins.sums.front().digits.data() + first);
    return;
  }
  const std::size_t stride = wordsPerBin();
  for (std::size_t sum = 0; sum < terms_.size(); ++sum) {
    const std::size_t digitCount = terms_[sum].bits.digitCount();
    std::int64_t* digits = bins.sums[sum].digits.data() + first * digitCount;
    if (replace) {
      std::fill_n(digits, count * digitCount, 0);
    }
    for (std::size_t bin = 0; bin < count; ++bin) {
      addWords(words + bin * stride + sumOffsets_[sum], sumOffsets_[sum + 1] - sumOffsets_[sum],
               digits + bin * digitCount, digitCount);
    }
  }
  for (std::size_t bin = 0; bin < count && hasExtremes(); ++bin) {
    const std::uint32_t* extremes = words + bin * stride + sumOffsets_.back();
    OrderedKey& minimum = bins.minimum[first + bin];
    OrderedKey& maximum = bins.maximum[first + bin];
    minimum = std::min<OrderedKey>(replace ? ColumnSummary::kNoKey : minimum, ~extremes[0]);
    maximum = std::max<OrderedKey>(replace ? 0 : maximum, extremes[1]);
  }
}

}  // namespace gpuhist::gl
