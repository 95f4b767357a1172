#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "core/base/ValueType.h"

namespace gpuhist {

/// An order-preserving encoding of a value's bit pattern: adjacent values have adjacent keys. -0
/// immediately precedes +0, and NaNs are outside the interval between the infinities.
using OrderedKey = std::uint64_t;

/// The unsigned integer type with the size of `T`.
template <class T>
using UnsignedOfSameSize = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
constexpr UnsignedOfSameSize<T> kSignBit = UnsignedOfSameSize<T>{1} << (8 * sizeof(T) - 1);

template <class T>
UnsignedOfSameSize<T> encodeKey(T value) {
  const auto bits = std::bit_cast<UnsignedOfSameSize<T>>(value);
  if constexpr (std::is_floating_point_v<T>) {
    return bits ^ ((0 - (bits >> (8 * sizeof(T) - 1))) | kSignBit<T>);
  } else {
    return std::is_signed_v<T> ? bits ^ kSignBit<T> : bits;
  }
}

template <class T>
T decodeKey(OrderedKey key) {
  auto bits = static_cast<UnsignedOfSameSize<T>>(key);
  if constexpr (std::is_floating_point_v<T>) {
    bits ^= ((bits >> (8 * sizeof(T) - 1)) - 1) | kSignBit<T>;
  } else if constexpr (std::is_signed_v<T>) {
    bits ^= kSignBit<T>;
  }
  return std::bit_cast<T>(bits);
}

/// An order-preserving signed encoding. Negating `value` gives the bitwise complement.
inline std::int64_t encodeSignedKey(double value) {
  return decodeKey<std::int64_t>(encodeKey(value));
}

inline double decodeSignedKey(std::int64_t order) {
  return decodeKey<double>(encodeKey(order));
}

/// The nearest double, which is the value itself unless it is a 64-bit integer beyond 2^53.
inline double decodeNearestDouble(ValueType type, OrderedKey key) {
  return visitType(
      type, [key](auto zero) { return static_cast<double>(decodeKey<decltype(zero)>(key)); });
}

}  // namespace gpuhist
