#include "runtime/HostMemory.h"

#include <gtest/gtest.h>
#ifndef _WIN32
#include <unistd.h>
#endif

#include <fstream>
#include <limits>
#include <random>

namespace gpuhist {
namespace {

class CgroupTest : public testing::Test {
protected:
  ~CgroupTest() override { std::filesystem::remove_all(root); }

  void writeFile(const std::filesystem::path& path, const std::string& text) const {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  }

  const std::filesystem::path root = std::filesystem::path(testing::TempDir()) /
                                     ("cgroup" + std::to_string(std::random_device()()));
};

TEST_F(CgroupTest, TheTightestAncestorLimitsVersion2) {
  writeFile("proc/self/cgroup", "0::/job/step");
  writeFile("sys/fs/cgroup/job/step/memory.max", "max");
  EXPECT_EQ(getAvailableCgroupMemory(root), std::numeric_limits<std::uint64_t>::max());
  writeFile("sys/fs/cgroup/job/memory.max", "1000");
  writeFile("sys/fs/cgroup/job/memory.current", "900");
  writeFile("sys/fs/cgroup/job/memory.stat", "anon 600\nactive_file 50\ninactive_file 250");
  EXPECT_EQ(getAvailableCgroupMemory(root), 350);
}

TEST_F(CgroupTest, AContainerSeesItsVersion1GroupAtTheRoot) {
  writeFile("proc/self/cgroup", "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a");
  writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000");
  writeFile("sys/fs/cgroup/memory/memory.usage_in_bytes", "1200");
  EXPECT_EQ(getAvailableCgroupMemory(root), 0);
  writeFile("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500");
  EXPECT_EQ(getAvailableCgroupMemory(root), 300);
}

TEST(HostMemoryTest, TheAvailableMemoryIsAPartOfThePhysicalMemory) {
  EXPECT_GT(getAvailableHostMemory(), 16U << 20);
#ifndef _WIN32
  EXPECT_LT(getAvailableHostMemory(), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
#endif
}

}  // namespace
}  // namespace gpuhist
