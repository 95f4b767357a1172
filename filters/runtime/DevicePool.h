#pragma once

#include <atomic>
#include <expected>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "core/backend/Pass.h"
#include "core/base/Errors.h"
#include "gl/kernel/ProgramBinaries.h"
#include "runtime/SharedDevice.h"

namespace gpuhist {

struct DeviceQuery {
  /// Returns a device on one of the application's contexts for which `requireUsable` succeeds, or
  /// else null, after appending a line for each rejected context to `rejections`.
  using HostDeviceFinder =
      std::function<std::shared_ptr<SharedDevice>(const DeviceQuery&, std::string& rejections)>;

  HostDeviceFinder findHostDevice{};  ///< May be empty.
  int rank = 0;                       ///< Selects the GPU of a private context.
  bool hardwareOnly = false;
  bool mayCreate = true;  ///< Whether to create a context, or to wait for one.

  /// Returns `device`, or throws `DeviceError` with the reason that it is not usable.
  std::shared_ptr<SharedDevice> requireUsable(std::shared_ptr<SharedDevice> device) const;
};

/// Selects devices, and owns the one on a private context. Thread-safe.
class DevicePool {
public:
  using Logger = std::function<void(const std::string&)>;
  /// Throws `DeviceError` if it cannot create a matching context.
  using ContextFactory = std::function<std::unique_ptr<gl::Context>(const DeviceQuery&)>;

  /// `log` receives one line for each fallback to the CPU, on any thread.
  explicit DevicePool(Logger log) : log_(std::move(log)) {}

  /// Returns a device of the application, or else the private one. The error has the reason for
  /// each rejection.
  std::expected<std::shared_ptr<SharedDevice>, std::string> find(const DeviceQuery& query);
  void releaseExpired() noexcept;

  /// Null until the private context has been created.
  std::shared_ptr<SharedDevice> getPrivateDevice() const;
  /// False once the private context has turned out to be unavailable or a software renderer.
  bool mayHavePrivateGpu() const { return !noHardware_; }
  /// Creates the private context on another thread, and runs `work` there if it is on a GPU.
  /// Does nothing while an earlier call is running.
  void startWarmUp(int rank, std::function<bool(SharedDevice&)> work);
  /// Whether `work` has returned false since the last call.
  bool takeWarmUpFailure() { return hasWarmUpFailed_.exchange(false); }
  bool isWarmingUp() const { return isWarmingUp_; }
  bool isWarmingUp(const SharedDevice& device) const {
    return isWarmingUp_ && &device == getPrivateDevice().get();
  }
  /// Cancels the work of `startWarmUp` unless it has begun, and waits for the thread.
  void stopWarmUp();

  /// Logs that a pass failed. If the driver is at fault, it blocks that `kind` on the renderer. The
  /// record outlives contexts, so that a kernel which resets the GPU does so only once.
  void reportFailure(const SharedDevice& device, const Pass::Kind& kind, const DeviceError& error);
  bool isBlocked(const SharedDevice& device, const Pass::Kind& kind);

  /// What the private context has compiled during warm-ups.
  gl::ProgramBinaries& getBinaries() { return binaries_; }

  /// Discards the private context and the blocked passes. Later private contexts are created by
  /// `factory`, or as `gl::PrivateContext` if it is empty.
  void setContextFactory(ContextFactory factory);

private:
  std::shared_ptr<SharedDevice> findPrivateDevice(const DeviceQuery& query);
  std::shared_ptr<SharedDevice> createPrivateDevice(const DeviceQuery& query);
  void setPrivateDevice(std::shared_ptr<SharedDevice> device);

  Logger log_;
  gl::ProgramBinaries binaries_;

  std::mutex creationMutex_;  ///< Serializes the changes of the next three members.
  std::shared_ptr<SharedDevice> privateDevice_;
  ContextFactory factory_;
  std::atomic<bool> noHardware_ = false;
  /// Guards the pointer `privateDevice_`. libc++ has no `std::atomic<std::shared_ptr>`.
  mutable std::mutex privateDeviceMutex_;

  std::mutex blockedPassesMutex_;
  std::set<std::pair<std::string, Pass::Kind>> blockedPasses_;

  std::mutex warmUpMutex_;
  std::atomic<bool> isWarmingUp_ = false;
  std::atomic<bool> hasWarmUpFailed_ = false;
  std::jthread warmUpThread_;
};

}  // namespace gpuhist
