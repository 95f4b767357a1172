#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gl/Buffer.h"

namespace gpuhist::gl {

/// Reuses scratch buffers across passes, because an allocation can take longer than a pass.
class BufferPool {
public:
  struct Releaser {
    BufferPool* pool;
    void operator()(Buffer* buffer) const { pool->release(std::unique_ptr<Buffer>(buffer)); }
  };

  /// Returns its buffer to the pool on destruction.
  struct PooledBuffer : std::unique_ptr<Buffer, Releaser> {
    std::uint64_t requestedBytes;  ///< The buffer may be larger.

    BufferRange range() const { return get()->range(0, requestedBytes); }
  };

  explicit BufferPool(Device& device);

  PooledBuffer acquire(std::uint64_t size);
  void clear() { idle_.clear(); }

private:
  void release(std::unique_ptr<Buffer> buffer);

  Device& device_;
  std::vector<std::unique_ptr<Buffer>> idle_;  ///< In order of release, oldest first.
};

}  // namespace gpuhist::gl
