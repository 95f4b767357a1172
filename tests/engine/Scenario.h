#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "engine/Harness.h"

namespace gpuhist::test {

/// Generates seeded random data and options, biased towards edge cases.
class RandomGenerator {
public:
  /// Pass --gtest_random_seed=N to generate different cases.
  explicit RandomGenerator(int seed);

  std::uint64_t generateBelow(std::uint64_t count) { return bits_() % count; }
  bool isOneIn(std::uint64_t count) { return generateBelow(count) == 0; }
  double generateFraction() { return static_cast<double>(bits_() >> 11U) * 0x1p-53; }
  template <class T>
  T chooseFrom(const std::vector<T>& choices) {
    return choices[generateBelow(choices.size())];
  }

  ValueType generateType();
  /// Excludes the 64-bit integer types.
  ValueType generateSummableType();
  /// Samples a random distribution: ties, a dominant value, a large offset, random bits and so on.
  /// May include zeros, NaNs, infinities and the limits of `type`.
  Values generateValues(ValueType type, std::size_t size);
  std::vector<TupleState> generateStates(std::size_t size);
  /// Uses a random scale and rule. Edges often coincide with elements of `values`.
  AxisOptions generateAxisOptions(const Values& values, std::int64_t maxBinCount);

private:
  std::mt19937_64 bits_;
};

struct Scenario {
  HistogramOptions request;
  Blocks blocks;
};

/// Generates random options, and blocks with about `size` tuples in total. Without `axisCount`,
/// there are one to three axes.
Scenario generateScenario(RandomGenerator& generator, std::size_t size, std::int64_t maxBinCount,
                          std::optional<std::size_t> axisCount = {});

}  // namespace gpuhist::test
