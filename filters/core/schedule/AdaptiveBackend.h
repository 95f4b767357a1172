#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "core/schedule/Accelerator.h"
#include "core/schedule/CostModel.h"
#include "core/schedule/IndexStore.h"

namespace gpuhist {

// State files store these values, so new enumerators must be appended.
enum class DevicePreference { Auto, OpenGL, CPU };

/// The back end of one update. It runs each pass as a scan on the CPU, from a sorted index, or on
/// the GPU, whichever `CostModel` has measured to be fastest.
///
/// Nothing is prepared for a first update. When passes repeat, each is followed by a short slice of
/// preparation: timing the GPU on a prefix of the tuples, uploading, or building the index.
class AdaptiveBackend final : public PassBackend {
public:
  enum class Method : std::uint8_t { HostScan, Index, DeviceScan };

  struct Resources {
    Backend& host;
    Accelerator& accelerator;
    CostModel& costs;
    Cache& cache;
    IndexStore indexes;
  };

  AdaptiveBackend(DevicePreference preference, Resources resources);
  ~AdaptiveBackend() override;
  AdaptiveBackend(const AdaptiveBackend&) = delete;
  AdaptiveBackend& operator=(const AdaptiveBackend&) = delete;

  /// Selects the device for `OpenGL`. Call it before the first pass.
  /// @throws InvalidArgumentError if the preference is invalid.
  /// @throws DeviceError if it is `OpenGL`, which is unavailable.
  void validate();
  /// Sets a function that is called before columns are read, for columns that are loaded on demand.
  /// Such columns get no index.
  void setColumnLoader(std::function<void()> loadColumns) { loadColumns_ = std::move(loadColumns); }

  PassResult run(const Pass& pass, const ProgressCallback& progress) override;
  std::shared_ptr<const ColumnIndex> findIndex(const TupleColumns& tuples, bool isRequired,
                                               const ProgressCallback& progress) override;
  std::uint64_t getDeviceId() const override { return deviceId_; }

  /// How the last pass ran, not counting those that are too small to be scheduled.
  Method getMethod() const { return method_; }

private:
  void loadColumns() const;
  /// Runs `pass` on the accelerator, and loads the columns if it needs an upload.
  std::expected<PassResult, Prerequisites> runOnDevice(const Pass& pass,
                                                       const ProgressCallback& progress);
  /// Runs `pass` on the GPU if that is expected to take less time than on the CPU.
  std::optional<PassResult> tryOnDevice(const Pass& pass, WorkloadCosts& costs,
                                        const ProgressCallback& progress);
  /// Returns the time that has been spent on these columns in earlier updates.
  double recordUse(const Pass& pass, double seconds);
  void prepareDevice(const Pass& pass, WorkloadCosts& costs, const UpdateSeries& series,
                     double earlierTime, double deadline);
  /// Times the GPU on ever longer prefixes of the tuples. Returns false if it is to be continued.
  bool probeDevice(const Pass& pass, WorkloadCosts& costs, double deadline);
  bool usesIndexes() const { return preference_ != DevicePreference::OpenGL && !loadColumns_; }

  DevicePreference preference_;
  Resources resources_;
  std::function<void()> loadColumns_;
  std::uint64_t deviceId_;
  Method method_ = Method::HostScan;
  bool hasMissedIndex_ = false;  ///< If so, a find pass gathers what the index would have had.
  std::uint64_t updateId_;
  double startTime_;
  /// For the columns that are new in this update.
  std::uint64_t distinctByteCount_ = 0;
  std::uint64_t readByteCount_ = 0;
};

}  // namespace gpuhist
