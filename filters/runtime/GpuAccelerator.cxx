#include "runtime/GpuAccelerator.h"

#include <algorithm>
#include <format>

#include "core/base/Errors.h"
#include "gl/device/DeviceResources.h"
#include "gl/pass/GlBackend.h"

namespace gpuhist {
namespace {

constexpr Prerequisites kNoCompilation{.upload = true};
constexpr Prerequisites kAllPrerequisites{.compilation = true, .upload = true};

/// A pass over a few tuples that needs the same programs as another. It owns its columns and edges,
/// so another thread can run it while the application changes the input.
class SamplePass {
public:
  explicit SamplePass(const Pass& original)
      : pass_(original.transformColumns([](const ColumnPtr& column) {
          return copyColumnPrefix(*column, std::min<std::uint64_t>(column->size(), 1024));
        })) {
    for (const EdgeKeys*& edgeKeys : pass_.arguments.binning.edgeKeys) {
      edgeKeys = edgeKeys_.emplace_back(std::make_shared<EdgeKeys>(*edgeKeys)).get();
    }
  }

  const Pass& get() const { return pass_; }

private:
  Pass pass_;
  std::vector<std::shared_ptr<const EdgeKeys>> edgeKeys_;
};

/// Returns whether `device` has the programs for `pass`, or could compile them if that is
/// `allowed`.
bool runSample(DevicePool& pool, SharedDevice& device, const Pass& pass, Prerequisites allowed) {
  bool hasRun = false;
  try {
    if (device.open() && !pool.isBlocked(device, pass.getKind())) {
      device.use([&](gl::Device& glDevice) {
        const bool isPrivate = &device == pool.getPrivateDevice().get();
        gl::DeviceResources& resources = glDevice.resources();
        (isPrivate ? resources.binaryDestination : resources.binarySource) = &pool.getBinaries();
        hasRun = gl::GlBackend(glDevice).tryRun(pass, allowed, {}).has_value();
      });
    }
  } catch (const DeviceError& error) {
    pool.reportFailure(device, pass.getKind(), error);
  }
  return hasRun;
}

}  // namespace

std::uint64_t GpuAccelerator::require() {
  isRequired_ = true;
  query_.hardwareOnly = false;
  query_.mayCreate = true;
  const auto device = pool_.find(query_);
  if (!device) {
    throw DeviceError("Device is OpenGL, which cannot run here. " + device.error());
  }
  device_ = *device;
  return device_->getId();
}

bool GpuAccelerator::findDevice(bool mayCreate) {
  if (!device_) {
    query_.mayCreate = mayCreate;
    device_ = pool_.find(query_).value_or(nullptr);
  }
  return device_ != nullptr;
}

bool GpuAccelerator::select(const Pass& pass) {
  return !isDisabled_ && findDevice(/*mayCreate=*/false) && !pool_.isWarmingUp(*device_) &&
         !pool_.isBlocked(*device_, pass.getKind());
}

// Programs are first compiled on the private context. A context of the application, which only this
// thread may use, then loads their binaries.
Accelerator::Status GpuAccelerator::prepare(const Pass& pass, bool mayBlock) {
  if (isDisabled_ || pool_.isWarmingUp()) {
    return Status::Pending;
  }
  if (pool_.takeWarmUpFailure()) {
    return Status::Unavailable;
  }
  const SamplePass sample(pass);
  if (select(pass) && runSample(pool_, *device_, sample.get(), kNoCompilation)) {
    return Status::Ready;
  }
  const std::shared_ptr<SharedDevice> own = pool_.getPrivateDevice();
  const bool isOwnUsable =
      pool_.mayHavePrivateGpu() && !(own && pool_.isBlocked(*own, pass.getKind()));
  if (isOwnUsable &&
      !(own && own != device_ && runSample(pool_, *own, sample.get(), kNoCompilation))) {
    pool_.startWarmUp(query_.rank, [&pool = pool_, sample](SharedDevice& device) {
      return runSample(pool, device, sample.get(), kAllPrerequisites);
    });
    return Status::Pending;
  }
  if (!isOwnUsable && !mayBlock) {
    return Status::Pending;
  }
  const bool isCompiled = findDevice(/*mayCreate=*/true) && select(pass) &&
                          runSample(pool_, *device_, sample.get(), kAllPrerequisites);
  return isCompiled ? Status::Pending : Status::Unavailable;
}

void GpuAccelerator::use(const Pass& pass, const std::function<void(gl::GlBackend&)>& work,
                         bool mayRetry) {
  try {
    if (!isDisabled_) {
      device_->use([&](gl::Device& device) {
        gl::GlBackend backend(device, memoryLimit_);
        work(backend);
        uploadedByteCount_ += backend.uploadedBytes();
      });
    }
  } catch (const DeviceError& error) {
    if (disable()) {
      pool_.reportFailure(*device_, pass.getKind(), error);
    } else if (mayRetry && !device_->open()) {
      require();  // The context was closed or reset, so another one is tried.
      use(pass, work, /*mayRetry=*/false);
    } else {
      throw DeviceError(std::format("Device is OpenGL, which failed on {}. {}", device_->renderer(),
                                    error.what()));
    }
  }
}

Residency GpuAccelerator::getResidency(const Pass& pass) {
  Residency residency;
  use(pass, [&](gl::GlBackend& backend) { residency = backend.getResidency(pass); });
  return residency;
}

void GpuAccelerator::upload(const Pass& pass, const std::function<bool()>& shouldPause) {
  use(pass, [&](gl::GlBackend& backend) { backend.upload(pass, shouldPause); });
}

std::expected<PassResult, Prerequisites> GpuAccelerator::run(const Pass& pass,
                                                             Prerequisites allowed,
                                                             const ProgressCallback& progress) {
  std::expected<PassResult, Prerequisites> result = std::unexpected(Prerequisites{});
  use(pass, [&](gl::GlBackend& backend) { result = backend.tryRun(pass, allowed, progress); });
  return result;
}

bool GpuAccelerator::disable() {
  isDisabled_ = !isRequired_;
  return isDisabled_;
}

void GpuAccelerator::evict(const ColumnId& column) {
  if (device_) {
    device_->expire(column);
  }
}

std::uint64_t GpuAccelerator::getTimeStepMemoryBudget() const {
  if (!device_ || memoryLimit_ > 0) {
    return device_ ? memoryLimit_ : 0;
  }
  return device_->isSoftware() ? 0 : device_->memoryBytes();
}

}  // namespace gpuhist
