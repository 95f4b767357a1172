// Highway includes this once for each instruction set.
#if defined(GPUHIST_CPU_SIMD_KEYS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GPUHIST_CPU_SIMD_KEYS_INL_H
#undef GPUHIST_CPU_SIMD_KEYS_INL_H
#else
#define GPUHIST_CPU_SIMD_KEYS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/base/OrderedKey.h"
#include "core/base/Prefetch.h"
#include "cpu/Kernels.h"

HWY_BEFORE_NAMESPACE();
namespace gpuhist::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The lane type for keys of `T`, and the tag for vectors of it.
template <class T>
using KeyLane = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
template <class T>
using KeyTag = hn::CappedTag<KeyLane<T>, kLanes>;
/// The tag for bin indices, with the same lane count as `KeyTag`.
template <class T>
using BinIndexTag = hn::Rebind<std::uint32_t, KeyTag<T>>;

/// Prefetches the memory after `value`, since hardware prefetchers stop at page boundaries. Lines
/// are loaded into the L2 cache first, which supports more outstanding misses than the L1 cache.
template <class T>
HWY_INLINE void prefetchAhead(const T* value) {
  prefetchLine<CacheLevel::L2>(value + kL2PrefetchDistance);
  prefetchLine(value + kL1PrefetchDistance);
}

/// Vectorized `encodeKey`.
template <class T>
HWY_INLINE hn::Vec<KeyTag<T>> loadKeys(const T* values) {
  const KeyTag<T> tag;
  const auto bits = hn::BitCast(hn::Rebind<UnsignedOfSameSize<T>, KeyTag<T>>(),
                                hn::LoadU(hn::Rebind<T, KeyTag<T>>(), values));
  const auto flip = hn::Set(tag, std::is_signed_v<T> ? kSignBit<T> : 0);
  if constexpr (std::is_floating_point_v<T>) {
    const auto signs = hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<KeyTag<T>>(), bits));
    return hn::Xor(bits, hn::Or(hn::BitCast(tag, signs), flip));
  } else if constexpr (sizeof(T) < 4) {
    return hn::Xor(hn::PromoteTo(tag, bits), flip);
  } else {
    return hn::Xor(bits, flip);
  }
}

template <class T>
HWY_INLINE hn::Mask<KeyTag<T>> isOutside(hn::Vec<KeyTag<T>> keys, OrderedKey minimum,
                                         OrderedKey maximum) {
  const KeyTag<T> tag;
  return hn::Or(hn::Lt(keys, hn::Set(tag, static_cast<KeyLane<T>>(minimum))),
                hn::Gt(keys, hn::Set(tag, static_cast<KeyLane<T>>(maximum))));
}

/// Selects the keys of floats that are NaN or, if `includeInfinity`, infinite.
template <class T>
HWY_INLINE hn::Mask<KeyTag<T>> isNan(hn::Vec<KeyTag<T>> keys, bool includeInfinity) {
  const T bound =
      includeInfinity ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
  return isOutside<T>(keys, encodeKey(-bound), encodeKey(bound));
}

/// The low 32 bits of each lane.
template <class T>
HWY_INLINE hn::Vec<BinIndexTag<T>> narrowLanes(hn::Vec<KeyTag<T>> lanes) {
  if constexpr (sizeof(T) == 8) {
    return hn::TruncateTo(BinIndexTag<T>(), lanes);
  } else {
    return lanes;
  }
}

template <class T>
HWY_INLINE hn::Mask<BinIndexTag<T>> narrowMask(hn::Mask<KeyTag<T>> mask) {
  if constexpr (sizeof(T) == 8) {
    return hn::MaskFromVec(narrowLanes<T>(hn::VecFromMask(KeyTag<T>(), mask)));
  } else {
    return mask;
  }
}

template <class T>
HWY_INLINE hn::Vec<KeyTag<T>> widenLanes(hn::Vec<BinIndexTag<T>> binIndices) {
  if constexpr (sizeof(T) == 8) {
    return hn::PromoteTo(KeyTag<T>(), binIndices);
  } else {
    return binIndices;
  }
}

}  // namespace gpuhist::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
