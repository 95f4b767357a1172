#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "core/backend/Backend.h"
#include "core/column/ColumnId.h"
#include "gl/Context.h"
#include "gl/Device.h"

namespace gpuhist {

/// A context and its `gl::Device`. All filters share it, and their passes are serialized.
class SharedDevice {
public:
  /// `name` is the value of the `device` field data in the output.
  SharedDevice(std::unique_ptr<gl::Context> context, std::string name);

  const std::string& name() const { return name_; }
  /// See `Backend::getDeviceId`.
  std::uint64_t getId() const { return id_; }
  bool alive() const { return context_->alive(); }

  /// Creates the device if necessary. Returns false, permanently, after a failure or a context
  /// reset.
  bool open();
  // Set by `open`.
  const std::string& renderer() const { return renderer_; }
  bool isSoftware() const { return software_; }
  std::uint64_t memoryBytes() const { return memoryBytes_; }
  const std::string& failureReason() const { return failureReason_; }

  /// Runs `work` with exclusive access to the device. A `DeviceError` destroys the device and its
  /// buffers; the next call creates a new one.
  void use(const std::function<void(gl::Device&)>& work);
  /// Whether the calling thread is inside `use`, for example in a progress observer.
  bool isUsedByThisThread();

  // These do nothing while the device is in use.
  void expire(const ColumnId& column);
  void releaseExpired() noexcept;
  void releaseAll() noexcept;

private:
  std::unique_ptr<gl::Context> context_;
  std::string name_;
  std::uint64_t id_ = createDeviceId();
  std::string renderer_;
  bool software_ = false;
  std::uint64_t memoryBytes_ = 0;
  std::string failureReason_;

  std::recursive_mutex mutex_;
  bool inUse_ = false;
  std::unique_ptr<gl::Device> device_;
};

}  // namespace gpuhist
