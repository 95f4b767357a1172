// Exact sums and extrema. Kernels.cxx includes this once for each instruction set.

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/Prefetch.h"
#include "cpu/SimdKeys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gpuhist::cpu::HWY_NAMESPACE {

using DoubleTag = hn::CappedTag<double, kLanes>;
using Int64Tag = hn::RebindToSigned<DoubleTag>;

template <class T>
bool convertAs(const T* HWY_RESTRICT values, std::size_t count, double* HWY_RESTRICT doubles) {
  UnsignedOfSameSize<T> nonFiniteCount = 0;
  for (std::size_t i = 0; i < count; ++i) {
    doubles[i] = static_cast<double>(values[i]);
    nonFiniteCount += std::isfinite(values[i]) ? 0 : 1;
  }
  return nonFiniteCount == 0;
}

bool convertToDoubles(ValueType type, const void* values, std::size_t count, double* doubles) {
  return visitType(type, [&](auto zero) {
    return convertAs(static_cast<const decltype(zero)*>(values), count, doubles);
  });
}

HWY_INLINE hn::Vec<DoubleTag> computeProductError(hn::Vec<DoubleTag> left,
                                                  hn::Vec<DoubleTag> right) {
#if HWY_NATIVE_FMA
  return hn::MulSub(left, right, hn::Mul(left, right));
#else
  std::array<double, kLanes> lefts;
  std::array<double, kLanes> rights;
  hn::StoreU(left, DoubleTag(), lefts.data());
  hn::StoreU(right, DoubleTag(), rights.data());
  for (std::size_t i = 0; i < hn::Lanes(DoubleTag()); ++i) {
    lefts[i] = std::fma(lefts[i], rights[i], -(lefts[i] * rights[i]));
  }
  return hn::LoadU(DoubleTag(), lefts.data());
#endif
}

/// The term of each tuple, as an exact sum of up to four doubles.
struct TermExpansions {
  alignas(64) std::array<std::array<double, kBatchSize>, 4> storage;
  std::array<const double*, 4> parts;
  std::size_t partCount = 1;
};

void multiplyByValues(TermExpansions& terms, const TermBatch& batch, bool keepsRoundingError) {
  const DoubleTag tag;
  const double* values = batch.values;
  for (std::size_t part = 0; part < terms.partCount; ++part) {
    double* products = terms.storage[part].data();
    double* errors = terms.storage[terms.partCount + part].data();
    const double* factors = std::exchange(terms.parts[part], products);
    terms.parts[terms.partCount + part] = errors;
    for (std::size_t i = 0, count = batch.count; i < count; i += hn::Lanes(tag)) {
      const auto factor = hn::LoadU(tag, factors + i);
      const auto value = hn::LoadU(tag, values + i);
      hn::StoreU(hn::Mul(factor, value), tag, products + i);
      if (keepsRoundingError) {
        hn::StoreU(computeProductError(factor, value), tag, errors + i);
      }
    }
  }
  terms.partCount *= keepsRoundingError ? 2 : 1;
}

/// Calls `update(i, address)` for each tuple, with the address of `entry` in its row. `batch` is a
/// copy, so that the stores of `update` cannot alias it.
template <class Update>
HWY_INLINE void forEachRow(TermBatch batch, std::size_t entry, const Update& update) {
  std::int64_t* entries = batch.rows + entry;
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < batch.count; ++i) {
    if (batch.prefetchesRows) {
      prefetchLine(entries + batch.slots[i + kRowPrefetchDistance] * batch.rowSize);
    }
    update(i, entries + batch.slots[i] * batch.rowSize);
  }
}

