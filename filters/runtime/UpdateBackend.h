#pragma once

#include "core/schedule/AdaptiveBackend.h"
#include "cpu/CpuBackend.h"
#include "runtime/ExecutionReport.h"
#include "runtime/GpuAccelerator.h"
#include "runtime/Session.h"

namespace gpuhist {

/// The documented device properties, and the position of this process among the ranks.
struct DeviceOptions {
  DevicePreference preference = DevicePreference::Auto;
  int deviceMemoryLimit = 0;  ///< In MiB, or 0 for the default.
  int hostMemoryLimit = 0;    ///< Likewise.
  DeviceQuery::HostDeviceFinder findHostDevice{};
  int rank = 0;
  int rankCount = 1;
};

/// Assembles the back end of one update from the devices and caches of a session.
class UpdateBackend {
public:
  UpdateBackend(Session& session, DeviceOptions options);
  /// Frees what has expired or exceeds the memory budget, so destroy the update's columns first.
  ~UpdateBackend();
  UpdateBackend(const UpdateBackend&) = delete;
  UpdateBackend& operator=(const UpdateBackend&) = delete;

  /// Call it before the first pass.
  /// @throws InvalidArgumentError if an option is invalid.
  /// @throws DeviceError if the preference is `OpenGL`, which is unavailable.
  void validate();

  AdaptiveBackend& getBackend() { return backend_; }
  GpuAccelerator& getGpu() { return gpu_; }
  ExecutionReport getReport() const;

private:
  Session& session_;
  DeviceOptions options_;
  cpu::CpuBackend cpu_;
  GpuAccelerator gpu_;
  AdaptiveBackend backend_;
};

}  // namespace gpuhist
