#pragma once

#include <cstddef>
#include <type_traits>

#include "core/backend/Backend.h"

namespace gpuhist::cpu {

/// The contents of a `SortedIndex`.
struct SortedSamples {
  ValueType keyType = ValueType::Float32;
  ValueType weightType = ValueType::Float32;
  /// Unsigned integers of the size of `keyType`, in increasing order.
  PooledVector<std::byte> keys;
  /// Values of `weightType`, in the order of `keys`. Empty if there is no weight.
  PooledVector<std::byte> weights;
  /// All samples count as `binned`.
  TupleCounts tupleCounts;
};

/// Calls `function` with a typed pointer to the unsigned integers in `bytes`, which have the size
/// of `type`.
decltype(auto) visitWords(ValueType type, auto& bytes, const auto& function) {
  return visitType(type, [&](auto zero) -> decltype(auto) {
    using Word = UnsignedOfSameSize<decltype(zero)>;
    using Qualified = std::conditional_t<std::is_const_v<std::remove_reference_t<decltype(bytes)>>,
                                         const Word, Word>;
    return function(reinterpret_cast<Qualified*>(bytes.data()));
  });
}

}  // namespace gpuhist::cpu
