#include "gl/memory/BufferPool.h"

#include <algorithm>
#include <utility>

#include "core/base/IntegerMath.h"
#include "gl/config/Tuning.h"

namespace gpuhist::gl {

BufferPool::BufferPool(Device& device) : device_(device) {
  idle_.reserve(kMaxIdleBufferCount + 1);
}

void BufferPool::release(std::unique_ptr<Buffer> buffer) {
  idle_.push_back(std::move(buffer));
  std::uint64_t bytes = 0;
  for (const std::unique_ptr<Buffer>& idle : idle_) {
    bytes += idle->size();
  }
  const std::uint64_t maxBytes =
      std::max(device_.limits().memoryBytes / 16, kMaxIdleBufferCount * kMinBufferBytes);
  while (idle_.size() > kMaxIdleBufferCount || bytes > maxBytes) {
    bytes -= idle_.front()->size();
    idle_.erase(idle_.begin());
  }
}

BufferPool::PooledBuffer BufferPool::acquire(std::uint64_t size) {
  const std::uint64_t requiredBytes = roundUpToSizeClass(size, kMinBufferBytes);
  const auto match = std::ranges::find_if(idle_, [&](const auto& buffer) {
    return requiredBytes <= buffer->size() && buffer->size() <= 2 * requiredBytes;
  });
  if (match == idle_.end()) {
    return {{new Buffer(device_, requiredBytes), {this}}, size};
  }
  PooledBuffer pooled{{match->release(), {this}}, size};
  idle_.erase(match);
  return pooled;
}

}  // namespace gpuhist::gl
