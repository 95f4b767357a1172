#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace gpuhist {

/// Combines `value` into `hash` with the SplitMix64 finalizer. The result is identical on all
/// ranks.
inline std::uint64_t combineHash(std::uint64_t hash, std::uint64_t value) {
  const auto mixBits = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  };
  return mixBits(mixBits(hash + 0x9e3779b97f4a7c15) + value);
}

/// Combines `count` doubles into `hash`. -0.0 and +0.0 have the same hash.
inline std::uint64_t hashDoubles(std::uint64_t hash, const double* values, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    hash = combineHash(hash, std::bit_cast<std::uint64_t>(values[i] + 0.0));
  }
  return hash;
}

}  // namespace gpuhist
