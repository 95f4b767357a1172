#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/axis/AxisScale.h"
#include "engine/Oracle.h"
#include "engine/Scenario.h"

namespace gpuhist::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::SizeIs;

class AxesTest : public EngineTest {
protected:
  PooledVector<double> computeEdges(const HistogramOptions& request,
                                    const std::vector<double>& values = {}) {
    return runOnValues(request, values).axes[0].edges;
  }
};

using ScaledRulesTest = BackendTest;

HistogramOptions setScale(HistogramOptions request, Scale scale) {
  request.axes[0].scale = scale;
  return request;
}

HistogramOptions setBinWidth(HistogramOptions request, double width) {
  request.axes[0].rule = BinRule::Width;
  request.axes[0].binWidth = width;
  return request;
}

HistogramOptions enableCenterBins(HistogramOptions request) {
  request.axes[0].centerBins = true;
  return request;
}

// The expected edges are from numpy.linspace.
TEST_F(AxesTest, LinearEdgesMatchNumpyLinspace) {
  EXPECT_THAT(computeEdges(makeUniformOptions(10, 0, 1)),
              ElementsAre(0, 0.1, 0.2, 0.30000000000000004, 0.4, 0.5, 0.6000000000000001,
                          0.7000000000000001, 0.8, 0.9, 1));
  EXPECT_THAT(computeEdges(makeUniformOptions(3), {-0.1, 0.7}),
              ElementsAre(-0.1, 0.16666666666666666, 0.43333333333333335, 0.7));
}

TEST_F(AxesTest, EdgesStayFiniteOverTheWidestRange) {
  EXPECT_THAT(computeEdges(makeUniformOptions(4, -kMax, kMax)),
              ElementsAre(-kMax, -kMax / 2, 0, DoubleEq(kMax / 2), kMax));
  EXPECT_THAT(computeEdges(enableCenterBins(makeUniformOptions(2, -kMax, kMax))),
              ElementsAre(-kMax, 0, kMax));
  EXPECT_THAT(computeEdges(setBinWidth(makeUniformOptions(1, -kMax, kMax), 1e308)), SizeIs(5));
}

TEST_F(AxesTest, AZeroWidthRangeIsWidenedInScaleUnits) {
  EXPECT_THAT(computeEdges(makeUniformOptions(2), {3, 3}), ElementsAre(2.5, 3, 3.5));
  EXPECT_THAT(computeEdges(makeUniformOptions(1, 3, 3)), ElementsAre(2.5, 3.5));
  EXPECT_THAT(computeEdges(setScale(makeUniformOptions(2), Scale::Log), {100}),
              ElementsAre(DoubleEq(std::sqrt(1e3)), 100, DoubleEq(std::sqrt(1e5))));
}

TEST_F(AxesTest, NarrowAutomaticRangesAreWidenedMinimally) {
  for (const Scale scale : {Scale::Linear, Scale::Log, Scale::Symlog}) {
    for (const double value : {1e-300, 1.0, 1e20, kMax}) {
      const Histogram histogram = runOnValues(setScale(makeUniformOptions(1000), scale),
                                              {std::nextafter(value, 0.0), value});
      const PooledVector<double>& edges = histogram.axes[0].edges;
      EXPECT_EQ(std::adjacent_find(edges.begin(), edges.end(), std::greater_equal<>()),
                edges.end());
      EXPECT_LT(edges.back() - edges.front(), value * 1e-8);
      EXPECT_EQ(histogram.tupleCounts[0].binned, 2);
    }
  }
}

TEST_F(AxesTest, AutomaticRangesRoundOutward) {
  constexpr std::int64_t kBase = std::int64_t{1} << 60;
  const Block block{{makeValues<std::int64_t>({0, kBase - 1, kBase + 1, 2 * kBase})}};
  HistogramOptions request = makeUniformOptions(1);
  request.axes[0].percentileRange = {30, 70};
  EXPECT_THAT(run(request, block).axes[0].edges, ElementsAre(0x1p60 - 128, 0x1p60 + 256));
  EXPECT_THAT(run(makeUniformOptions(1), block.slice(1, 3)).axes[0].edges,
              ElementsAre(0x1p60 - 128, 0x1p60 + 256));
}

TEST_F(AxesTest, CenterBinsAlignsBinCentersWithTheRangeBounds) {
  const ResolvedAxis axis = runOnValues(enableCenterBins(makeUniformOptions(3)), {0, 4}).axes[0];
  EXPECT_THAT(axis.edges, ElementsAre(-1, 1, 3, 5));
  EXPECT_THAT(axis.centers, ElementsAre(0, 2, 4));
  EXPECT_THAT(computeEdges(enableCenterBins(makeUniformOptions(1)), {0, 4}), ElementsAre(0, 4));
  EXPECT_THAT(computeEdges(enableCenterBins(setBinWidth(makeUniformOptions(1), 2)), {0, 4}),
              ElementsAre(-1, 1, 3, 5));
  EXPECT_THAT(runOnValues(enableCenterBins(setScale(makeUniformOptions(2), Scale::Log)), {1, 1e4})
                  .axes[0]
                  .edges,
              ElementsAre(0.01, 100, 1e6));
}

