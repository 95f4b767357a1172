#pragma once

#include <cstdint>
#include <expected>
#include <functional>

#include "core/backend/Pass.h"

namespace gpuhist {

/// The GPU of one update, as `AdaptiveBackend` uses it.
class Accelerator {
public:
  enum class Status : std::uint8_t { Ready, Pending, Unavailable };

  virtual ~Accelerator() = default;

  /// Selects any device that can run compute shaders, a software renderer too, and returns its id.
  /// Afterward `run` throws `DeviceError` if it fails. So does this function if there is no device.
  virtual std::uint64_t require() = 0;
  /// Takes one step toward running passes like `pass` on a hardware GPU. It creates contexts and
  /// compiles in the background. `mayBlock` allows it to wait where that is not possible.
  virtual Status prepare(const Pass& pass, bool mayBlock) = 0;
  /// Whether a GPU is open, idle and not known to fail for `pass`, without waiting for it. The
  /// functions below need this, `require`, or the status `Ready`.
  virtual bool select(const Pass& pass) = 0;

  /// The bytes that `run` would upload, and whether they would stay on the device.
  virtual Residency getResidency(const Pass& pass) = 0;
  /// Uploads the columns of `pass` until they are resident or `shouldPause` returns true.
  virtual void upload(const Pass& pass, const std::function<bool()>& shouldPause) = 0;
  /// The error is a prerequisite that was not `allowed`. It has none set if the device failed.
  virtual std::expected<PassResult, Prerequisites> run(const Pass& pass, Prerequisites allowed,
                                                       const ProgressCallback& progress) = 0;
};

}  // namespace gpuhist