/// Adds to the `Width` entries of each row that start at `first`, with one entry in each lane.
/// Returns whether any of them is then near overflow.
///
/// A term in units of the next digit has this digit and all lower ones in its fraction. Scaling
/// the fraction and adding 1.5 * 2^52 rounds off the lower ones, exactly as the next lower lane
/// does, and leaves the digit in the low bits of the sum. All other operations are exact.
template <std::size_t Width, std::size_t PartCount>
bool addDigits(const TermLayout& layout, std::size_t first, const TermExpansions& terms,
               const TermBatch& batch) {
  constexpr double kRoundingOffset = 0x1.8p52;
  const hn::CappedTag<double, Width> tag;
  const hn::RebindToSigned<decltype(tag)> digitTag;
  const std::array parts = terms.parts;

  auto allBits = hn::Zero(digitTag);
  for (std::size_t lane = first; lane < first + Width; lane += hn::Lanes(tag)) {
    const auto scales = hn::LoadU(tag, &layout.scales[lane]);
    const auto isCount = hn::FirstN(digitTag, layout.includesCount && lane == 0 ? 1 : 0);
    const auto offsets =
        hn::Add(hn::Set(digitTag, std::bit_cast<std::uint64_t>(kRoundingOffset) * PartCount),
                hn::VecFromMask(digitTag, isCount));
    const std::size_t entry = layout.offset - (layout.includesCount ? 1 : 0) + lane;
    forEachRow(batch, entry, [&](std::size_t i, std::int64_t* row) HWY_ATTR {
      auto digits = hn::Neg(offsets);
      for (std::size_t part = 0; part < PartCount; ++part) {
        const auto scaled = hn::Mul(hn::Set(tag, parts[part][i]), scales);
        const auto rounded = hn::MulAdd(hn::Sub(scaled, hn::Round(scaled)),
                                        hn::Set(tag, 1ULL << TermLayout::kSimdDigitBits),
                                        hn::Set(tag, kRoundingOffset));
        digits = hn::Add(digits, hn::BitCast(digitTag, rounded));
      }

      const auto sums = hn::Add(hn::LoadU(digitTag, row), digits);
      hn::StoreU(sums, digitTag, row);
      allBits = hn::Or(allBits, sums);
    });
  }
  const auto overflowBits = hn::And(allBits, hn::Set(digitTag, kOverflowBits));
  return !hn::AllTrue(digitTag, hn::Eq(overflowBits, hn::Zero(digitTag)));
}

bool addTerm(const TermLayout& layout, const TermBatch& batch) {
  constexpr std::array kAdders{std::array{addDigits<2, 1>, addDigits<2, 2>, addDigits<2, 4>},
                               std::array{addDigits<4, 1>, addDigits<4, 2>, addDigits<4, 4>}};
  TermExpansions terms;
  terms.parts = {batch.weights != nullptr ? batch.weights : batch.values};
  for (int power = batch.weights != nullptr ? 0 : 1; power < layout.term.power; ++power) {
    multiplyByValues(terms, batch, layout.keepsRoundingError[power]);
  }
  bool isNearOverflow = false;
  for (std::size_t first = 0; first < layout.scales.size(); first += 4) {
    // The rounding errors are too small to reach the highest digit.
    const bool isHighestDigit = first + 1 == layout.digitCount + (layout.includesCount ? 1 : 0);
    const auto& adders = kAdders[layout.scales.size() - first > 2 ? 1 : 0];
    isNearOverflow |= adders[isHighestDigit ? 0 : terms.partCount / 2](layout, first, terms, batch);
  }
  return isNearOverflow;
}

void addExtrema(std::size_t offset, const TermBatch& batch) {
  alignas(64) std::array<std::int64_t, kBatchSize * 2> pairs;
  for (std::size_t i = 0; i < batch.count; i += hn::Lanes(Int64Tag())) {
    const auto keys = hn::Xor(hn::BitCast(Int64Tag(), loadKeys(batch.values + i)),
                              hn::Set(Int64Tag(), std::numeric_limits<std::int64_t>::min()));
    hn::StoreInterleaved2(keys, hn::Not(keys), Int64Tag(), &pairs[2 * i]);
  }
  const hn::CappedTag<std::int64_t, 2> tag;
  for (std::size_t lane = 0; lane < 2; lane += hn::Lanes(tag)) {
    forEachRow(batch, offset + lane, [&](std::size_t i, std::int64_t* row) HWY_ATTR {
      hn::StoreU(hn::Max(hn::LoadU(tag, row), hn::LoadU(tag, &pairs[2 * i + lane])), tag, row);
    });
  }
}

}  // namespace gpuhist::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
