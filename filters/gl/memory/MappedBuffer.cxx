#include "gl/memory/MappedBuffer.h"

#include <format>

#include "gl/context/GlFunctions.h"

namespace gpuhist::gl {
namespace {

constexpr GLbitfield kReadWriteAccess = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
constexpr GLbitfield kPersistentAccess =
    kReadWriteAccess | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
constexpr GLuint64 kFenceTimeoutSeconds = 600;

}  // namespace

MappedBuffer::MappedBuffer(Device& device, std::uint64_t size)
    : device_(device), buffer_(device, 0), isPersistent_(device.limits().persistentMapping) {
  const GlFunctions& gl = device.functions();
  gl.BindBuffer(GL_COPY_READ_BUFFER, buffer_.name());
  if (isPersistent_) {
    gl.BufferStorage(GL_COPY_READ_BUFFER, static_cast<GLsizeiptr>(size), nullptr,
                     kPersistentAccess | GL_CLIENT_STORAGE_BIT);
  } else {
    gl.BufferData(GL_COPY_READ_BUFFER, static_cast<GLsizeiptr>(size), nullptr, GL_STREAM_READ);
  }
  throwIfFailed(gl);
  waitAndMap(size);
}

void MappedBuffer::startUpload(const BufferRange& target) {
  unmap();
  copyBuffer(device_, {buffer_.name(), 0, target.size}, target.buffer, target.offset);
  insertFence();
}

void MappedBuffer::startDownload(const BufferRange& source) {
  unmap();
  copyBuffer(device_, source, buffer_.name(), 0);
  insertFence();
}

std::byte* MappedBuffer::waitAndMap(std::uint64_t size) {
  const GlFunctions& gl = device_.functions();
  if (fence_) {
    const GLenum status = gl.ClientWaitSync(static_cast<GLsync>(fence_.get()), 0,
                                            kFenceTimeoutSeconds * 1'000'000'000);
    throwIfFailed(gl);
    if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED) {
      throw DeviceFault(std::format("glClientWaitSync returned {:#06x}, with a timeout of {} s.",
                                    status, kFenceTimeoutSeconds));
    }
    fence_.reset();
  }
  unmap();
  if (mapped_ == nullptr) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer_.name());
    mapped_ = static_cast<std::byte*>(
        gl.MapBufferRange(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(size),
                          isPersistent_ ? kPersistentAccess : kReadWriteAccess));
  }
  if (mapped_ == nullptr) {
    throwIfFailed(gl);
    throw OutOfMemory();
  }
  return mapped_;
}

void MappedBuffer::unmap() {
  if (!isPersistent_ && mapped_ != nullptr) {
    device_.functions().BindBuffer(GL_COPY_READ_BUFFER, buffer_.name());
    device_.functions().UnmapBuffer(GL_COPY_READ_BUFFER);
    mapped_ = nullptr;
  }
}

void MappedBuffer::insertFence() {
  const GlFunctions& gl = device_.functions();
  fence_.reset(
      static_cast<void*>(gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)),
      [&device = device_](void* sync) {
        device.deleteGlObjects([&] { device.functions().DeleteSync(static_cast<GLsync>(sync)); });
      });
  gl.Flush();
}

}  // namespace gpuhist::gl
