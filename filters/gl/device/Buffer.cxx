#include "gl/Buffer.h"

#include <cstring>
#include <format>
#include <stdexcept>
#include <utility>

#include "gl/Program.h"
#include "gl/context/GlFunctions.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {

Buffer::Buffer(Device& device, std::uint64_t size) : device_(&device), size_(size) {
  const Device::Scope scope(device);
  const GlFunctions& gl = device.functions();
  gl.GenBuffers(1, &name_);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, name_);
  gl.BufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(size), nullptr, GL_STATIC_COPY);
  try {
    throwIfFailed(gl);
  } catch (const DeviceError&) {
    gl.DeleteBuffers(1, &name_);
    throw;
  }
}

Buffer::Buffer(Buffer&& other) noexcept
    : device_(other.device_), name_(std::exchange(other.name_, 0)), size_(other.size_) {}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  std::swap(device_, other.device_);
  std::swap(name_, other.name_);
  std::swap(size_, other.size_);
  return *this;
}

Buffer::~Buffer() {
  if (name_ != 0) {
    device_->deleteGlObjects([this] { device_->functions().DeleteBuffers(1, &name_); });
  }
}

BufferRange Buffer::range(std::uint64_t offset, std::uint64_t size) const {
  if (offset > size_ || size > size_ - offset) {
    throw std::out_of_range(
        std::format("The range with offset {} and size {} exceeds the buffer size of {} bytes.",
                    offset, size, size_));
  }
  return {name_, offset, size};
}

void Buffer::write(const void* data, std::uint64_t size, std::uint64_t offset) {
  const BufferRange target = range(offset, size);
  const Device::Scope scope(*device_);
  barrier(*device_, Barrier::BufferUpdate);
  device_->resources().staging.upload(
      target, 1, [data](std::uint64_t first, std::size_t count, void* out) {
        std::memcpy(out, static_cast<const std::byte*>(data) + first, count);
      });
}

void Buffer::read(void* data, std::uint64_t size, std::uint64_t offset) const {
  const BufferRange source = range(offset, size);
  const Device::Scope scope(*device_);
  device_->resources().staging.download(
      source, 1, [data](std::uint64_t first, std::size_t count, const void* in) {
        std::memcpy(static_cast<std::byte*>(data) + first, in, count);
      });
}

void copyBuffer(Device& device, const BufferRange& from, unsigned toBuffer,
                std::uint64_t toOffset) {
  const Device::Scope scope(device);
  const GlFunctions& gl = device.functions();
  gl.BindBuffer(GL_COPY_READ_BUFFER, from.buffer);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, toBuffer);
  gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                       static_cast<GLintptr>(from.offset), static_cast<GLintptr>(toOffset),
                       static_cast<GLsizeiptr>(from.size));
}

}  // namespace gpuhist::gl