TEST_F(AxesTest, DecadeEdgesEqualTheirDecimalLiterals) {
  const ResolvedAxis axis =
      runOnValues(setScale(makeUniformOptions(600 * 7, 1e-300, 1e300), Scale::Log), {}).axes[0];
  for (int decade = -300; decade <= 300; ++decade) {
    ASSERT_EQ(axis.edges[(decade + 300) * 7], std::stod("1e" + std::to_string(decade)));
  }
  EXPECT_NEAR(std::log10(axis.centers.front()), -300 + 0.5 / 7, 1e-12);
  EXPECT_NEAR(std::log10(axis.centers[2100]), 0.5 / 7, 1e-12);
}

TEST_F(AxesTest, SymlogIsUniformOnBothSidesOfZero) {
  HistogramOptions request = setScale(makeUniformOptions(5, -198, 1998), Scale::Symlog);
  request.axes[0].linearThreshold = 2;
  const ResolvedAxis axis = runOnValues(request, {}).axes[0];
  EXPECT_THAT(axis.edges, ElementsAre(-198, -18, 0, 18, 198, 1998));
  EXPECT_NEAR(axis.centers[1], -2 * (std::sqrt(10) - 1), 1e-14);
}

TEST_F(AxesTest, BinWidthAddsNoBinForRoundingError) {
  EXPECT_THAT(computeEdges(setBinWidth(makeUniformOptions(1, 0, 0.9), 0.3)),
              ElementsAre(0, 0.3, 0.6, 0.9));
  EXPECT_THAT(computeEdges(setBinWidth(makeUniformOptions(1, 0, 0.3), 0.1)),
              ElementsAre(0, 0.1, 0.2, 0.3));
  EXPECT_THAT(computeEdges(setBinWidth(makeUniformOptions(1, 1000.1, 1000.7), 0.2)), SizeIs(4));
  EXPECT_THAT(computeEdges(setBinWidth(makeUniformOptions(1), 2), {1, 5.000001}),
              ElementsAre(1, 3, 5, 7));
  EXPECT_THAT(computeEdges(setScale(setBinWidth(makeUniformOptions(1), 1), Scale::Log), {0.01, 20}),
              ElementsAre(0.01, 0.1, 1, 10, 100));
}

TEST_F(AxesTest, IntegersRuleCreatesOneBinPerInteger) {
  HistogramOptions request = setScale(makeRuleOptions(BinRule::Integers), Scale::Log);
  const Histogram histogram = runOnValues(request, {-1, 0, 0, 2});
  EXPECT_THAT(histogram.axes[0].centers, ElementsAre(-1, 0, 1, 2));
  EXPECT_THAT(getCounts(histogram), ElementsAre(1, 2, 0, 1));
  EXPECT_THAT(computeEdges(request, {7}), ElementsAre(6.5, 7.5));
  EXPECT_THAT(computeEdges(request, {0.49999999999999994, 1.6}), ElementsAre(-0.5, 0.5, 1.5, 2.5));
  EXPECT_THAT(computeEdges(request, {-0.5, 1.5}), ElementsAre(-0.5, 0.5, 1.5));
}

TEST_F(AxesTest, ExplicitEdgesOverrideRangeAndScale) {
  HistogramOptions request = setScale(makeEdgeOptions({-1, 1, 5}), Scale::Log);
  request.axes[0].useCustomRange = true;
  const Histogram histogram = runOnValues(request, {0, 5});
  EXPECT_THAT(histogram.axes[0].centers, ElementsAre(0, 3));
  EXPECT_THAT(getCounts(histogram), ElementsAre(1, 1));
}

TEST_F(AxesTest, OnlyCustomRangesAndExplicitEdgesCanExcludeTheUpperBound) {
  const auto countBinned = [this](HistogramOptions request) {
    request.includeUpperBound = false;
    return runOnValues(request, {0, 1}).tupleCounts[0].binned;
  };
  EXPECT_EQ(countBinned(makeUniformOptions(2)), 2);
  EXPECT_EQ(countBinned(makeUniformOptions(2, 0, 1)), 1);
  EXPECT_EQ(countBinned(makeEdgeOptions({0, 1})), 1);
}

TEST_F(AxesTest, EveryRuleProducesBinsForEmptyOrConstantInput) {
  for (const BinRule rule : {BinRule::Width, BinRule::EqualPopulation, BinRule::Auto,
                             BinRule::FreedmanDiaconis, BinRule::Sturges, BinRule::Scott}) {
    EXPECT_THAT(computeEdges(makeRuleOptions(rule), {kNan}), ElementsAre(0, 1));
    EXPECT_THAT(computeEdges(setScale(makeRuleOptions(rule), Scale::Log), {-1, 0}),
                ElementsAre(1, 10));
    EXPECT_THAT(computeEdges(makeRuleOptions(rule), {3, 3}), ElementsAre(2.5, 3.5));
  }
  EXPECT_THAT(computeEdges(setBinWidth(makeUniformOptions(1), 1e-12)), ElementsAre(0, 1));
}

