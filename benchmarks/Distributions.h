#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuhist::bench {

/// The distributions of the main benchmark matrix.
const std::vector<std::string>& getMainDistributions();
/// Further distributions, with odd value counts, including one for each raw float32 file in the
/// directory GPUHISTOGRAM_BENCH_FILES (an environment variable).
std::vector<std::string> getExtraDistributions();

/// Returns 2^n, where n is the environment variable GPUHISTOGRAM_BENCH_LOG2 (default 28).
std::int64_t getValueCount();

/// Returns about `getValueCount()` cached values in [0, 1). Each `stream` is independent.
const std::vector<float>& getSamples(std::string_view name, int stream = 0);

/// Counts the values between `edges` by direct comparison. The last edge is inclusive.
std::vector<std::int64_t> computeReferenceCounts(const float* values, std::int64_t count,
                                                 const std::vector<double>& edges);

}  // namespace gpuhist::bench
