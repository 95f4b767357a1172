#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace gpuhist {

/// std::bit_width for any non-negative integer; 0 for 0.
constexpr int bitWidth(std::uint64_t value) {
  return std::bit_width(value);
}

/// The largest power of two that does not exceed `value`; 1 for 0.
constexpr std::uint64_t floorPowerOfTwo(std::uint64_t value) {
  return std::bit_floor(value | 1U);
}

constexpr std::uint64_t divideRoundingUp(std::uint64_t value, std::uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t step) {
  return divideRoundingUp(value, step) * step;
}

/// Rounds `size` up to one of four size classes per power of two, so that a pooled allocation can
/// be reused after a small change of size. `minStep` is a power of two.
constexpr std::uint64_t roundUpToSizeClass(std::uint64_t size, std::uint64_t minStep) {
  return roundUp(std::max<std::uint64_t>(size, 1), std::max(floorPowerOfTwo(size) / 4, minStep));
}

}  // namespace gpuhist
