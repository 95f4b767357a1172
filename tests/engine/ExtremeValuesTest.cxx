#include <utility>

#include "engine/Harness.h"

// Infinite edges, and results whose intermediate values are outside the range of doubles.

namespace gpuhist::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

using ExtremeValuesTest = BackendTest;

TEST_P(ExtremeValuesTest, InfiniteEdgesIncludeInfiniteValues) {
  for (const ValueType type : {ValueType::Float32, ValueType::Float64}) {
    const Block block{{{type, {-kInf, -1e30F, 499, 500, kInf, kNan, -kNan}}}};
    HistogramOptions request = makeEdgeOptions({-kInf, 500, kInf});
    const Histogram histogram = run(request, block);
    EXPECT_THAT(getCounts(histogram), ElementsAre(3, 2));
    EXPECT_THAT(getTupleCounts(histogram), ElementsAre(0, 2, 0, 0, 5));
    request.includeUpperBound = false;
    EXPECT_THAT(getTupleCounts(run(request, block)), ElementsAre(0, 2, 0, 1, 4));
  }
}

TEST_P(ExtremeValuesTest, InfiniteBinsHaveZeroDensityAndAFiniteCenter) {
  HistogramOptions request = makeEdgeOptions({-kInf, 1, 3, kInf});
  request.density = true;
  const Histogram histogram = runOnValues(request, {0, 1, 2, 3});
  EXPECT_THAT(getSums(histogram), ElementsAre(0, 0.25, 0));
  EXPECT_THAT(histogram.axes[0].centers, ElementsAre(1, 2, 3));
  EXPECT_THAT(runOnValues(makeEdgeOptions({-kInf, kInf}), {}).axes[0].centers, ElementsAre(0));
}

TEST_P(ExtremeValuesTest, StatisticsAreCorrectWhenProductsUnderflowOrOverflow) {
  for (const auto& [weight, unit] :
       {std::pair(1e-300, 1e-30), std::pair(1e-300, 1e-20), std::pair(1e300, 1e30)}) {
    Block block{{makeValues({0, 0})},
                makeValues({weight, 4 * weight}),
                {},
                {{"v", {makeValues({unit, 6 * unit})}}}};
    const ArrayStatistics statistics = run(makeUniformOptions(1), block).statistics.at(0);
    EXPECT_THAT(getStatistic(statistics, "average"), ElementsAre(DoubleEq(5 * unit)));
    EXPECT_THAT(getStatistic(statistics, "stddev"), ElementsAre(DoubleEq(2 * unit)));
    block.completeStatistics = false;
    EXPECT_EQ(getStatistic(run(makeUniformOptions(1), block).statistics.at(0), "average"),
              getStatistic(statistics, "average"));
  }
}

TEST_P(ExtremeValuesTest, DensityIsCorrectWhenTheFractionUnderflows) {
  HistogramOptions request = makeEdgeOptions({0, 1e-200, 1});
  request.density = true;
  EXPECT_THAT(getSums(run(request, Block{{makeValues({0, 1})}, makeValues({1e-300, 1e100})})),
              ElementsAre(DoubleEq(1e-200), 1));
}

TEST_P(ExtremeValuesTest, DensityIsCorrectWhenAPartialQuotientOverflows) {
  HistogramOptions request = makeEdgeOptions({0, 1e-200});
  request.axes = {request.axes[0], request.axes[0], makeEdgeOptions({0, 1e300}).axes[0]};
  request.density = true;
  const Values zero = makeValues({0});
  EXPECT_THAT(getSums(run(request, Block{{zero, zero, zero}})), ElementsAre(DoubleEq(1e100)));
}

GPUHIST_ON_EVERY_BACKEND(ExtremeValuesTest);

}  // namespace
}  // namespace gpuhist::test
