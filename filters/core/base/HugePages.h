#pragma once

#include <cstddef>

#include "core/base/PooledVector.h"

namespace gpuhist {

/// Requests transparent huge pages, which the kernel maps and unmaps several times faster.
void requestHugePages(void* memory, std::size_t bytes);

/// Allocates `count` uninitialized values.
template <class T>
PooledVector<T> allocateLargeVector(std::size_t count) {
  PooledVector<T> values(count);
  requestHugePages(values.data(), count * sizeof(T));
  return values;
}

}  // namespace gpuhist
