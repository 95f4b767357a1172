#pragma once

#include <hwy/base.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/base/Prefetch.h"
#include "cpu/Kernels.h"

namespace gpuhist::cpu {

/// Reads tiles, padded to a multiple of `kLanes` by repeating the last value. Each read invalidates
/// the previous result.
class TileReader {
public:
  const void* read(const Column& column, Tile tile) {
    if (tile.count == padToVectorSize(tile.count)) {
      const void* values = column.read(tile.first, tile.count, scratch_.data());
      recordPrefetchRange(tile, values, getValueSize(column.type()));
      return values;
    }
    column.copy(tile.first, tile.count, scratch_.data());
    const std::size_t size = getValueSize(column.type());
    for (std::size_t i = tile.count; i < padToVectorSize(tile.count); ++i) {
      std::memcpy(&scratch_[i * size], &scratch_[(i - 1) * size], size);
    }
    return scratch_.data();
  }

  /// Prefetches `count` tuples, `kL2PrefetchDistance` after index `first` of the current tile, in
  /// the columns that were read without a copy. Calls that are spread over the
  /// processing of a tile overlap memory access with computation.
  HWY_INLINE void prefetchTuples(std::size_t first, std::size_t count) const {
    constexpr std::size_t kLineBytes = 64;
    for (std::size_t i = 0; i < prefetchRangeCount_; ++i) {
      const auto [values, size] = prefetchRanges_[i];
      for (std::size_t offset = first * size; offset < (first + count) * size;
           offset += kLineBytes) {
        prefetchLine<CacheLevel::L2>(values + kL2PrefetchDistance * size + offset);
      }
    }
  }

private:
  struct PrefetchRange {
    const std::byte* values;
    std::size_t size;
  };

  void recordPrefetchRange(Tile tile, const void* values, std::size_t size) {
    prefetchRangeCount_ =
        std::exchange(currentTileStart_, tile.first) == tile.first ? prefetchRangeCount_ : 0;
    if (values != scratch_.data() && prefetchRangeCount_ < prefetchRanges_.size()) {
      prefetchRanges_[prefetchRangeCount_++] = {static_cast<const std::byte*>(values), size};
    }
  }

  /// Three axes, the weight, the state and the value column.
  std::array<PrefetchRange, 6> prefetchRanges_{};
  std::size_t prefetchRangeCount_ = 0;
  std::uint64_t currentTileStart_ = 0;
  alignas(64) std::array<std::byte, kTileSize * sizeof(double)> scratch_;
};

}  // namespace gpuhist::cpu
