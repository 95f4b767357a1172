#include "runtime/SharedDevice.h"

#include <utility>

#include "core/base/Errors.h"
#include "gl/DeviceLimits.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist {

SharedDevice::SharedDevice(std::unique_ptr<gl::Context> context, std::string name)
    : context_(std::move(context)), name_(std::move(name)) {}

bool SharedDevice::open() {
  const std::lock_guard lock(mutex_);
  if (!alive()) {
    return false;
  }
  if (device_ == nullptr && failureReason_.empty()) {
    try {
      device_ = std::make_unique<gl::Device>(*context_);
    } catch (const DeviceError& error) {
      failureReason_ = error.what();
    }
  }
  // Written once, so that threads can read them without the lock.
  if (device_ != nullptr && renderer_.empty()) {
    renderer_ = device_->renderer();
    software_ = device_->isSoftware();
    memoryBytes_ = device_->limits().memoryBytes;
  }
  return device_ != nullptr;
}

void SharedDevice::use(const std::function<void(gl::Device&)>& work) {
  const std::lock_guard lock(mutex_);
  if (!open()) {
    device_.reset();
    throw DeviceError(failureReason_.empty() ? "The OpenGL context was destroyed."
                                             : failureReason_);
  }
  inUse_ = true;
  try {
    work(*device_);
  } catch (const DeviceError&) {
    if (device_->detectReset()) {
      failureReason_ = "The OpenGL context was reset.";
    }
    device_.reset();
    inUse_ = false;
    throw;
  } catch (...) {
    inUse_ = false;
    throw;
  }
  inUse_ = false;
}

bool SharedDevice::isUsedByThisThread() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock && inUse_;
}

void SharedDevice::expire(const ColumnId& column) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && !inUse_ && device_ != nullptr) {
    device_->resources().columnCache.expire(column);
  }
}

void SharedDevice::releaseExpired() noexcept {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && !inUse_ && device_ != nullptr) {
    try {
      use([](gl::Device& device) { device.releaseExpired(); });
    } catch (const DeviceError&) {
      return;  // `use` has already destroyed the device and all its buffers.
    }
  }
}

void SharedDevice::releaseAll() noexcept {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && !inUse_) {
    device_.reset();
  }
}

}  // namespace gpuhist
