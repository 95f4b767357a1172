#pragma once

#include <cstdint>
#include <filesystem>

namespace gpuhist {

/// The bytes that this process can allocate without swapping or exceeding a cgroup's limit.
std::uint64_t getAvailableHostMemory();

/// The smallest difference between the limit and the use of memory, without the reclaimable file
/// cache, among the cgroups of this process and their ancestors. The maximum value if there is no
/// limit. It reads the files under `root`.
std::uint64_t getAvailableCgroupMemory(const std::filesystem::path& root = "/");

/// The number of ranks on this node, if the launcher states it, and otherwise `rankCount`.
int countNodeLocalRanks(int rankCount);

}  // namespace gpuhist
