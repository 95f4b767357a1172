// The bin of each value. Kernels.cxx includes this once for each instruction set.

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/SimdKeys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gpuhist::cpu::HWY_NAMESPACE {

/// The high halves of the 64-bit products.
template <class Tag>
HWY_INLINE hn::Vec<Tag> multiplyHigh(Tag tag, hn::Vec<Tag> left, hn::Vec<Tag> factor) {
  const auto even = hn::ShiftRight<32>(hn::MulEven(left, factor));
#if HWY_TARGET == HWY_SCALAR
  return hn::TruncateTo(tag, even);
#else
  const auto pairs = hn::BitCast(hn::Repartition<std::uint64_t, Tag>(), left);
  const auto odd = hn::MulEven(hn::BitCast(tag, hn::ShiftRight<32>(pairs)), factor);
  return hn::OddEven(hn::BitCast(tag, odd), hn::BitCast(tag, even));
#endif
}

/// Vectorized `BinLocator::findBin`. It copies the locator's parameters, so that the compiler can
/// keep them in registers across stores of bin indices.
template <class T, bool HasLookupTable, bool IsByValue>
class VectorLocator {
public:
  using Keys = hn::Vec<KeyTag<T>>;
  using BinIndexVector = hn::Vec<BinIndexTag<T>>;
  using BinIndexMask = hn::Mask<BinIndexTag<T>>;

  explicit VectorLocator(const BinLocator& locator)
      : locator_(locator),
        lookupTable_(locator.lookupTable.data()),
        valueScale_(static_cast<T>(locator.valueScale)),
        rightShift_(static_cast<int>(locator.rightShift)),
        leftShift_(static_cast<int>(locator.leftShift)),
        fractionBits_(static_cast<int>(locator.fractionBits)),
        fractionMask_(locator.fractionMask()),
        origin_(locator.origin),
        valueOffset_(0x1p52 - std::trunc(static_cast<double>(decodeKey<T>(locator.lowKey)) *
                                         locator.valueScale)),
        slope_(locator.slope),
        bias_(locator.bias),
        maxEstimate_(locator.lastBin() << locator.fractionBits | locator.fractionMask()),
        errorMargin_(locator.errorMargin) {}

  /// The result is unspecified in the lanes where `outside` is set.
  HWY_INLINE BinIndexVector computeBins(const T* values, Keys keys, BinIndexMask outside) const {
    const BinIndexTag<T> tag;
    const BinIndexVector estimates = estimateBins(computePositions(values, keys), outside);
    BinIndexVector bins = hn::ShiftRightSame(estimates, fractionBits_);
    const BinIndexMask multiEdge = hn::AndNot(outside, hn::Gt(estimates, broadcast(maxEstimate_)));
    // An estimate of bin 0 cannot be too high, so background zeros skip the threshold check.
    const BinIndexVector fractions =
        hn::And(hn::Max(estimates, broadcast(fractionMask_)), broadcast(fractionMask_));
    const BinIndexMask needsCheck = hn::Lt(fractions, broadcast(errorMargin_));
    if (HWY_UNLIKELY(!hn::AllFalse(tag, needsCheck))) {
      bins = hn::IfThenZeroElse(HasLookupTable ? hn::Or(outside, multiEdge) : outside, bins);
      const BinIndexMask tooHigh = narrowMask<T>(hn::Lt(keys, gatherThresholds(bins)));
      bins = hn::Add(bins, hn::VecFromMask(tag, tooHigh));
    }
    if (HasLookupTable && HWY_UNLIKELY(!hn::AllFalse(tag, multiEdge))) {
      return correctEstimates(values, estimates, bins, multiEdge);
    }
    return bins;
  }

private:
  static HWY_INLINE BinIndexVector broadcast(std::uint32_t value) {
    return hn::Set(BinIndexTag<T>(), value);
  }

  HWY_INLINE BinIndexVector computePositions(const T* values, Keys keys) const {
    Keys raw = hn::ShiftRightSame(keys, rightShift_);
    if constexpr (IsByValue) {
      const hn::Rebind<T, KeyTag<T>> floats;
      auto scaled = hn::Mul(hn::LoadU(floats, values), hn::Set(floats, valueScale_));
      if constexpr (sizeof(T) == 8) {
        // x86 has no conversion to 64-bit integers before AVX-512.
        raw = hn::BitCast(KeyTag<T>(), hn::Add(hn::Trunc(scaled), hn::Set(floats, valueOffset_)));
        return hn::ShiftLeftSame(narrowLanes<T>(raw), leftShift_);
      }
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
      scaled = hn::IfThenZeroElse(hn::IsNaN(scaled), scaled);  // These targets convert by a cast.
#endif
      raw = hn::BitCast(KeyTag<T>(), hn::ConvertTo(hn::RebindToSigned<KeyTag<T>>(), scaled));
    }
    return hn::ShiftLeftSame(hn::Sub(narrowLanes<T>(raw), broadcast(origin_)), leftShift_);
  }

  HWY_INLINE BinIndexVector estimateBins(BinIndexVector positions, BinIndexMask outside) const {
    const BinIndexTag<T> tag;
    if constexpr (!HasLookupTable) {
      return hn::Min(hn::Add(multiplyHigh(tag, positions, broadcast(slope_)), broadcast(bias_)),
                     broadcast(maxEstimate_));
    }
    const auto cells =
        hn::BitCast(hn::RebindToSigned<BinIndexTag<T>>(),
                    hn::ShiftRightSame(hn::IfThenZeroElse(outside, positions), fractionBits_));
    return hn::Add(hn::GatherIndex(tag, lookupTable_, cells),
                   hn::And(positions, broadcast(fractionMask_)));
  }

  /// Keys of up to 32 bits are the low halves of the thresholds; Highway is little-endian.
  HWY_INLINE Keys gatherThresholds(BinIndexVector bins) const {
    const auto indices = widenLanes<T>(sizeof(T) == 8 ? bins : hn::Add(bins, bins));
    return hn::GatherIndex(KeyTag<T>(),
                           reinterpret_cast<const KeyLane<T>*>(locator_.thresholds.data()),
                           hn::BitCast(hn::RebindToSigned<KeyTag<T>>(), indices));
  }

  HWY_INLINE BinIndexVector correctEstimates(const T* values, BinIndexVector estimates,
                                             BinIndexVector bins, BinIndexMask multiEdge) const {
    const BinIndexTag<T> tag;
    std::array<std::uint32_t, kLanes> lanes;
    std::array<std::uint32_t, kLanes> laneEstimates;
    hn::StoreU(bins, tag, lanes.data());
    hn::StoreU(estimates, tag, laneEstimates.data());
    std::uint64_t left = 0;
    hn::StoreMaskBits(tag, multiEdge, reinterpret_cast<std::uint8_t*>(&left));
    for (; left != 0; left &= left - 1) {
      const std::size_t i = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
      lanes[i] = locator_.correctEstimate(laneEstimates[i], encodeKey(values[i]));
    }
    return hn::LoadU(tag, lanes.data());
  }

  const BinLocator& locator_;
  const std::uint32_t* lookupTable_;
  T valueScale_;
  int rightShift_;
  int leftShift_;
  int fractionBits_;
  std::uint32_t fractionMask_;
  std::uint32_t origin_;
  /// For doubles: adding it to a scaled integer subtracts the origin, and leaves the result in the
  /// low bits.
  double valueOffset_;
  std::uint32_t slope_;
  std::uint32_t bias_;
  std::uint32_t maxEstimate_;
  std::uint32_t errorMargin_;
};

/// Loads several slots before incrementing any count. If speculative store bypass is disabled, as
/// on hardened systems, each load would otherwise wait for the previous store.
template <std::size_t... Index>
HWY_INLINE void countUnrolled(const std::uint32_t* slots, std::uint32_t* counts,
                              std::index_sequence<Index...> /*indices*/) {
  const std::array<std::size_t, sizeof...(Index)> current{slots[Index]...};
  (++counts[current[Index]], ...);
}

template <class Tag>
HWY_INLINE void countLanes(Tag tag, const std::uint32_t* slots, std::uint32_t* counts) {
  constexpr std::size_t kUnrollCount =
      HWY_HAVE_SCALABLE ? 1 : std::min<std::size_t>(hn::MaxLanes(Tag()), 8);
  for (std::size_t lane = 0; lane < hn::Lanes(tag); lane += kUnrollCount) {
    countUnrolled(slots + lane, counts, std::make_index_sequence<kUnrollCount>());
  }
}

template <class T, bool HasLookupTable, bool IsByValue>
HWY_NOINLINE void locateBinsLoop(const AxisKernelParameters& parameters, const T* values,
                                 std::size_t count, std::uint32_t* binIndices,
                                 std::uint32_t* counts) {
  const KeyTag<T> keyTag;
  const BinIndexTag<T> tag;
  const BinLocator& locator = parameters.locator;
  const VectorLocator<T, HasLookupTable, IsByValue> vectorLocator(locator);
  const OrderedKey lowKey = locator.lowKey;
  const OrderedKey highKey = locator.highKey;
  const bool isFirst = parameters.isFirst;
  const auto totalBinCount = hn::Set(tag, parameters.totalBinCount);
  const auto stride = hn::Set(tag, parameters.stride);

  const std::uint32_t under = parameters.clampOutliers ? 0 : parameters.totalBinCount + Underflow;
  const std::uint32_t over =
      parameters.clampOutliers ? locator.binCount - 1 : parameters.totalBinCount + Overflow;
  const auto below =
      hn::Set(keyTag, locator.outside == BinLocator::OutOfRangeMode::AllOver ? over : under);
  const auto above =
      hn::Set(keyTag, locator.outside == BinLocator::OutOfRangeMode::AllUnder ? under : over);
  const auto nan = hn::Set(keyTag, parameters.totalBinCount + Nan);

  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    prefetchAhead(values + i);
    const auto keys = loadKeys(values + i);
    const auto outside = narrowMask<T>(isOutside<T>(keys, lowKey, highKey));
    auto current = vectorLocator.computeBins(values + i, keys, outside);
    if (HWY_UNLIKELY(!hn::AllFalse(tag, outside))) {
      auto rejected = hn::IfThenElse(hn::Lt(keys, hn::Set(keyTag, static_cast<KeyLane<T>>(lowKey))),
                                     below, above);
      if constexpr (std::is_floating_point_v<T>) {
        rejected = hn::IfThenElse(isNan<T>(keys, false), nan, rejected);
      }
      current = hn::IfThenElse(outside, narrowLanes<T>(rejected), current);
    }
    if (!isFirst) {
      const auto previous = hn::LoadU(tag, binIndices + i);
      const auto maxIndex = hn::Max(previous, current);
      current = hn::IfThenElse(hn::Lt(maxIndex, totalBinCount),
                               hn::Add(previous, hn::Mul(current, stride)), maxIndex);
    }
    if (counts != nullptr) {
      countLanes(tag, binIndices + i, counts);
    }
    hn::StoreU(current, tag, binIndices + i);
  }
}

template <class T>
void locateAs(const AxisKernelParameters& parameters, const T* values, std::size_t count,
              std::uint32_t* binIndices, std::uint32_t* counts) {
  constexpr bool kIsFloat = std::is_floating_point_v<T>;
  constexpr std::array kLoops{locateBinsLoop<T, false, false>, locateBinsLoop<T, false, kIsFloat>,
                              locateBinsLoop<T, true, false>, locateBinsLoop<T, true, kIsFloat>};
  const BinLocator& locator = parameters.locator;
  const std::size_t loop =
      (locator.lookupTable.empty() ? 0 : 2) + (locator.valueScale != 0 ? 1 : 0);
  kLoops[loop](parameters, values, count, binIndices, counts);
}

void locateBins(const AxisKernelParameters& parameters, const void* values, std::size_t count,
                std::uint32_t* binIndices, std::uint32_t* counts) {
  visitType(parameters.locator.type, [&](auto zero) {
    locateAs(parameters, static_cast<const decltype(zero)*>(values), count, binIndices, counts);
  });
}

}  // namespace gpuhist::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
