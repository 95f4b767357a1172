#include <algorithm>

#include "engine/Harness.h"

// Edge cases that other histogram implementations are known to handle incorrectly.

namespace gpuhist::test {
namespace {

using testing::DoubleEq;
using testing::Each;
using testing::ElementsAre;
using testing::IsNan;

template <class T>
ColumnPtr makeConstantColumn(T value, std::uint64_t count) {
  return makeGeneratedColumn(getValueType<T>(), count,
                             [value](std::uint64_t /*first*/, std::size_t size, void* out) {
                               std::fill_n(static_cast<T*>(out), size, value);
                             });
}

class EdgeCaseTest : public BackendTest {
protected:
  template <class T>
  void expectLimitsInSeparateBins() {
    const Values limits =
        makeValues<T>({std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()});
    EXPECT_THAT(getCounts(run(makeUniformOptions(2), Block{{limits}})), ElementsAre(1, 1));
  }

  template <class T>
  Histogram runOnConstant(const HistogramOptions& request, T value, std::uint64_t count) {
    ColumnBatch part;
    part.tuples.axes = {makeConstantColumn(value, count)};
    TestSource source(part);
    return runEngine(request, source, *backend);
  }
};

TEST_P(EdgeCaseTest, NanIsCountedSeparately) {
  const Histogram histogram = runOnValues(makeUniformOptions(4), {0, 1, 2, 3, kNan, kNan});
  EXPECT_THAT(getCounts(histogram), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(getTupleCounts(histogram), ElementsAre(0, 2, 0, 0, 4));
}

TEST_P(EdgeCaseTest, InfinityOverflows) {
  const Histogram histogram = runOnValues(makeUniformOptions(4), {0, 1, 2, 3, kInf});
  EXPECT_THAT(getCounts(histogram), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(getTupleCounts(histogram), ElementsAre(0, 0, 0, 1, 4));
}

TEST_P(EdgeCaseTest, OutliersAreCountedSeparatelyUnlessClamped) {
  HistogramOptions request = makeUniformOptions(2, 0, 2);
  const Histogram histogram = runOnValues(request, {-5, 0.5, 1.5, 9, 9});
  EXPECT_THAT(getCounts(histogram), ElementsAre(1, 1));
  EXPECT_THAT(getTupleCounts(histogram), ElementsAre(0, 0, 1, 2, 2));
  request.clampOutliers = true;
  EXPECT_THAT(getCounts(runOnValues(request, {-5, 0.5, 1.5, 9, 9})), ElementsAre(2, 3));
}

TEST_P(EdgeCaseTest, BinAssignmentMatchesTheOutputEdges) {
  const Histogram histogram = runOnValues(makeUniformOptions(14), {0, 9, 18});
  const PooledVector<double>& edges = histogram.axes[0].edges;
  const auto bin = std::upper_bound(edges.begin(), edges.end(), 9) - edges.begin() - 1;
  EXPECT_EQ(getCounts(histogram)[bin], 1);
  EXPECT_THAT(getCounts(run(makeEdgeOptions({0, 0.7, 1}), Block{{makeValues<float>({0.7F})}})),
              ElementsAre(1, 0));
}

TEST_P(EdgeCaseTest, SeparatesTheMinimumAndMaximumOfEachType) {
  expectLimitsInSeparateBins<std::int8_t>();
  expectLimitsInSeparateBins<std::int16_t>();
  expectLimitsInSeparateBins<std::int32_t>();
  expectLimitsInSeparateBins<std::int64_t>();
  expectLimitsInSeparateBins<std::uint64_t>();
  expectLimitsInSeparateBins<double>();
}

TEST_P(EdgeCaseTest, LargeIntegersAreComparedExactly) {
  constexpr std::int64_t kBase = std::int64_t{1} << 53;
  const Values values = makeValues<std::int64_t>({kBase, kBase + 1, kBase + 2, kBase + 3});
  EXPECT_THAT(getCounts(run(makeEdgeOptions({0x1p53, 0x1p53 + 2, 0x1p53 + 4}), Block{{values}})),
              ElementsAre(2, 2));
}

TEST_P(EdgeCaseTest, CountsBeyondFloatPrecisionAreExact) {
  EXPECT_THAT(getCounts(runOnConstant(makeUniformOptions(1, 0, 1), 0.5F, (1U << 24) + 5)),
              ElementsAre(16777221));
}

TEST_P(EdgeCaseTest, MagnitudesOfLargeIntegersDoNotOverflow) {
  const ColumnPtr x = makeColumn(makeValues<std::int32_t>({3 << 28, 0}));
  const ColumnPtr y = makeColumn(makeValues<std::int32_t>({1 << 30, -5}));
  ColumnBatch part;
  part.tuples.axes = {makeMagnitudeColumn({x, y})};
  TestSource source(part);
  EXPECT_THAT(runEngine(makeUniformOptions(1), source, *backend).axes[0].edges,
              ElementsAre(5, 5 << 28));
}

TEST_P(EdgeCaseTest, EmptyInputIsNotAnError) {
  HistogramOptions request = makeUniformOptions(2);
  request.normalize = true;
  request.percentiles = {50};
  request.statisticArrays = {"absent"};
  for (const Blocks& blocks :
       {Blocks{}, Blocks{{{makeValues({})}}}, Blocks{{{makeValues({kNan})}}}}) {
    const Histogram histogram = run(request, blocks);
    EXPECT_THAT(histogram.axes[0].edges, ElementsAre(0, 0.5, 1));
    EXPECT_THAT(getSums(histogram), ElementsAre(0, 0));
    EXPECT_THAT(histogram.percentiles, ElementsAre(IsNan()));
    EXPECT_THAT(getStatistic(histogram.statistics.at(0), "total"), ElementsAre(0, 0));
    EXPECT_THAT(getStatistic(histogram.statistics.at(0), "max"), ElementsAre(IsNan(), IsNan()));
  }
}

TEST_P(EdgeCaseTest, LogEdgesAreExactDecades) {
  HistogramOptions request = makeUniformOptions(3);
  request.axes[0].scale = Scale::Log;
  const Histogram histogram = runOnValues(request, {1e-6, 1e-5, 1e-4, 1e-3, 0, -1});
  EXPECT_THAT(histogram.axes[0].edges, ElementsAre(1e-6, 1e-5, 1e-4, 1e-3));
  EXPECT_THAT(getCounts(histogram), ElementsAre(1, 1, 2));
  EXPECT_THAT(getTupleCounts(histogram), ElementsAre(0, 0, 2, 0, 4));
}

TEST_P(EdgeCaseTest, WeightsOfAnyMagnitudeSumExactly) {
  const Block block{{makeValues({0, 1, 2, 2, 2})}, makeValues({1e20, 1e-20, 1e16, 1, -1e16})};
  EXPECT_THAT(getSums(run(makeUniformOptions(3), block)), ElementsAre(1e20, 1e-20, 1));
}

TEST_P(EdgeCaseTest, AnEmptyBinHasANanAverage) {
  const Block block{{makeValues({1.5, 1.5})}, {}, {}, {{"v", {makeValues({2, 4})}}}};
  const ArrayStatistics statistics = run(makeUniformOptions(2, 0, 2), block).statistics.at(0);
  EXPECT_THAT(getStatistic(statistics, "total"), ElementsAre(0, 6));
  EXPECT_THAT(getStatistic(statistics, "average"), ElementsAre(IsNan(), 3));
  EXPECT_THAT(getStatistic(statistics, "stddev"), ElementsAre(IsNan(), 1));
}

TEST_P(EdgeCaseTest, BlocksWithoutAnArrayDoNotAffectItsAverage) {
  const Block withoutArray{{makeValues({0, 1})}};
  const Block withArray{withoutArray.axes, {}, {}, {{"v", {makeValues({10, 10})}}}};
  EXPECT_THAT(getStatistic(run(makeUniformOptions(2), {withoutArray, withArray}).statistics.at(0),
                           "average"),
              Each(10));
}

TEST_P(EdgeCaseTest, StandardDeviationIsAccurateForALargeMean) {
  const Block block{{makeValues({0, 0})}, {}, {}, {{"v", {makeValues({1e15 + 1, 1e15 + 2})}}}};
  EXPECT_THAT(getStatistic(run(makeUniformOptions(1), block).statistics.at(0), "stddev"),
              ElementsAre(0.5));
}

TEST_P(EdgeCaseTest, AverageIsFiniteWhenTheTotalOverflows) {
  const Block block{{makeValues({0, 0})}, {}, {}, {{"v", {makeValues({kMax, kMax})}}}};
  const ArrayStatistics statistics = run(makeUniformOptions(1), block).statistics.at(0);
  EXPECT_THAT(getStatistic(statistics, "total"), ElementsAre(kInf));
  EXPECT_THAT(getStatistic(statistics, "average"), ElementsAre(kMax));
}

TEST_P(EdgeCaseTest, ARegularGridFillsJointBinsUniformly) {
  Block grid{{makeValues({0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3}),
              makeValues({0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3})}};
  HistogramOptions request = makeUniformOptions(2, 2);
  EXPECT_THAT(getCounts(run(request, grid)), ElementsAre(4, 4, 4, 4));
  request.density = true;
  EXPECT_THAT(getSums(run(request, grid)), Each(DoubleEq(1.0 / 9)));
}

TEST_P(EdgeCaseTest, JointBinsExcludeGhostsAndOutliers) {
  HistogramOptions request = makeUniformOptions(2, 0, 2);
  request.axes.push_back(request.axes[0]);
  const Block block{{makeValues({1, 1, 1, -1e30, 9, 9}), makeValues({0, 0, 0, 1, -9, kNan})},
                    {},
                    {{}, TupleState::Duplicate, TupleState::Skipped, {}, {}, {}}};
  const Histogram histogram = run(request, block);
  EXPECT_THAT(getCounts(histogram), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(getTupleCounts(histogram), ElementsAre(1, 1, 2, 0, 1));
}

TEST_P(EdgeCaseTest, TimeStepsShareTheirEdges) {
  std::vector<Blocks> steps;
  for (const double time : {0, 1, 2, 3, 4}) {
    steps.push_back({{{makeValues({time, time + 1})}}});
  }
  TestSource source(steps);
  const Histogram histogram = runEngineOverTime(makeUniformOptions(2), source, *backend);
  EXPECT_THAT(histogram.axes[0].edges, ElementsAre(0, 2.5, 5));
  EXPECT_THAT(getCounts(histogram), ElementsAre(2, 0, 2, 0, 1, 1, 0, 2, 0, 2));
}

TEST_P(EdgeCaseTest, SupportsTheMaximumBinCount) {
  const Histogram histogram = run(makeUniformOptions(kMaxBins, 0, kMaxBins),
                                  Block{{makeValues<float>({0, 12345678, 16777215, 0x1p24})}});
  const PooledVector<std::int64_t>& counts = getCounts(histogram);
  EXPECT_THAT((std::vector{counts.front(), counts[12345678], counts.back()}), ElementsAre(1, 1, 2));
  EXPECT_EQ(histogram.axes[0].centers.at(12345678), 12345678.5);
}

TEST_F(EngineTest, WeightSumsCarryBeforeADigitOverflows) {
  constexpr std::uint64_t kCount = (std::uint64_t{1} << 31) + 1024;
  constexpr std::uint32_t kWeight = 0xffffffff;
  ColumnBatch part;
  part.tuples = {
      {makeConstantColumn<std::uint8_t>(1, kCount)}, makeConstantColumn(kWeight, kCount), nullptr};
  HistogramOptions request = makeUniformOptions(1, 0, 2);
  request.weighted = true;
  TestSource source(part);
  EXPECT_THAT(getSums(runEngine(request, source, *backend)),
              ElementsAre(static_cast<double>(kCount * kWeight)));
}

TEST_P(EdgeCaseTest, CountsBeyond32BitsAreExact) {
  if (GetParam() != "cpu" && (GetParam() != "gl" || getDevice().isSoftware())) {
    GTEST_SKIP() << "Too slow on this back end; gl_tiny covers the same limits on small inputs.";
  }
  constexpr std::int64_t kCount = (std::int64_t{1} << 32) + 77;
  const Histogram histogram = runOnConstant<std::uint8_t>(makeUniformOptions(2, 0, 10), 7, kCount);
  EXPECT_THAT(getCounts(histogram), ElementsAre(0, kCount));
  EXPECT_EQ(histogram.tupleCounts[0].binned, kCount);
}

GPUHIST_ON_EVERY_BACKEND(EdgeCaseTest);

}  // namespace
}  // namespace gpuhist::test
