#include <array>

#include "engine/Harness.h"

namespace gpuhist::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

constexpr std::array kRules{BinRule::Auto, BinRule::FreedmanDiaconis, BinRule::Sturges,
                            BinRule::Scott};

/// Returns `valueCount` consecutive integers from `first`, each repeated `repeatCount` times.
Block makeUniformIntegers(ValueType type, long double first, int valueCount, int repeatCount) {
  Values values{type, {}};
  for (int i = 0; i < valueCount * repeatCount; ++i) {
    values.numbers.push_back(first + i % valueCount);
  }
  return {{values}};
}

using BinRulesTest = BackendTest;

TEST_P(BinRulesTest, UniformIntegersGiveEqualCounts) {
  for (const Block& block : {makeUniformIntegers(ValueType::UInt8, 0, 4, 1000),
                             makeUniformIntegers(ValueType::Int8, -128, 256, 20),
                             makeUniformIntegers(ValueType::Int32, -70, 1001, 3),
                             makeUniformIntegers(ValueType::Int64, 0x1p52L - 500, 1001, 3),
                             makeUniformIntegers(ValueType::Int64, -0x1p63L, 20481, 1),
                             makeUniformIntegers(ValueType::UInt64, 0x1p64L - 24576, 20481, 1)}) {
    for (const BinRule rule : kRules) {
      const Histogram histogram = run(makeRuleOptions(rule), block);
      const PooledVector<std::int64_t>& counts = getCounts(histogram);
      ASSERT_GE(counts.size(), 4U);
      // Only the last bin can extend beyond the samples.
      EXPECT_THAT(std::vector(counts.begin(), counts.end() - 1), Each(counts.front()));
      EXPECT_EQ(histogram.tupleCounts[0].binned, static_cast<std::int64_t>(block.size()));
    }
  }
}

TEST_P(BinRulesTest, ACustomRangeSelectsItsIntegers) {
  HistogramOptions request = makeUniformOptions(1, 0.2, 3);
  request.axes[0].rule = BinRule::Sturges;
  const Block block = makeUniformIntegers(ValueType::Int16, 0, 9, 100);
  EXPECT_THAT(run(request, block).axes[0].edges, ElementsAre(0.5, 1.5, 2.5, 3.5));
  request.includeUpperBound = false;
  EXPECT_THAT(run(request, block).axes[0].edges, ElementsAre(0.5, 1.5, 2.5));
  request.axes[0].customRange = {0.25, 0.75};
  EXPECT_THAT(run(request, block).axes[0].edges, ElementsAre(0.25, 0.75));
}

TEST_P(BinRulesTest, IntegerBinsRespectTheMaximumCount) {
  HistogramOptions request = makeUniformOptions(1, 0, 5000);
  request.axes[0].rule = BinRule::Scott;
  EXPECT_THAT(getCounts(run(request, makeUniformIntegers(ValueType::Int16, 0, 2, 100))),
              SizeIs(2501));
}

TEST_P(BinRulesTest, LogarithmicBinsOfIntegersAreNotEmpty) {
  const Block block = makeUniformIntegers(ValueType::UInt8, 1, 200, 50);
  for (const Scale scale : {Scale::Log, Scale::Symlog}) {
    for (const BinRule rule : kRules) {
      HistogramOptions request = makeRuleOptions(rule);
      request.axes[0].scale = scale;
      const Histogram histogram = run(request, block);
      EXPECT_THAT(getCounts(histogram), Each(testing::Ge(50)));
      EXPECT_EQ(histogram.tupleCounts[0].binned, 200 * 50);
    }
  }
}

// The expected counts are those of numpy 2.5's histogram_bin_edges.
TEST_P(BinRulesTest, AutoLimitsTheCountForASmallInterquartileRange) {
  for (const double step : {1e-9, 0.0}) {
    std::vector<double> values{0, 1};
    for (int i = 0; i < 18; ++i) {
      values.push_back(0.5 + i * step);
    }
    EXPECT_THAT(getCounts(runOnValues(makeRuleOptions(BinRule::Auto), values)), SizeIs(9));
  }
}

GPUHIST_ON_EVERY_BACKEND(BinRulesTest);

}  // namespace
}  // namespace gpuhist::test
