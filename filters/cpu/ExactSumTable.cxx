#include "cpu/ExactSumTable.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

namespace gpuhist::cpu {
namespace {

/// The leading zero digits of a term are also added, and may extend this far past the last row.
constexpr std::size_t kPaddingDigitCount = 8;
constexpr std::int64_t kNoExtremum = std::numeric_limits<std::int64_t>::min();

/// An odd or zero magnitude of `N` words, least significant first, times 2^exponent.
template <std::size_t N>
struct Dyadic {
  std::array<std::uint64_t, N> words;
  int exponent;
  std::int64_t signMask;  ///< -1 if negative, else 0.
};

Dyadic<1> decompose(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto biased = static_cast<int>(bits >> 52U & 0x7ffU);
  const std::uint64_t significand =
      (bits & hwy::MantissaMask<double>()) | (biased != 0 ? std::uint64_t{1} << 52U : 0);
  const int zeros = std::countr_zero(significand | 1ULL << 63U);
  return {{significand >> zeros},
          std::max(biased, 1) - 1075 + zeros,
          static_cast<std::int64_t>(bits) >> 63};
}

template <std::size_t N>
Dyadic<N + 1> operator*(const Dyadic<N>& left, const Dyadic<1>& right) {
  Dyadic<N + 1> product{{}, left.exponent + right.exponent, left.signMask ^ right.signMask};
  for (std::size_t word = 0; word < N; ++word) {
    std::uint64_t upper = 0;
    const std::uint64_t lower = hwy::Mul128(left.words[word], right.words[0], &upper);
    product.words[word] += lower;
    product.words[word + 1] = upper + (product.words[word] < lower ? 1 : 0);
  }
  return product;
}

/// Adds less than 2^32 in magnitude to each of 2 N + 1 digits.
template <std::size_t N>
HWY_INLINE void addDyadic(std::int64_t* digits, int low, const Dyadic<N>& term) {
  const auto shift = static_cast<unsigned>(term.words[0] == 0 ? 0 : term.exponent - low);
  digits += shift / 32;
  const auto addTo = [&](std::size_t digit, std::uint64_t piece) {
    digits[digit] += (static_cast<std::int64_t>(piece) ^ term.signMask) - term.signMask;
  };
  std::uint64_t carryBits = 0;
  for (std::size_t word = 0; word < N; ++word) {
    const std::uint64_t shifted = term.words[word] << shift % 32 | carryBits;
    addTo(2 * word, shifted & 0xffffffffU);
    addTo(2 * word + 1, shifted >> 32U);
    carryBits = term.words[word] >> 32U >> (32 - shift % 32);
  }
  addTo(2 * N, carryBits);
}

/// If the product overflows, both factors exceed 1, so they can be scaled down exactly.
Dyadic<1> computeRoundedProduct(double weight, double value) {
  const bool overflows = std::isinf(weight * value);
  Dyadic<1> product =
      decompose(overflows ? (weight * 0x1p-600) * (value * 0x1p-600) : weight * value);
  product.exponent += overflows ? 1200 : 0;
  return product;
}

void addScalarTerm(const TermLayout& layout, const TermBatch& batch) {
  const auto addEach = [batch, offset = layout.offset,
                        low = layout.term.bits.low](const auto& computeTerm) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      addDyadic(batch.rows + batch.slots[i] * batch.rowSize + offset, low,
                computeTerm(batch.weights != nullptr ? batch.weights[i] : 1,
                            batch.values != nullptr ? batch.values[i] : 0));
    }
  };
  if (layout.term.power == 0) {
    addEach([](double weight, double /*value*/) { return decompose(weight); });
  } else if (layout.term.power == 2) {
    addEach([](double weight, double value) {
      return decompose(weight) * decompose(value) * decompose(value);
    });
  } else if (layout.term.roundToDouble) {
    addEach(computeRoundedProduct);
  } else {
    addEach([](double weight, double value) { return decompose(weight) * decompose(value); });
  }
}

