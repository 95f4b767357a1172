#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace gpuhist::test {

/// Returns the edges 0, 1, ... `binCount`.
inline std::vector<double> makeUnitEdges(std::uint32_t binCount) {
  std::vector<double> edges(binCount + 1);
  std::iota(edges.begin(), edges.end(), 0.0);
  return edges;
}

/// Generates values in [0, `binCount`), in runs of the patterns that the kernels treat differently:
/// uniform, one dominant value, few distinct values, sorted, and values whose packed counters share
/// a word.
inline std::vector<float> generateMixedValues(std::size_t count, std::uint32_t binCount) {
  std::mt19937 random(binCount);
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    // A word of n counters holds bins that are binCount / n apart. Each n gets an index range.
    const std::uint64_t fieldCount = 2 + i * 21 / count % 7;
    const std::uint64_t sharedWordBin =
        random() % fieldCount * ((binCount + fieldCount - 1) / fieldCount) + random() % 3;
    const std::array<std::uint64_t, 6> patterns{random(),
                                                random() % 10 == 0 ? random() : i / 50000,
                                                random() % 7 * 2048,
                                                i / 40,
                                                sharedWordBin,
                                                sharedWordBin};
    values[i] = static_cast<float>(patterns[i * patterns.size() / count] % binCount);
  }
  return values;
}

/// Returns the bin counts for the edges of `makeUnitEdges`.
inline std::vector<std::int64_t> computeReferenceCounts(const std::vector<float>& values,
                                                        std::uint32_t binCount) {
  std::vector<std::int64_t> counts(binCount);
  for (const float value : values) {
    ++counts.at(static_cast<std::size_t>(value));
  }
  return counts;
}

}  // namespace gpuhist::test
