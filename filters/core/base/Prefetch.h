#pragma once

#if !defined(__GNUC__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

// GCC eliminates a call of a function that only prefetches, unless it inlines the call first. Such
// a function must therefore be `always_inline` or `HWY_INLINE`.

namespace gpuhist {

enum class CacheLevel { L1, L2 };

/// Starts loading the cache line of `address`, which need not be valid, into the cache `Level`.
#ifdef __GNUC__
template <CacheLevel Level = CacheLevel::L1>
[[gnu::always_inline]] inline void prefetchLine(const void* address) {
  __builtin_prefetch(address, 0, Level == CacheLevel::L1 ? 3 : 2);
}
#else
template <CacheLevel Level = CacheLevel::L1>
void prefetchLine([[maybe_unused]] const void* address) {
#ifdef _M_X64
  _mm_prefetch(static_cast<const char*>(address),
               Level == CacheLevel::L1 ? _MM_HINT_T0 : _MM_HINT_T1);
#endif
}
#endif

}  // namespace gpuhist
