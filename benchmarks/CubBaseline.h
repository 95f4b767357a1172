#pragma once

#include <vector>

#include "Cases.h"

namespace gpuhist::bench {

/// With five million bins, CUB 3.0 writes out of bounds.
constexpr int kMaxCubBinCount = 1 << 20;

/// CUB's `HistogramEven` over [0, 1) on resident values, with the counts read into pinned memory.
/// CUB bins values near an edge inexactly, so only the total is checked.
BenchmarkCase makeCubCase(const std::vector<float>& values, int binCount);

}  // namespace gpuhist::bench
