#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include "core/base/ParallelFor.h"

namespace gpuhist {

/// Allocates memory aligned to a cache line. Recently released large blocks are reused, because the
/// page faults of new memory take longer than an update takes to fill it.
void* allocatePooled(std::size_t bytes);
void releasePooled(void* memory, std::size_t bytes) noexcept;

template <class T>
struct PooledAllocator {
  using value_type = T;

  PooledAllocator() = default;
  template <class Other>
  PooledAllocator(const PooledAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocatePooled(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) { releasePooled(items, count * sizeof(T)); }
  template <class Item>
  void construct(Item* address) {
    new (address) Item;
  }

  friend bool operator==(PooledAllocator /*left*/, PooledAllocator /*right*/) { return true; }
};

/// A vector for large numeric arrays, such as one element per bin. Elements are left uninitialized
/// unless a value is given, so that the first write can be parallel.
template <class T>
using PooledVector = std::vector<T, PooledAllocator<T>>;

/// Evaluates `valueAt(index)` in parallel for each index in [0, size).
template <class ValueAt>
auto tabulate(std::size_t size, const ValueAt& valueAt, std::uint64_t grain = kBinsPerTask) {
  PooledVector<decltype(valueAt(size))> values(size);
  parallelFor(size, grain, [&](std::size_t index, std::size_t end) {
    const ValueAt localValueAt =
        valueAt;  // A local copy cannot alias `out`, so the loop vectorizes.
    for (auto* out = values.data(); index < end; ++index) {
      out[index] = localValueAt(index);
    }
  });
  return values;
}

template <class T>
PooledVector<T> makeFilledVector(std::size_t size, T value) {
  return tabulate(size, [value](std::size_t /*index*/) { return value; }, 4 * kBinsPerTask);
}

}  // namespace gpuhist
