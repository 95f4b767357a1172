#include <algorithm>
#include <cmath>

#include "engine/Oracle.h"
#include "engine/SpyBackend.h"

// The number of input loads and back end passes in an update.

namespace gpuhist::test {
namespace {

using testing::ElementsAre;

TEST(PassCountTest, ABinCountChangeRepeatsOnlyTheBinPasses) {
  SpyBackend spy;
  TestSource source(makeBatch(makeBlockWithAllColumns()));
  HistogramOptions request = enableWeights(makeUniformOptions(10));
  request.axes[0].percentileRange = {1, 99};
  request.percentiles = {50};
  spy.countPasses(request, source);
  EXPECT_EQ(source.loadCount, 1U);
  request.axes[0].binCount = 11;
  EXPECT_THAT(spy.countPasses(request, source), ElementsAre(0, 2));
}

TEST(PassCountTest, AStatisticPassWithoutRejectedTuplesAlsoProvidesTheCounts) {
  const auto countPassesWithLastValue = [](double last) {
    TestSource source(makeBatch({{makeValues({0, 1})}, {}, {}, {{"v", {makeValues({5, last})}}}}));
    return SpyBackend().countPasses(makeUniformOptions(10, 0, 1), source);
  };
  EXPECT_THAT(countPassesWithLastValue(6), ElementsAre(1, 1));
  EXPECT_THAT(countPassesWithLastValue(kNan), ElementsAre(1, 2));
}

TEST(PassCountTest, ACustomRangeNeedsNoSummaryPass) {
  TestSource source(makeBatch({{generateUniformValues(ValueType::Float32, 10)}}));
  EXPECT_THAT(SpyBackend().countPasses(makeUniformOptions(10, 0, 1), source), ElementsAre(0, 1));
}

TEST(PassCountTest, PercentilesUseOneRefinementPassAndOneGather) {
  for (const ValueType type : {ValueType::Float32, ValueType::Float64}) {
    TestSource source(makeBatch({{generateUniformValues(type, 100000)}}));
    HistogramOptions request = makeUniformOptions(10);
    request.percentiles = {1, 50, 99};
    EXPECT_THAT(SpyBackend().countPasses(request, source), ElementsAre(1, 2 + 1));
  }
}

TEST(PassCountTest, PooledPercentilesLoadEachTimeStepThreeTimes) {
  for (const ValueType type : {ValueType::Float32, ValueType::Float64}) {
    const std::vector<Blocks> steps(10, {{{generateUniformValues(type, 20000)}}});
    TestSource source(steps);
    HistogramOptions options = makeUniformOptions(10);
    options.percentiles = {1, 50, 99};
    EXPECT_EQ(runEngine(options, source, *makeBackend("cpu")).percentiles,
              computeExpectedPercentiles(steps, options.percentiles));
    EXPECT_EQ(source.loadCount, 3 * steps.size());
  }
}

TEST(PassCountTest, ADominantValueEndsRefinementEarly) {
  Values values = generateUniformValues(ValueType::Float64, 1000);
  values.numbers.insert(values.numbers.end(), {-1, -0.0});
  values.numbers.resize(100000, 0);
  TestSource source(makeBatch({{values}}));
  HistogramOptions request = makeUniformOptions(999);
  request.percentiles = {50};
  EXPECT_THAT(SpyBackend().countPasses(request, source), ElementsAre(1, 2 + 1));
}

TEST(PassCountTest, EqualPopulationSelectionAlsoProvidesTheCounts) {
  TestSource source(makeBatch({{generateUniformValues(ValueType::Float32, 100000)}}));
  EXPECT_THAT(SpyBackend().countPasses(makeEqualPopulationOptions(100), source), ElementsAre(1, 2));
}

TEST(PassCountTest, SmallIntegersAreCountedOnce) {
  for (const ValueType type :
       {ValueType::Int8, ValueType::UInt8, ValueType::Int16, ValueType::UInt16}) {
    RandomGenerator generator(static_cast<int>(type));
    const std::size_t size = getValueSize(type) == 1 ? 1U << 12 : 1U << 20;
    Block smallBlock{{generateUniformValues(type, 512)}, {}, generator.generateStates(512)};
    for (long double& number : smallBlock.axes[0].numbers) {
      number -= isSigned(type) ? 100 : 0;
    }
    Block largeBlock = smallBlock;
    largeBlock.axes[0].numbers.resize(size);
    largeBlock.states.resize(size, TupleState::Duplicate);
    TestSource smallSource(makeBatch(smallBlock));
    TestSource largeSource(makeBatch(largeBlock));
    SpyBackend spy;
    for (int iteration = 0; iteration < 100; ++iteration) {
      HistogramOptions request;
      request.axes = {generator.generateAxisOptions(smallBlock.axes[0], 300)};
      if (iteration < 4) {
        request = makeUniformOptions(3, iteration % 2 == 0 ? 1e6 : -1e6 - 1,
                                     iteration % 2 == 0 ? 1e6 + 1 : -1e6);
      }
      request.axes[0].linearThreshold = 1;
      if (request.axes[0].rule == BinRule::Scott) {
        continue;  // Scott's rule needs a pass that sums the values.
      }
      request.percentiles = {generator.generateFraction() * 100};
      request.clampOutliers = iteration % 4 > 1;
      request.includeUpperBound = generator.isOneIn(2);
      Histogram expected = runEngine(request, smallSource, *makeBackend("cpu"));
      expected.duplicateCounts[0] += static_cast<std::int64_t>(size - smallBlock.size());
      expectEqualHistograms(runEngine(request, largeSource, spy), expected);
    }
    EXPECT_THAT((std::vector{spy.summaryCount, spy.binCount}), ElementsAre(0, 1));
  }
}

TEST(PassCountTest, TimeStepsUseTheMinimumScanCount) {
  const auto countScans = [](const HistogramOptions& request, const Block& block) {
    TestSource source(std::vector<Blocks>(3, {block}));
    runEngineOverTime(request, source, *makeBackend("cpu"));
    return source.loadCount / 3;
  };
  EXPECT_EQ(countScans(enableWeights(makeUniformOptions(10, 0, 1)), makeBlockWithAllColumns()), 1U);
  const Values values = generateUniformValues(ValueType::Int32, 100);
  HistogramOptions joint = makeUniformOptions(10, 3);
  EXPECT_EQ(countScans(joint, {{values, values, values}}), 2U);
  joint.axes[0].percentileRange = joint.axes[2].percentileRange = {5, 95};
  EXPECT_EQ(countScans(joint, {{values, values, values}}), 3U);
}

TEST(PassCountTest, SelectionOverResidentTimeStepsUsesNoFindPass) {
  TestSource source(std::vector<Blocks>(2, {{{generateUniformValues(ValueType::Float64, 10000)}}}));
  source.isResident = true;
  SpyBackend spy;
  spy.countPasses(makeEqualPopulationOptions(10), source);
  EXPECT_EQ(spy.findCount, 0);
}

TEST(PassCountTest, ProgressIncreasesToOneAndSupportsCancellation) {
  SpyBackend spy;
  Communicator communicator;
  TestSource source(std::vector<Blocks>(4, {makeBlockWithAllColumns(), makeBlockWithAllColumns()}));
  HistogramOptions request = enableWeights(makeUniformOptions(10));
  request.percentiles = {50};
  const auto cancel = [](double fraction) {
    if (fraction > 0.5) {
      throw CancelledError();
    }
  };
  EXPECT_THROW(computeHistogram(request, {source, spy, communicator, getTestCache(), cancel}),
               CancelledError);

  std::vector<double> reports;
  const auto recordProgress = [&reports](double fraction) { reports.push_back(fraction); };
  const Histogram histogram =
      computeHistogram(request, {source, spy, communicator, getTestCache(), recordProgress});
  EXPECT_EQ(histogram.tupleCounts[0].binned, 8000);
  EXPECT_TRUE(std::is_sorted(reports.begin(), reports.end()));
  EXPECT_LT(reports.front(), 0.1);
  EXPECT_DOUBLE_EQ(reports.back(), 1);
}

}  // namespace
}  // namespace gpuhist::test
