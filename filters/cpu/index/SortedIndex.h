#pragma once

#include <memory>

#include "core/index/ColumnIndex.h"

namespace gpuhist::cpu {

/// Creates an incomplete index in host memory for the one-axis passes over `tuples`, which must not
/// be empty. `weightBits` bounds the weights, if there are any.
std::unique_ptr<ColumnIndex> createSortedIndex(const TupleColumns& tuples, BitRange weightBits);

}  // namespace gpuhist::cpu
