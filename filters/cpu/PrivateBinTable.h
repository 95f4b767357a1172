#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/Kernels.h"

namespace gpuhist::cpu {

/// Maps bin indices to the slots of a thread-private table of bounded size.
///
/// If all indices fit, the table is direct-mapped and may be replicated. Adjacent tuples then use
/// different replicas, which avoids store-to-load dependencies on one counter. Otherwise slots are
/// assigned on demand, and the table is flushed when it is full.
class PrivateBinTable {
public:
  PrivateBinTable(std::uint32_t indexCount, std::size_t bytesPerSlot, std::uint64_t tupleCount,
                  std::size_t threadCount);

  std::size_t capacity() const { return capacity_; }
  bool isDirectMapped() const { return slotBinIndices_.empty(); }
  bool isReplicated() const { return isDirectMapped() && capacity_ > indexCount_; }
  /// Whether the table must be flushed before the next tile.
  bool isFull() const { return !isDirectMapped() && used_ + kTileSize > capacity_; }
  /// Replaces the bin indices in `binIndices` with slots.
  void assignSlots(std::uint32_t* binIndices, std::size_t count);
  std::uint32_t getBinIndex(std::uint32_t slot) const {
    return isDirectMapped() ? slot % indexCount_ : slotBinIndices_[slot];
  }

  /// Groups the used slots by bin index, with `groupSize` (a power of two) indices per group.
  void groupSlots(std::uint32_t groupSize);
  /// Calls `function(slot, binIndex)` for the indices in [first, end), which is not empty. Call
  /// `groupSlots` first.
  template <class Function>
  void forEach(std::uint32_t first, std::uint32_t end, Function&& function) const {
    if (isDirectMapped()) {
      for (std::size_t replicaOffset = 0; replicaOffset < capacity_; replicaOffset += indexCount_) {
        for (std::uint32_t binIndex = first; binIndex < end; ++binIndex) {
          function(replicaOffset + binIndex, binIndex);
        }
      }
      return;
    }
    for (const std::uint32_t slot : getGroupedSlots(first, end)) {
      if (const std::uint32_t binIndex = slotBinIndices_[slot];
          first <= binIndex && binIndex < end) {
        function(slot, binIndex);
      }
    }
  }
  /// The used slots of the groups that overlap [first, end), in a table that is not direct-mapped.
  /// They are followed by `kRowPrefetchDistance` slots, which may be unused.
  std::span<const std::uint32_t> getGroupedSlots(std::uint32_t first, std::uint32_t end) const {
    return {&grouped_[groupStarts_[first >> groupBits_]],
            &grouped_[groupStarts_[((end - 1) >> groupBits_) + 1]]};
  }
  void releaseSlots() { used_ = 0; }

private:
  std::uint32_t indexCount_;
  std::size_t capacity_;
  std::array<std::uint32_t, kLanes> replicaOffsets_{};
  bool alwaysReplicate_ = false;

  std::uint32_t used_ = 0;
  std::vector<std::uint32_t> slotBinIndices_;
  /// The most recently assigned slot for each hash of a bin index.
  std::vector<std::uint32_t> recentSlots_;
  int groupBits_ = 0;
  std::vector<std::uint32_t> groupStarts_;
  std::vector<std::uint32_t> grouped_;
};

}  // namespace gpuhist::cpu
