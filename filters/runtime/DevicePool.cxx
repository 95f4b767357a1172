#include "runtime/DevicePool.h"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <utility>

#include "core/base/ThreadArena.h"
#include "gl/PrivateContext.h"
#include "gl/context/Errors.h"

namespace gpuhist {
namespace {

constexpr const char* kNoHardware = "There is no GPU with OpenGL 4.3.";

/// With round-robin placement, the global ranks on one node are not consecutive.
int getNodeLocalRank(int rank) {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    if (const char* value = std::getenv(name)) {
      return static_cast<int>(std::strtol(value, nullptr, 10));
    }
  }
  return rank;
}

std::unique_ptr<gl::Context> makePrivateContext(const DeviceQuery& query) {
  if (query.hardwareOnly && !gl::PrivateContext::mayFindGpu()) {
    throw DeviceError(kNoHardware);
  }
  return std::make_unique<gl::PrivateContext>(getNodeLocalRank(query.rank));
}

}  // namespace

std::shared_ptr<SharedDevice> DeviceQuery::requireUsable(
    std::shared_ptr<SharedDevice> device) const {
  if (device->isUsedByThisThread()) {
    throw DeviceError("The context is in use by another update on this thread.");
  }
  if (!device->open()) {
    throw DeviceError(device->failureReason().empty() ? "The context was closed."
                                                      : device->failureReason());
  }
  if (hardwareOnly && device->isSoftware()) {
    throw DeviceError(device->renderer() + " is a software renderer.");
  }
  return device;
}

std::expected<std::shared_ptr<SharedDevice>, std::string> DevicePool::find(
    const DeviceQuery& query) {
  std::string rejections;
  if (auto device = query.findHostDevice ? query.findHostDevice(query, rejections) : nullptr) {
    return device;
  }
  try {
    return query.requireUsable(findPrivateDevice(query));
  } catch (const DeviceError& error) {
    return std::unexpected(
        std::format("No context is usable.{}\nOwn context: {}", rejections, error.what()));
  }
}

std::shared_ptr<SharedDevice> DevicePool::findPrivateDevice(const DeviceQuery& query) {
  auto existing = getPrivateDevice();
  if (!query.mayCreate) {
    if (!existing || isWarmingUp_) {
      throw DeviceError("It is not ready.");
    }
    return existing;
  }
  const bool usable = existing != nullptr && existing->open();
  if (usable && !existing->isUsedByThisThread()) {
    return existing;
  }
  const std::lock_guard lock(creationMutex_);
  if (usable) {
    return createPrivateDevice(query);  // For a nested update, started by a progress observer.
  }
  if (const auto current = getPrivateDevice(); current == existing || current == nullptr) {
    setPrivateDevice(nullptr);
    setPrivateDevice(createPrivateDevice(query));
  }
  return getPrivateDevice();
}

std::shared_ptr<SharedDevice> DevicePool::getPrivateDevice() const {
  const std::lock_guard lock(privateDeviceMutex_);
  return privateDevice_;
}

void DevicePool::setPrivateDevice(std::shared_ptr<SharedDevice> device) {
  const std::lock_guard lock(privateDeviceMutex_);
  privateDevice_.swap(device);  // The previous device is destroyed after the mutex is unlocked.
}

std::shared_ptr<SharedDevice> DevicePool::createPrivateDevice(const DeviceQuery& query) {
  if (query.hardwareOnly && noHardware_) {
    throw DeviceError(kNoHardware);
  }
  noHardware_ = true;  // Set first, so that a failed attempt is not repeated.
  auto device = std::make_shared<SharedDevice>(
      factory_ ? factory_(query) : makePrivateContext(query), "own context");
  noHardware_ = !device->open() || device->isSoftware();
  return device;
}

void DevicePool::startWarmUp(int rank, std::function<bool(SharedDevice&)> work) {
  const std::lock_guard lock(warmUpMutex_);
  if (isWarmingUp_.exchange(true)) {
    return;
  }
  warmUpThread_ =
      std::jthread([this, rank, work = std::move(work)](const std::stop_token& stop) mutable {
        const DeviceQuery query{.rank = rank, .hardwareOnly = true};
        try {
          const std::shared_ptr<SharedDevice> device =
              query.requireUsable(findPrivateDevice(query));
          if (!stop.stop_requested()) {
            runInThreadArena(1, [&] { hasWarmUpFailed_ = !work(*device); });
          }
        } catch (const std::exception&) {
          noHardware_ = true;
        }
        work = {};
        releaseExpired();
        isWarmingUp_ = false;
      });
}

void DevicePool::stopWarmUp() {
  const std::lock_guard lock(warmUpMutex_);
  warmUpThread_ = {};
}

void DevicePool::reportFailure(const SharedDevice& device, const Pass::Kind& kind,
                               const DeviceError& error) {
  if (dynamic_cast<const gl::DeviceFault*>(&error) != nullptr) {
    const std::lock_guard lock(blockedPassesMutex_);
    blockedPasses_.emplace(device.renderer(), kind);
  }
  std::string line = std::format("GPUHistogram falls back from {} to the CPU. {}",
                                 device.renderer(), error.what());
  std::ranges::replace(line, '\n', ' ');
  log_(line);
}

bool DevicePool::isBlocked(const SharedDevice& device, const Pass::Kind& kind) {
  const std::lock_guard lock(blockedPassesMutex_);
  return blockedPasses_.contains({device.renderer(), kind});
}

void DevicePool::releaseExpired() noexcept {
  if (const auto device = getPrivateDevice()) {
    device->releaseExpired();
  }
}

void DevicePool::setContextFactory(ContextFactory factory) {
  stopWarmUp();
  const std::scoped_lock lock(creationMutex_, blockedPassesMutex_);
  setPrivateDevice(nullptr);
  factory_ = std::move(factory);
  noHardware_ = false;
  hasWarmUpFailed_ = false;
  blockedPasses_.clear();
}

}  // namespace gpuhist
