#pragma once

#include "core/base/OrderedKey.h"
#include "core/base/PooledVector.h"

namespace gpuhist {

/// Sorts `keys`, with a parallel sample sort if there are many.
void sortKeys(PooledVector<OrderedKey>& keys);

}  // namespace gpuhist