/// Adds the digits of one term in `row` to the base-2^32 digits `sum`, and clears them.
HWY_INLINE void drainTerm(const TermLayout& layout, std::int64_t* row,
                          std::span<std::int64_t> sum) {
  std::int64_t* digit = row + layout.offset;
  const std::int64_t* end = digit + layout.digitCount;
  std::int64_t carried = 0;
  int shift = 0;
  for (std::int64_t& sumDigit : sum) {
    std::int64_t total = sumDigit + std::exchange(carried, 0);
    if (shift < 32 && digit != end) {
      const std::int64_t value = std::exchange(*digit++, kDigitBias) - kDigitBias;
      total += value << shift & 0xffffffff;
      carried = value >> (32 - shift);
      shift += layout.digitBits;
    }
    carried += total >> 32;
    sumDigit = total & 0xffffffff;
    shift -= 32;
  }
  sum.back() |= carried << 32;
}

int getPrecision(const ColumnPtr& column) {
  return column ? gpuhist::getPrecision(column->type()) : 0;
}

/// Whether the terms, the scales and their products are all within the range of doubles. If all
/// bits of w v^2 are within that range, so are those of w v.
bool supportsSimd(const BinPass& pass, const SumTerm& term) {
  return (pass.binning.tuples.weight || term.power > 0) && term.bits.low > -1074 &&
         term.bits.high <= 970 && term.bits.high - term.bits.low <= 950;
}

TermLayout makeTermLayout(const BinPass& pass, const SumTerm& term, bool followsCount) {
  const int bitCount = term.bits.high - term.bits.low;
  if (!supportsSimd(pass, term)) {
    return {.term = term, .digitCount = divideRoundingUp(bitCount, 32)};
  }
  // The digits are signed, so they need one more bit.
  TermLayout layout{.term = term,
                    .digitCount = divideRoundingUp(bitCount + 1, TermLayout::kSimdDigitBits),
                    .digitBits = TermLayout::kSimdDigitBits,
                    .includesCount = followsCount};
  for (const int power : {1, 2}) {
    layout.keepsRoundingError[power - 1] =
        !term.roundToDouble &&
        getPrecision(pass.binning.tuples.weight) + power * getPrecision(pass.valueColumn) >
            std::numeric_limits<double>::digits;
  }
  layout.scales.resize(followsCount ? 1 : 0);
  for (int digit = 1; std::cmp_less_equal(digit, layout.digitCount); ++digit) {
    layout.scales.push_back(std::ldexp(1.0, -term.bits.low - digit * layout.digitBits));
  }
  layout.scales.resize(roundUp(layout.scales.size(), 2));
  return layout;
}

OrderedKey convertSignedKey(ValueType type, std::int64_t signedKey) {
  return visitType(type, [value = decodeSignedKey(signedKey)](auto zero) -> OrderedKey {
    return encodeKey(static_cast<decltype(zero)>(value));
  });
}

}  // namespace

// Vectors of two and four entries are aligned to their size, so that none spans two cache lines.
RowLayout::RowLayout(const BinPass& pass) : pass(pass) {
  const auto align = [](std::size_t offset, std::size_t size) {
    return roundUp(offset, size > 2 ? 4 : 2);
  };
  for (const SumTerm& term : pass.terms) {
    TermLayout layout =
        makeTermLayout(pass, term, terms.size() == 1 && pass.isCount(pass.terms[0]));
    const std::size_t entryCount = std::max(layout.scales.size(), layout.digitCount);
    const std::size_t first = layout.includesCount ? 0 : align(size, entryCount);
    layout.offset = layout.includesCount ? 1 : first;
    size = first + entryCount;
    terms.push_back(std::move(layout));
  }
  extremaOffset = roundUp(size, 2);
  size = extremaOffset + (pass.findMinMax ? 2 : 0);
  size = align(size, size);
}

