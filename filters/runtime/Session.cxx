#include "runtime/Session.h"

#ifndef _WIN32
#include <pthread.h>
#endif

#include "runtime/HostMemory.h"

namespace gpuhist {

void registerForkHandler([[maybe_unused]] void (*handler)()) {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, handler);
#endif
}

void Session::releaseExpired(bool keepsBuffers) noexcept {
  results.releaseExpired();
  if (!keepsBuffers && hasDevices_) {
    devices.releaseExpired();
    releaseHostBuffers();
  }
}

void Session::stopWarmUp() {
  if (hasDevices_) {
    devices.stopWarmUp();
  }
}

void Session::shutDown() {
  stopWarmUp();
  abandonDevices();
}

std::uint64_t Session::getHostMemoryBudget(std::uint64_t limit, int rankCount) {
  if (limit > 0) {
    return limit;
  }
  const std::uint64_t share = getAvailableHostMemory() / countNodeLocalRanks(rankCount);
  return defaultBudget_ = (share + results.getByteCount()) / 3;
}

void Session::enforceHostMemoryBudget(std::uint64_t limit, int rankCount) {
  if (limit > 0 || results.getByteCount() > defaultBudget_) {
    results.shrinkTo(getHostMemoryBudget(limit, rankCount));
  }
}

}  // namespace gpuhist
