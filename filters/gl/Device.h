#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "gl/Context.h"
#include "gl/DeviceLimits.h"

struct GladGLContext;

namespace gpuhist::gl {

struct DeviceResources;

/// Owns the resources on one context: programs, staging buffers and resident columns. Only one
/// thread at a time may use it.
class Device {
public:
  /// Keeps the context current. Scopes may be nested; the outermost one restores the application's
  /// context and GL state. An outer scope avoids a context switch in each call.
  class Scope {
  public:
    /// @throws DeviceError if the context cannot be made current.
    explicit Scope(Device& device);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

  private:
    Device& device_;
  };

  /// @param context Must outlive the device.
  /// @throws DeviceError if `context` cannot be entered or cannot run GLSL 4.30 compute shaders.
  explicit Device(Context& context);
  /// Deletes the GL objects. If the context cannot be entered, they were destroyed with it.
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// The `GL_RENDERER` string.
  const std::string& renderer() const;
  /// Whether the renderer runs on the CPU, as llvmpipe does.
  bool isSoftware() const;
  /// An ID that is unique in the process; see `Backend::getDeviceId`.
  std::uint64_t getId() const;

  /// Whether the driver has reported a reset of the context. Queries it only inside a scope.
  bool detectReset();
  /// The limits that kernels are planned for. Modify them only before the first pass. Tests lower
  /// them to reach every kernel with small inputs.
  DeviceLimits& limits();

  /// The size of the columns that are cached in device memory.
  std::uint64_t residentBytes() const;
  /// Frees the buffers of destroyed columns. Enters the context only if there are any.
  void releaseExpired();

  /// From inside a scope, runs `action` with the application's context and GL state restored, and
  /// then reenters the context. Propagates exceptions from `action`.
  /// @throws DeviceError if the context cannot be reentered.
  void runWithCallerContext(const std::function<void()>& action);
  /// Runs `deleteObjects` in a scope. Does nothing if the context, and so its objects, are
  /// destroyed.
  void deleteGlObjects(const std::function<void()>& deleteObjects) noexcept;

  // For internal use by this library.
  DeviceResources& resources() { return *resources_; }
  const GladGLContext& functions() const;

private:
  struct State;

  void enter();
  void leave() noexcept;

  std::unique_ptr<State> state_;
  std::unique_ptr<DeviceResources> resources_;
};

}  // namespace gpuhist::gl
