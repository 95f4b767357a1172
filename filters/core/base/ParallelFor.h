#pragma once

#include <cstdint>
#include <functional>

namespace gpuhist {

/// The number of bins that amortizes the cost of a task, at 1 to 2 ns per bin.
constexpr std::uint64_t kBinsPerTask = 1U << 14;
/// The grain size for loops that evaluate a logarithm or a power per bin.
constexpr std::uint64_t kLogarithmsPerTask = kBinsPerTask / 16;

/// Calls `work(begin, end)` in parallel on ranges that cover [0, size). If `size` is at most
/// `grainSize`, it runs on the calling thread and starts no other threads.
void parallelFor(std::uint64_t size, std::uint64_t grainSize,
                 const std::function<void(std::uint64_t, std::uint64_t)>& body);

}  // namespace gpuhist
