#include "adapters/distributed/ThreadLimit.h"

#include <vtkMultiProcessController.h>
#include <vtkSMPTools.h>
#include <vtkWeakPointer.h>

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "adapters/distributed/ControllerCommunicator.h"
#include "core/base/ThreadArena.h"

namespace gpuhist {
namespace {

/// Not positive if there is no limit. `vtkSMPTools::GetEstimatedNumberOfThreads` is unsuitable,
/// because the Sequential backend, a common default, always returns 1.
int getExplicitThreadLimit() {
  const int threadCount =
      vtk::detail::smp::vtkSMPToolsAPI::GetInstance().GetInternalDesiredNumberOfThread();
  const char* variable = std::getenv("VTK_SMP_MAX_THREADS");
  return threadCount <= 0 && variable != nullptr
             ? static_cast<int>(std::strtol(variable, nullptr, 10))
             : threadCount;
}

/// A hash of the host name and the affinity mask. Outside Linux, all ranks get the same one.
std::string hashProcessorSet() {
  std::string identity;
#ifdef __linux__
  std::array<char, 256> hostName{};
  gethostname(hostName.data(), hostName.size() - 1);
  cpu_set_t mask{};
  sched_getaffinity(getpid(), sizeof(mask), &mask);
  identity.append(hostName.data()).append(reinterpret_cast<const char*>(&mask), sizeof(mask));
#endif
  return std::to_string(std::hash<std::string>()(identity));
}

/// Includes this rank. The gather, whose size grows with the rank count, is repeated only if any
/// rank has another controller or processor set than in its previous call. The ranks must agree on
/// that, or they would deadlock.
int countRanksSharingProcessors(vtkMultiProcessController* controller) {
  ControllerCommunicator communicator(controller);
  if (communicator.rankCount() == 1) {
    return 1;
  }
  thread_local struct {
    vtkWeakPointer<vtkMultiProcessController> controller;
    std::string hash;
    int count = 1;
  } cached;
  const std::string hash = hashProcessorSet();
  std::int64_t isCached = cached.controller == controller && cached.hash == hash ? 1 : 0;
  communicator.allReduce({&isCached, 1}, Communicator::Operation::Minimum);
  if (isCached == 0) {
    const auto count = std::ranges::count(communicator.allGather(hash), hash);
    cached = {controller, hash, std::max(static_cast<int>(count), 1)};
  }
  return cached.count;
}

}  // namespace

void runWithThreadLimit(vtkMultiProcessController* controller, const std::function<void()>& work) {
  const int threadsPerRank =
      std::max(getProcessorCount() / countRanksSharingProcessors(controller), 1);
  const int explicitLimit = getExplicitThreadLimit();
  runInThreadArena(explicitLimit > 0 ? std::min(explicitLimit, threadsPerRank) : threadsPerRank,
                   work);
}

}  // namespace gpuhist
