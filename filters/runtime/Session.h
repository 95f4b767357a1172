#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <cstdlib>

#include "core/column/Cache.h"
#include "core/schedule/CostModel.h"
#include "runtime/DevicePool.h"

namespace gpuhist {

/// Owns all state that outlives an update: devices, cached results and measurements. Updates share
/// it, so that they share the uploads and the results for one input.
class Session {
public:
  explicit Session(DevicePool::Logger log) : devices(std::move(log)) {}
  virtual ~Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  DevicePool devices;
  CostModel costs;
  Cache results;

  /// Frees the results and device buffers of destroyed columns. A buffer that cannot be freed
  /// safely now is freed by a later call. Safe on any thread, in a destructor and during a render.
  ///
  /// With `keepsBuffers`, the next update reuses the buffers, which is faster than allocating.
  void releaseExpired(bool keepsBuffers = false) noexcept;
  /// Called when the process exits.
  virtual void shutDown();
  /// Stops using the drivers without any call to them, which may have been unloaded, or belong to
  /// the parent of a forked process.
  void abandonDevices() { hasDevices_ = false; }
  bool hasDevices() const { return hasDevices_; }
  void stopWarmUp();

  /// Returns `limit`, or if that is 0 the default budget of `results`, from the memory that is
  /// available now. `rankCount` ranks may be doing the same.
  std::uint64_t getHostMemoryBudget(std::uint64_t limit, int rankCount);
  /// Evicts the `results` that exceed that budget.
  void enforceHostMemoryBudget(std::uint64_t limit, int rankCount);

private:
  /// Frees the expired buffers on the contexts of the application.
  virtual void releaseHostBuffers() noexcept {}

  std::atomic<bool> hasDevices_ = true;
  /// The last default budget, which spares most updates from reading the available memory.
  std::atomic<std::uint64_t> defaultBudget_ = std::uint64_t{64} << 20;
};

/// Registers `handler` to run in the child process after each `fork`. Windows has no `fork`.
void registerForkHandler(void (*handler)());

/// Returns the session of type `T` in this library. Call it first on the main thread. It is never
/// destroyed: static destructors may delete data, and the drivers may be unloaded by then.
template <std::derived_from<Session> T>
T& getStaticSession() {
  static T& session = []() -> T& {
    std::atexit([] { getStaticSession<T>().shutDown(); });
    registerForkHandler([] { getStaticSession<T>().abandonDevices(); });
    // A driver that the warm-up thread loads registers its exit handlers after ours, so they run
    // first. Only the thread-local destructors of the exiting thread precede them.
    thread_local const struct WarmUpGuard {
      ~WarmUpGuard() { getStaticSession<T>().stopWarmUp(); }
    } guard;
    return *new T;
  }();
  return session;
}

}  // namespace gpuhist