ExactSumTable::ExactSumTable(const RowLayout& layout, std::size_t slotCount)
    : layout_(layout), rowSize_(layout.size), rows_(slotCount * rowSize_ + kPaddingDigitCount) {
  parallelFor(slotCount, kBinsPerTask, [this](std::uint64_t first, std::uint64_t end) {
    std::fill(&rows_[first * rowSize_], &rows_[end * rowSize_], kDigitBias);
    for (std::uint64_t slot = first; layout_.pass.findMinMax && slot < end; ++slot) {
      std::fill_n(&rows_[slot * rowSize_ + layout_.extremaOffset], 2, kNoExtremum);
    }
  });
  std::fill_n(rows_.rbegin(), kPaddingDigitCount, 0);
}

bool ExactSumTable::add(std::span<const std::uint32_t> slots, const double* weights,
                        const double* values) {
  const Kernels& kernels = getKernels();
  const TermBatch batch{slots.size(),
                        slots.data(),
                        weights,
                        values,
                        rows_.data(),
                        rowSize_,
                        std::span(rows_).size_bytes() > kMaxUnprefetchedTableBytes};
  const bool skipsCount = layout_.terms.size() > 1 && layout_.terms[1].includesCount;
  bool anyNearOverflow = false;
  for (const TermLayout& term : std::span(layout_.terms).subspan(skipsCount ? 1 : 0)) {
    if (term.scales.empty()) {
      addScalarTerm(term, batch);
    } else {
      anyNearOverflow |= kernels.addTerm(term, batch);
    }
  }
  if (layout_.pass.findMinMax) {
    kernels.addExtrema(layout_.extremaOffset, batch);
  }
  return anyNearOverflow;
}

bool ExactSumTable::isNearOverflow(std::size_t slot) const {
  const std::int64_t* row = &rows_[slot * rowSize_];
  return (std::accumulate(row, row + layout_.extremaOffset, std::int64_t{0}, std::bit_or()) &
          kOverflowBits) != 0;
}

void ExactSumTable::drain(std::size_t slot, BinAccumulators& bins, std::size_t bin) {
  std::int64_t* row = &rows_[slot * rowSize_];
  std::int64_t* extrema = row + layout_.extremaOffset;
  if (layout_.pass.findMinMax && extrema[0] == kNoExtremum) {
    return;
  }
  for (std::size_t term = 0; term < bins.sums.size(); ++term) {
    const std::size_t digitCount = bins.sums[term].bits.digitCount();
    drainTerm(layout_.terms[term], row, {&bins.sums[term].digits[bin * digitCount], digitCount});
  }
  if (layout_.pass.findMinMax) {
    const ValueType type = layout_.pass.valueColumn->type();
    bins.maximum[bin] = std::max(bins.maximum[bin], convertSignedKey(type, extrema[0]));
    bins.minimum[bin] = std::min(bins.minimum[bin], convertSignedKey(type, ~extrema[1]));
    std::fill_n(extrema, 2, kNoExtremum);
  }
}

bool ExactSumTable::merge(std::size_t slot, ExactSumTable& target, std::size_t bin) {
  std::int64_t* row = &rows_[slot * rowSize_];
  std::int64_t* targetRow = &target.rows_[bin * rowSize_];
  const std::size_t extremaOffset = layout_.extremaOffset;
  std::int64_t allBits = 0;
  for (std::size_t i = 0; i < extremaOffset; ++i) {
    targetRow[i] += std::exchange(row[i], kDigitBias) - kDigitBias;
    allBits |= targetRow[i];
  }
  for (std::size_t i = extremaOffset; layout_.pass.findMinMax && i < extremaOffset + 2; ++i) {
    targetRow[i] = std::max(targetRow[i], std::exchange(row[i], kNoExtremum));
  }
  return (allBits & kOverflowBits) != 0;
}

}  // namespace gpuhist::cpu
