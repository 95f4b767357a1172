#pragma once

#include <cstddef>
#include <cstdint>

#include "gl/Device.h"

namespace gpuhist::gl {

/// A non-owning reference to a byte range of a GL buffer object.
struct BufferRange {
  unsigned buffer = 0;  ///< The GL name of the buffer, or 0 for none.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  /// Returns the first `bytes` bytes of this range, without a bounds check.
  BufferRange front(std::uint64_t bytes) const { return {buffer, offset, bytes}; }
};

/// Owns a storage buffer in device memory. Sizes and offsets are in bytes.
class Buffer {
public:
  /// Allocates a buffer with undefined contents.
  /// @param device Must outlive the buffer.
  /// @param size The size in bytes.
  /// @throws DeviceError if the allocation fails.
  Buffer(Device& device, std::uint64_t size);
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  /// The GL name of the buffer object.
  unsigned name() const { return name_; }
  std::uint64_t size() const { return size_; }
  /// Returns the `size` bytes that start at `offset`.
  /// @throws std::out_of_range if the range exceeds the buffer.
  BufferRange range(std::uint64_t offset, std::uint64_t size) const;
  /// Returns the range of the entire buffer.
  BufferRange whole() const { return {name_, 0, size_}; }

  /// Uploads `size` bytes from `data` to `offset`. `data` may be reused when the call returns.
  /// @throws std::out_of_range if the range exceeds the buffer.
  /// @throws DeviceError if the transfer fails.
  void write(const void* data, std::uint64_t size, std::uint64_t offset = 0);

  /// Downloads `size` bytes from `offset` to `data`. Blocks, and includes all earlier shader
  /// writes.
  /// @throws std::out_of_range if the range exceeds the buffer.
  /// @throws DeviceError if the transfer fails.
  void read(void* data, std::uint64_t size, std::uint64_t offset = 0) const;

private:
  Device* device_;
  unsigned name_ = 0;
  std::uint64_t size_;
};

/// Starts a device-side copy of `from` to byte `toOffset` of the buffer object `toBuffer`. To
/// include earlier shader writes, first call `barrier` with `Barrier::BufferUpdate`.
void copyBuffer(Device& device, const BufferRange& from, unsigned toBuffer, std::uint64_t toOffset);

}  // namespace gpuhist::gl
