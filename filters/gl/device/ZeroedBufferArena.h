#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "gl/kernel/CompletionCheck.h"
#include "gl/memory/BufferPool.h"
#include "gl/memory/MappedBuffer.h"

namespace gpuhist::gl {

/// Allocates zeroed ranges for kernel outputs. Small ranges are suballocated from a block that is
/// cleared once, because every clear has the fixed cost of a dispatch. Use it inside a
/// `Device::Scope`.
class ZeroedBufferArena {
public:
  struct Block;
  struct Range : BufferRange {
    std::shared_ptr<Block> block;
  };

  explicit ZeroedBufferArena(Device& device) : device_(device) {}

  /// `size` must be a multiple of 4, and must not exceed a storage block.
  Range allocate(std::uint64_t size);
  /// Throws `DeviceFault` if the clear of `range` did not complete. Call it after reading the
  /// range: the counters of the clear have then arrived, so it does not block.
  void verifyClear(const Range& range);
  /// Downloads `range` to `data`, and calls `verifyClear`.
  void read(const Range& range, void* data);
  void release() { remaining_ = {}; }

private:
  Range allocateBlock(std::uint64_t size);
  void receiveCounters();

  Device& device_;
  Range remaining_;
  /// Receives the completion counters of `pendingBlock_`.
  std::optional<MappedBuffer> readback_;
  std::weak_ptr<Block> pendingBlock_;
};

}  // namespace gpuhist::gl
