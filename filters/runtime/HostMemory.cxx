#include "runtime/HostMemory.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <string>

namespace gpuhist {
namespace {

constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

/// The number that follows the word `label`, or the first one if `label` is empty.
std::uint64_t readNumber(const std::filesystem::path& path, const std::string& label,
                         std::uint64_t defaultValue) {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  std::uint64_t value = 0;
  return file >> value ? value : defaultValue;
}

}  // namespace

std::uint64_t getAvailableCgroupMemory(const std::filesystem::path& root) {
  std::uint64_t available = kNoLimit;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    const bool isVersion2 = controllers.empty();
    if (!isVersion2 && controllers != "memory") {
      continue;
    }
    std::filesystem::path directory = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path& name : std::filesystem::path(path)) {
      directory /= name.relative_path();
      const std::uint64_t limit = readNumber(
          directory / (isVersion2 ? "memory.max" : "memory.limit_in_bytes"), "", kNoLimit);
      const std::uint64_t used =
          readNumber(directory / (isVersion2 ? "memory.current" : "memory.usage_in_bytes"), "", 0);
      const std::uint64_t reclaimable = readNumber(
          directory / "memory.stat", isVersion2 ? "inactive_file" : "total_inactive_file", 0);
      if (limit != kNoLimit) {
        available =
            std::min(available, limit - std::min(limit, used - std::min(used, reclaimable)));
      }
    }
  }
  return available;
}

std::uint64_t getAvailableHostMemory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return status.ullAvailPhys;
#else
  // Only Linux reports how much of the file cache it can reclaim.
  const std::uint64_t halfOfPhysicalKiB = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2048;
  return std::min(readNumber("/proc/meminfo", "MemAvailable:", halfOfPhysicalKiB) << 10U,
                  getAvailableCgroupMemory());
#endif
}

int countNodeLocalRanks(int rankCount) {
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"}) {
    if (const char* value = std::getenv(name)) {
      return std::max(static_cast<int>(std::strtol(value, nullptr, 10)), 1);
    }
  }
  return rankCount;
}

}  // namespace gpuhist