// The expected bin counts are from numpy.histogram_bin_edges.
TEST_F(AxesTest, RuleBinCountsMatchNumpy) {
  std::vector<double> cubes(1000);
  std::iota(cubes.begin(), cubes.end(), 0);
  std::transform(cubes.begin(), cubes.end(), cubes.begin(), [](double x) { return x * x * x; });
  const auto computeBinCountsByRule = [&](HistogramOptions request) {
    std::vector<std::size_t> counts;
    for (const BinRule rule :
         {BinRule::Auto, BinRule::FreedmanDiaconis, BinRule::Sturges, BinRule::Scott}) {
      request.axes[0].rule = rule;
      counts.push_back(computeEdges(request, cubes).size() - 1);
    }
    return counts;
  };
  EXPECT_THAT(computeBinCountsByRule(makeUniformOptions(1)), ElementsAre(13, 13, 11, 11));
  EXPECT_THAT(computeBinCountsByRule(makeUniformOptions(1, -1e8, 1e8)),
              ElementsAre(20, 20, 20, 16));
  EXPECT_THAT(computeBinCountsByRule(setScale(makeUniformOptions(1), Scale::Log)),
              ElementsAre(32, 32, 11, 21));
  EXPECT_THAT(computeBinCountsByRule(makeUniformOptions(1, 0, 1e15)), testing::Each(4096));
}

/// Returns the bin count of Scott's rule for the custom range, before rounding up.
long double computeScottBinCount(const std::vector<long double>& values, const AxisOptions& axis) {
  const auto convertToScale = [&axis](long double value) {
    return axis.scale == Scale::Log
               ? std::log10(value)
               : std::copysign(std::log1p(std::abs(value) / axis.linearThreshold), value) /
                     std::log(10.0L);
  };
  const auto [low, high] = axis.customRange;
  std::vector<long double> positions;
  for (const long double value : values) {
    if (low <= value && value <= high) {
      positions.push_back(convertToScale(value));
    }
  }
  const auto size = static_cast<long double>(positions.size());
  const long double mean = std::accumulate(positions.begin(), positions.end(), 0.0L) / size;
  long double variance = 0;
  for (const long double position : positions) {
    variance += (position - mean) * (position - mean) / size;
  }
  return (convertToScale(high) - convertToScale(low)) / std::sqrt(variance) /
         std::cbrt(24 * std::sqrt(std::acos(-1.0L)) / size);
}

TEST_P(ScaledRulesTest, ScottUsesTheDeviationInScaleUnits) {
  const int seedCount = GetParam() == "cpu" ? 40 : 2;
  for (int seed = 0; seed < seedCount && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    const Blocks blocks{{{generator.generateValues(generator.generateType(), 3000)}},
                        {{makeValues({0.5, 2, 30})}}};
    const Scale scale = seed % 2 == 0 ? Scale::Log : Scale::Symlog;
    HistogramOptions request =
        setScale(makeUniformOptions(1, scale == Scale::Log ? 1e-3 : -1e4, 1e7), scale);
    request.axes[0].rule = BinRule::Scott;
    const long double expectedBinCount =
        computeScottBinCount(collectSortedValues(blocks, 0), request.axes[0]);
    EXPECT_THAT(getCounts(run(request, blocks)),
                SizeIs(std::min(std::ceil(expectedBinCount), 4096.0L)));
  }
}

TEST_P(ScaledRulesTest, ScottResolvesLogarithmsNearZero) {
  for (const auto& [scale, values] :
       {std::pair(Scale::Log, makeValues({1 - 0x1p-53, 1, 1 + 0x1p-52, 1e9})),
        std::pair(Scale::Log, makeValues<float>({1 - 0x1p-24F, 1, 1, 1e9})),
        std::pair(Scale::Symlog, makeValues({-5e-324, 0, 1e-30, 1e9}))}) {
    // The last value is out of range, and the others have a near-zero standard deviation.
    HistogramOptions request =
        setScale(makeUniformOptions(1, scale == Scale::Log ? 0.5 : -1, 2), scale);
    request.axes[0].rule = BinRule::Scott;
    EXPECT_THAT(getCounts(run(request, Block{{values}})), SizeIs(4096));
  }
}

GPUHIST_ON_EVERY_BACKEND(ScaledRulesTest);

TEST_F(AxesTest, EqualPopulationMergesEqualEdges) {
  HistogramOptions request = makeRuleOptions(BinRule::EqualPopulation);
  request.axes[0].binCount = 4;
  EXPECT_THAT(computeEdges(request, {1, 2, 3, 4, 5, 6, 7, 100}),
              ElementsAre(1, 2.5, 4.5, 6.5, 100));
  EXPECT_THAT(computeEdges(request, {0, 0, 0, 0, 0, 6, 8, 9}), ElementsAre(0, 7, 9));
}

}  // namespace
}  // namespace gpuhist::test
