#pragma once

/// @file
/// Run-time identifiers for the supported sample types, and their properties.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace gpuhist {

/// The element type of a column or a buffer, in native byte order.
enum class ValueType {
  Int8,     ///< std::int8_t
  UInt8,    ///< std::uint8_t
  Int16,    ///< std::int16_t
  UInt16,   ///< std::uint16_t
  Int32,    ///< std::int32_t
  UInt32,   ///< std::uint32_t
  Int64,    ///< std::int64_t
  UInt64,   ///< std::uint64_t
  Float32,  ///< float (IEEE 754 binary32)
  Float64   ///< double (IEEE 754 binary64)
};

/// Dispatches on a run-time type.
/// @param type Selects the C++ type `T`.
/// @param function Called once as `function(T{})`. Its return type must be the same for every `T`.
/// @return The result of `function`.
template <class Function>
constexpr decltype(auto) visitType(ValueType type, Function&& function) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
  switch (type) {
    case ValueType::Int8:
      return function(std::int8_t{});
    case ValueType::UInt8:
      return function(std::uint8_t{});
    case ValueType::Int16:
      return function(std::int16_t{});
    case ValueType::UInt16:
      return function(std::uint16_t{});
    case ValueType::Int32:
      return function(std::int32_t{});
    case ValueType::UInt32:
      return function(std::uint32_t{});
    case ValueType::Int64:
      return function(std::int64_t{});
    case ValueType::UInt64:
      return function(std::uint64_t{});
    case ValueType::Float32:
      return function(float{});
    default:
      return function(double{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

/// @tparam T An integer type of at most 64 bits, float or double.
/// @return The `ValueType` with the same size, signedness and representation as `T`.
template <class T>
constexpr ValueType getValueType() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? ValueType::Float32 : ValueType::Float64;
  } else {
    const int widthRank = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T) / 2);
    return static_cast<ValueType>(2 * widthRank + (std::is_signed_v<T> ? 0 : 1));
  }
}

/// @return The size of one value of `type`, in bytes.
constexpr std::size_t getValueSize(ValueType type) {
  return visitType(type, [](auto zero) { return sizeof(zero); });
}

/// @return The number of significant bits of `type`, excluding the sign: 31 for Int32, 24 for
/// Float32.
constexpr int getPrecision(ValueType type) {
  return visitType(type, [](auto zero) { return std::numeric_limits<decltype(zero)>::digits; });
}

/// @return Whether `type` is Float32 or Float64.
constexpr bool isFloat(ValueType type) {
  return type == ValueType::Float32 || type == ValueType::Float64;
}

/// @return Whether `type` is a 64-bit integer, so that conversion to double may round.
constexpr bool isWideInteger(ValueType type) {
  return type == ValueType::Int64 || type == ValueType::UInt64;
}

/// @return Whether `type` has negative values, which includes the floating-point types.
constexpr bool isSigned(ValueType type) {
  return visitType(type, [](auto zero) { return std::is_signed_v<decltype(zero)>; });
}

}  // namespace gpuhist
