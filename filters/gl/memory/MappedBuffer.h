#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "gl/Buffer.h"

namespace gpuhist::gl {

/// A mapped buffer in host memory, for transfers. Use it inside a `Device::Scope`.
class MappedBuffer {
public:
  MappedBuffer(Device& device, std::uint64_t size);

  /// Each starts an asynchronous copy between the start of this buffer and the given range.
  void startUpload(const BufferRange& target);
  void startDownload(const BufferRange& source);

  /// Waits for the last copy and maps the first `size` bytes. The pointer is valid until the next
  /// copy.
  std::byte* waitAndMap(std::uint64_t size);

private:
  void unmap();
  void insertFence();

  Device& device_;
  Buffer buffer_;
  bool isPersistent_;
  std::byte* mapped_ = nullptr;
  std::shared_ptr<void> fence_;
};

}  // namespace gpuhist::gl
