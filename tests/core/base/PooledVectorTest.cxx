#include "core/base/PooledVector.h"

#include <gmock/gmock.h>

#include <numeric>

namespace gpuhist {
namespace {

std::uintptr_t getAddress(const PooledVector<double>& values) {
  return reinterpret_cast<std::uintptr_t>(values.data());
}

TEST(PooledVectorTest, ReusesAFreedBlockOfSimilarSizeButNotALiveBlock) {
  constexpr std::size_t kSize = 100000;
  const std::uintptr_t first = getAddress(makeFilledVector(kSize, 1.0));
  const PooledVector<double> second = makeFilledVector(kSize + 100, 2.0);
  const PooledVector<double> third = makeFilledVector(kSize, 3.0);
  EXPECT_EQ(getAddress(second), first);
  EXPECT_THAT(second, testing::Each(2));
  EXPECT_THAT(third, testing::Each(3));
}

TEST(PooledVectorTest, TabulatesEverySizeWhileFreeBlocksAreEvicted) {
  for (std::size_t size = 0; size < 10000000; size = size * 5 / 4 + 1) {
    const PooledVector<std::size_t> values =
        tabulate(size, [size](std::size_t i) { return size - i; });
    ASSERT_EQ(std::accumulate(values.begin(), values.end(), std::size_t{0}), size * (size + 1) / 2);
  }
}

}  // namespace
}  // namespace gpuhist
