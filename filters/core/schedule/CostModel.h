#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <mutex>

#include "core/backend/Pass.h"
#include "core/schedule/Tuning.h"

namespace gpuhist {

/// The minimum of the last three measurements, which ignores an occasional delay.
class RecentMinimum {
public:
  void add(double value) { values_[count_++ % values_.size()] = value; }
  /// Infinite before the first measurement.
  double get() const { return std::ranges::min(values_); }
  std::uint64_t getCount() const { return count_; }

private:
  static constexpr double kUnknown = std::numeric_limits<double>::infinity();

  std::array<double, 3> values_{kUnknown, kUnknown, kUnknown};
  std::uint64_t count_ = 0;
};

/// Equal for passes whose times are about proportional to their tuple counts.
struct Workload {
  Workload(const Pass& pass, bool isIndexed);
  auto operator<=>(const Workload&) const = default;

  Pass::Kind kind;
  int tupleCountClass;
  int tableSizeClass;
  bool usesIndex;
};

/// The measurements of one workload. Times are in seconds.
struct WorkloadCosts {
  RecentMinimum hostTimePerTuple;
  RecentMinimum residentTimePerTuple;  ///< On the GPU, without an upload.
  RecentMinimum uploadTimePerByte;

  std::uint64_t probeTupleCount = kFirstProbeTupleCount;
  double shorterProbeTime = std::numeric_limits<double>::infinity();  ///< Of the previous length.
  double timeUntilProbe = 0;  ///< Counts down while the workload runs on the CPU.
  double retryTime = kFirstRetrySeconds;

  /// Records a pass on the GPU.
  void addDeviceTime(double seconds, std::uint64_t tupleCount, std::uint64_t uploadedByteCount);
  /// False if a measurement is missing.
  bool isDeviceFaster(std::uint64_t tupleCount, double uploadedByteCount) const;
  void postponeProbe();
};

/// The updates that ran one kind of pass on the CPU, and for long enough that a GPU could help.
struct UpdateSeries {
  std::uint64_t updateCount = 0;
  std::uint64_t lastUpdateId = 0;
  double startTime = 0;
  double hostTime = 0;

  void add(std::uint64_t updateId, double now, double seconds);
  /// Whether enough further updates can be expected to pay for a context and a program.
  bool isRepeating(double now) const;
};

/// What the updates of a process have measured on this machine. Thread-safe, although concurrent
/// updates may overwrite each other's measurements.
class CostModel {
public:
  /// Returns seconds since any fixed time. Thread-safe.
  using Clock = std::function<double()>;

  static double readSteadyClock() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  /// Discards all measurements. No update may be running.
  void reset(Clock clock = readSteadyClock);
  double now() const { return clock_(); }
  std::uint64_t createUpdateId() { return ++lastUpdateId_; }

  WorkloadCosts getCosts(const Workload& workload);
  void setCosts(const Workload& workload, const WorkloadCosts& costs);
  /// Returns the series after the addition.
  UpdateSeries addToSeries(const Pass::Kind& kind, std::uint64_t updateId, double seconds);

  /// How often the last update with new columns read each of their bytes. An upload is shared by
  /// that many passes.
  double getReuseFactor() const { return reuseFactor_; }
  void setReuseFactor(double factor) { reuseFactor_ = factor; }

private:
  Clock clock_ = readSteadyClock;
  std::atomic<std::uint64_t> lastUpdateId_ = 0;
  std::atomic<double> reuseFactor_ = 1;
  std::mutex mutex_;
  std::map<Workload, WorkloadCosts> costs_;
  std::map<Pass::Kind, UpdateSeries> series_;
};

}  // namespace gpuhist
