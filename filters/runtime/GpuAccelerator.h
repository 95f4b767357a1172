#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/schedule/Accelerator.h"
#include "runtime/DevicePool.h"

namespace gpuhist {

namespace gl {
class GlBackend;
}

/// Runs the passes of one update on a device of the pool. Unless `require` was called, a failure is
/// logged, and the update uses no GPU afterward.
class GpuAccelerator final : public Accelerator {
public:
  /// `memoryLimit` is in bytes, or 0 for the device's default.
  GpuAccelerator(DevicePool& pool, DeviceQuery::HostDeviceFinder findHostDevice, int rank,
                 std::uint64_t memoryLimit)
      : pool_(pool),
        query_{.findHostDevice = std::move(findHostDevice), .rank = rank, .hardwareOnly = true},
        memoryLimit_(memoryLimit) {}

  std::uint64_t require() override;
  Status prepare(const Pass& pass, bool mayBlock) override;
  bool select(const Pass& pass) override;
  Residency getResidency(const Pass& pass) override;
  void upload(const Pass& pass, const std::function<bool()>& shouldPause) override;
  std::expected<PassResult, Prerequisites> run(const Pass& pass, Prerequisites allowed,
                                               const ProgressCallback& progress) override;

  /// Uses no GPU from now on. Returns false instead if one is required.
  bool disable();
  /// Lets the device reuse or free the buffer of `column`.
  void evict(const ColumnId& column);

  /// The device that was selected last. Null if there was none.
  const SharedDevice* getDevice() const { return device_.get(); }
  std::uint64_t getUploadedByteCount() const { return uploadedByteCount_; }
  /// The device memory budget for caching time steps. A software renderer uses host memory, so its
  /// budget is 0 unless `memoryLimit` is set.
  std::uint64_t getTimeStepMemoryBudget() const;

private:
  bool findDevice(bool mayCreate);
  /// Runs `work` on the selected device, and handles its failure.
  void use(const Pass& pass, const std::function<void(gl::GlBackend&)>& work, bool mayRetry = true);

  DevicePool& pool_;
  DeviceQuery query_;
  std::uint64_t memoryLimit_;
  std::shared_ptr<SharedDevice> device_;
  bool isRequired_ = false;
  bool isDisabled_ = false;
  std::uint64_t uploadedByteCount_ = 0;
};

}  // namespace gpuhist
