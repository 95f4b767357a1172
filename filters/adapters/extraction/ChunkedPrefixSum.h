#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/base/IntegerMath.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {

/// Computes output offsets in parallel for items that each produce a variable number of values. The
/// first pass counts the values of each chunk of items, and the second pass writes them.
class ChunkedPrefixSum {
public:
  /// `count(begin, end)` returns the number of values of the items [begin, end).
  template <class Count>
  ChunkedPrefixSum(std::uint64_t itemCount, Count count, bool isParallel = true)
      : itemCount_(itemCount),
        starts_(divideRoundingUp(itemCount, kChunkSize) + 1),
        grain_(isParallel ? 1 : starts_.size()) {
    forEachChunk(
        [&](std::size_t chunk, auto begin, auto end) { starts_[chunk + 1] = count(begin, end); });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  std::int64_t total() const { return starts_.back(); }

  /// Calls `write(begin, end, outputOffset)` for each chunk that has values.
  template <class Write>
  void fill(Write write) const {
    forEachChunk([&](std::size_t chunk, auto begin, auto end) {
      if (starts_[chunk] != starts_[chunk + 1]) {
        write(begin, end, starts_[chunk]);
      }
    });
  }

private:
  static constexpr std::uint64_t kChunkSize = 2048;

  template <class Visit>
  void forEachChunk(Visit visit) const {
    parallelFor(starts_.size() - 1, grain_, [&](std::uint64_t chunk, std::uint64_t end) {
      for (; chunk < end; ++chunk) {
        visit(chunk, chunk * kChunkSize, std::min((chunk + 1) * kChunkSize, itemCount_));
      }
    });
  }

  std::uint64_t itemCount_;
  std::vector<std::int64_t> starts_;
  std::uint64_t grain_;
};

}  // namespace gpuhist
