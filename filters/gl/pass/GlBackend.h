#pragma once

#include <cstdint>
#include <expected>
#include <functional>

#include "core/backend/Pass.h"
#include "gl/Device.h"

namespace gpuhist::gl {

class ColumnStreamer;

/// Runs the passes as compute shaders. Each pass enters and leaves the context. If the GPU runs out
/// of memory, the pass is retried with smaller chunks. Unrecoverable failures throw `DeviceError`.
class GlBackend final : public PassBackend {
public:
  /// `memoryLimit` is the maximum size of the input data on the GPU, in bytes; 0 selects the
  /// device's default.
  explicit GlBackend(Device& device, std::uint64_t memoryLimit = 0);

  PassResult run(const Pass& pass, const ProgressCallback& progress) override {
    return tryRun(pass, {.compilation = true, .upload = true}, progress).value();
  }
  std::uint64_t getDeviceId() const override { return device_.getId(); }

  // These have the contracts of `Accelerator::run`, `getResidency` and `upload`.
  std::expected<PassResult, Prerequisites> tryRun(const Pass& pass, Prerequisites allowed,
                                                  const ProgressCallback& progress);
  Residency getResidency(const Pass& pass) const;
  void upload(const Pass& pass, const std::function<bool()>& shouldPause);

  /// The bytes of input data that this object has uploaded.
  std::uint64_t uploadedBytes() const { return uploadedBytes_; }

private:
  ColumnStreamer makeStreamer(const Pass& pass, const ProgressCallback& progress);

  Device& device_;
  std::uint64_t memoryLimit_;
  std::uint64_t uploadedBytes_ = 0;
};

}  // namespace gpuhist::gl
