// The range of a column. Kernels.cxx includes this once for each instruction set.

#include <cmath>

#include "cpu/SimdKeys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gpuhist::cpu::HWY_NAMESPACE {

/// Returns lanes that are ordered like the lowest set bits of the values, and 0 for zero. For
/// floats they are the bit patterns of those powers of two; for integers, the powers themselves.
template <class T>
HWY_INLINE hn::Vec<KeyTag<T>> extractLowestBits(const T* values, hn::Vec<KeyTag<T>> keys) {
  const KeyTag<T> tag;
  if constexpr (std::is_floating_point_v<T>) {
    const hn::Rebind<T, KeyTag<T>> floats;
    const auto magnitudes = hn::Abs(hn::LoadU(floats, values));
    const auto bits = hn::BitCast(tag, magnitudes);
    const auto cleared = hn::BitCast(floats, hn::And(bits, hn::Sub(bits, hn::Set(tag, 1))));
    const auto fractions = hn::And(bits, hn::Set(tag, hwy::MantissaMask<T>()));
    return hn::IfThenElse(hn::Eq(fractions, hn::Zero(tag)), bits,
                          hn::BitCast(tag, hn::Sub(magnitudes, cleared)));
  } else {
    const auto bits = hn::Xor(keys, hn::Set(tag, encodeKey(T{0})));
    return hn::And(bits, hn::Sub(hn::Zero(tag), bits));
  }
}

template <class T>
int getExponent(KeyLane<T> lowestBit) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::ilogb(decodeKey<T>(lowestBit | kSignBit<T>));
  } else {
    return std::ilogb(static_cast<double>(lowestBit));
  }
}

template <class T>
HWY_NOINLINE ColumnSummary summarizeAs(const T* values, const std::uint32_t* binIndices,
                                       std::size_t count, bool findLowestBit) {
  using Lane = KeyLane<T>;
  constexpr Lane kAllOnes = std::numeric_limits<Lane>::max();
  const KeyTag<T> tag;
  const Lane firstPositive = Lane{encodeKey(T{0})} + 1;
  auto minimum = hn::Set(tag, kAllOnes);
  auto maximum = hn::Zero(tag);
  // Unsigned wraparound excludes non-positive values and zero lowest bits from these minimums.
  auto aboveFirstPositive = minimum;
  auto lowestBitMinusOne = minimum;

  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    prefetchAhead(values + i);
    const auto keys = loadKeys(values + i);
    auto ignored = hn::Zero(tag);
    if constexpr (std::is_floating_point_v<T>) {
      ignored = hn::VecFromMask(tag, isNan<T>(keys, true));
    }
    if (binIndices != nullptr) {
      const auto current = widenLanes<T>(hn::LoadU(BinIndexTag<T>(), binIndices + i));
      ignored = hn::Or(ignored, hn::VecFromMask(tag, hn::Ne(current, hn::Zero(tag))));
    }
    minimum = hn::Min(minimum, hn::Or(ignored, keys));
    maximum = hn::Max(maximum, hn::AndNot(ignored, keys));
    aboveFirstPositive =
        hn::Min(aboveFirstPositive, hn::Or(ignored, hn::Sub(keys, hn::Set(tag, firstPositive))));
    if (findLowestBit) {
      const auto minusOne = hn::Sub(extractLowestBits(values + i, keys), hn::Set(tag, 1));
      lowestBitMinusOne = hn::Min(lowestBitMinusOne, hn::Or(ignored, minusOne));
    }
  }

  ColumnSummary summary{hn::GetLane(hn::MinOfLanes(tag, minimum)),
                        hn::GetLane(hn::MaxOfLanes(tag, maximum))};
  if (!summary.hasValues()) {
    return {};
  }
  if (summary.maximum >= firstPositive) {
    summary.minPositive = firstPositive + hn::GetLane(hn::MinOfLanes(tag, aboveFirstPositive));
  }
  const Lane minusOne = hn::GetLane(hn::MinOfLanes(tag, lowestBitMinusOne));
  if (minusOne != kAllOnes) {
    summary.lowestBit = getExponent<T>(minusOne + 1);
  }
  return summary;
}

ColumnSummary summarizeValues(ValueType type, const void* values, const std::uint32_t* binIndices,
                              std::size_t count, bool findLowestBit) {
  return visitType(type, [&](auto zero) {
    return summarizeAs(static_cast<const decltype(zero)*>(values), binIndices, count,
                       findLowestBit);
  });
}

}  // namespace gpuhist::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
