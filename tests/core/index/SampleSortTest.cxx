#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "core/index/SampleSort.h"

namespace gpuhist {
namespace {

TEST(SortKeysTest, MatchesStdSort) {
  std::mt19937_64 bits(1);
  for (const std::size_t size : {0, 1, 1000, 8192, 100001}) {
    for (const OrderedKey mask : {OrderedKey{0}, OrderedKey{3}, ~OrderedKey{0}}) {
      PooledVector<OrderedKey> keys(size);
      std::generate(keys.begin(), keys.end(), [&] { return ~(bits() & mask); });
      PooledVector<OrderedKey> expected = keys;
      std::sort(expected.begin(), expected.end());
      sortKeys(keys);
      EXPECT_EQ(keys, expected);
    }
  }
}

}  // namespace
}  // namespace gpuhist
