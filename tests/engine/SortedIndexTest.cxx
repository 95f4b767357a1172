#include "cpu/index/SortedIndex.h"

#include <algorithm>
#include <numeric>

#include "engine/Oracle.h"
#include "engine/Scenario.h"

// Inputs with several buckets, chunks and prefix sums. The other suites run on small indexes.

namespace gpuhist::test {
namespace {

TEST(SortedIndexTest, LargeInputsMatchTheOracle) {
  constexpr std::size_t kSize = 300001;
  const std::unique_ptr<Backend> backend = makeBackend("index");
  for (int seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    Block block{{generator.generateValues(static_cast<ValueType>(seed % 10), kSize)},
                {},
                generator.generateStates(kSize)};
    HistogramOptions options =
        seed % 4 == 0 ? makeEqualPopulationOptions(50) : makeUniformOptions(300);
    options.axes[0].percentileRange = {generator.chooseFrom<double>({0, 5}), 100};
    options.clampOutliers = generator.isOneIn(2);
    options.weighted = seed % 3 != 0;
    if (options.weighted) {
      block.weight = generator.generateValues(generator.generateSummableType(), kSize);
    }
    TestSource source(makeBatch(block));
    const Histogram histogram = runEngine(options, source, *backend);
    expectEqualHistograms(histogram, computeExpectedHistogram(options, histogram.axes, {{block}}));
  }
}

TEST(SortedIndexTest, ValuesThatChangeDuringTheConstructionRestartIt) {
  constexpr std::int32_t kSize = 1 << 19;
  for (int changeAtCall = 1; changeAtCall < 12; ++changeAtCall) {
    std::vector<std::int32_t> values(kSize);
    std::iota(values.rbegin(), values.rend(), 0);
    const TupleColumns tuples{{makeMemoryColumn(ValueType::Int32, values.data(), kSize)}, {}, {}};
    const std::unique_ptr<ColumnIndex> index = cpu::createSortedIndex(tuples, {});
    std::atomic<int> pollCount = 0;
    for (int call = 1; !index->build(tuples, [&] { return ++pollCount > 2; });
         ++call, pollCount = 0) {
      if (call == changeAtCall) {
        std::ranges::fill(values, 7);
      }
    }
    std::vector<OrderedKey> keys(kSize);
    std::ranges::generate(keys, [&, position = 0]() mutable { return index->getKey(position++); });
    EXPECT_TRUE(std::ranges::is_sorted(keys)) << changeAtCall;
    EXPECT_LT(keys.back(), encodeKey(kSize)) << changeAtCall;
    EXPECT_GE(keys.front(), encodeKey(0)) << changeAtCall;
  }
}

}  // namespace
}  // namespace gpuhist::test
