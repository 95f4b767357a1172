#include "runtime/UpdateBackend.h"

#include <algorithm>
#include <format>

#include "cpu/index/SortedIndex.h"

namespace gpuhist {
namespace {

void validateMemoryLimit(const char* property, int mebibytes) {
  if (mebibytes < 0) {
    throw InvalidArgumentError(
        std::format("{} is {}, but must not be negative.", property, mebibytes));
  }
}

std::uint64_t convertToBytes(int mebibytes) {
  return static_cast<std::uint64_t>(std::max(mebibytes, 0)) << 20U;
}

}  // namespace

UpdateBackend::UpdateBackend(Session& session, DeviceOptions options)
    : session_(session),
      options_(std::move(options)),
      gpu_(session.devices, options_.findHostDevice, options_.rank,
           convertToBytes(options_.deviceMemoryLimit)),
      backend_(options_.preference, {cpu_, gpu_, session.costs, session.results,
                                     IndexStore(session.results, cpu::createSortedIndex, [this] {
                                       return session_.getHostMemoryBudget(
                                           convertToBytes(options_.hostMemoryLimit),
                                           options_.rankCount);
                                     })}) {}

UpdateBackend::~UpdateBackend() {
  session_.enforceHostMemoryBudget(convertToBytes(options_.hostMemoryLimit), options_.rankCount);
  session_.releaseExpired();
}

void UpdateBackend::validate() {
  validateMemoryLimit("DeviceMemoryLimit", options_.deviceMemoryLimit);
  validateMemoryLimit("HostMemoryLimit", options_.hostMemoryLimit);
  if (!session_.hasDevices()) {
    if (options_.preference == DevicePreference::OpenGL) {
      throw DeviceError("Device is OpenGL, which cannot run in a forked or exiting process.");
    }
    gpu_.disable();
  }
  backend_.validate();
}

ExecutionReport UpdateBackend::getReport() const {
  const AdaptiveBackend::Method method = backend_.getMethod();
  const SharedDevice* device =
      method == AdaptiveBackend::Method::DeviceScan ? gpu_.getDevice() : nullptr;
  return {.device = device ? device->name() : "cpu",
          .renderer = device ? device->renderer() : "CPU",
          .method = method == AdaptiveBackend::Method::Index ? "index" : "scan",
          .uploadedBytes = gpu_.getUploadedByteCount()};
}

}  // namespace gpuhist
