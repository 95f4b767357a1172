#include "gl/device/ZeroedBufferArena.h"

#include <algorithm>
#include <utility>

#include "core/base/IntegerMath.h"
#include "gl/config/Tuning.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {
namespace {

constexpr std::uint64_t kZeroedBytesPerInvocation = 16;

}  // namespace

struct ZeroedBufferArena::Block {
  BufferPool::PooledBuffer buffer;
  CompletionCheck completion{};
  CompletionCounters reported{};
};

ZeroedBufferArena::Range ZeroedBufferArena::allocate(std::uint64_t size) {
  const DeviceLimits& limits = device_.limits();
  const std::uint64_t step = roundUp(size, limits.storageAlignment);
  if (step > remaining_.size) {
    const std::uint64_t blockBytes =
        std::min({std::max(kOutputsPerBlock * step, kMinBlockBytes), kMaxBlockBytes,
                  limits.memoryBytes / kMemoryPerBlock, limits.storageBlockBytes});
    if (step > blockBytes / 2) {
      return allocateBlock(size);
    }
    release();
    remaining_ = allocateBlock(blockBytes);
  }
  Range allocation = remaining_;
  allocation.size = size;
  remaining_.offset += step;
  remaining_.size -= step;
  return allocation;
}

ZeroedBufferArena::Range ZeroedBufferArena::allocateBlock(std::uint64_t size) {
  DeviceResources& resources = device_.resources();
  const std::uint64_t invocations = divideRoundingUp(size, kZeroedBytesPerInvocation);
  const auto block =
      std::make_shared<Block>(resources.pool.acquire(invocations * kZeroedBytesPerInvocation));
  const BufferPool::PooledBuffer counters = resources.pool.acquire(sizeof(CompletionCounters));
  counters->write(&block->reported, sizeof(CompletionCounters));
  if (!readback_) {
    readback_.emplace(device_, sizeof(CompletionCounters));
  }
  receiveCounters();

  // Uses a shader, because NVIDIA's buffer clear takes 45 microseconds per MiB.
  Program& program = resources.kernels.get({Kernel::ClearBuffer});
  block->completion.expectDispatch(program, invocations);
  barrier(device_, Barrier::Storage);
  program.dispatch({block->buffer.range(), counters.range()},
                   static_cast<std::int64_t>(invocations));
  barrier(device_, Barrier::BufferUpdate);
  readback_->startDownload(counters.range());
  pendingBlock_ = block;
  return {block->buffer->range(0, size), block};
}

void ZeroedBufferArena::receiveCounters() {
  if (const std::shared_ptr<Block> block = std::exchange(pendingBlock_, {}).lock()) {
    block->reported = *reinterpret_cast<const CompletionCounters*>(
        readback_->waitAndMap(sizeof(CompletionCounters)));
  }
}

void ZeroedBufferArena::verifyClear(const Range& range) {
  receiveCounters();
  const Block& block = *range.block;
  if (block.reported != block.completion.getExpectedCounters()) {
    release();  // Later passes must not allocate from the same block.
    block.completion.verify(device_, Kernel::ClearBuffer, block.reported);
  }
}

void ZeroedBufferArena::read(const Range& range, void* data) {
  range.block->buffer->read(data, range.size, range.offset);
  verifyClear(range);
}

}  // namespace gpuhist::gl
