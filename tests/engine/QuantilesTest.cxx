#include <algorithm>
#include <array>
#include <cmath>

#include "engine/Oracle.h"
#include "engine/Scenario.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;

using QuantilesTest = BackendTest;
using CpuQuantilesTest = EngineTest;

/// Returns the equal-population edges from `low` to `high`, inclusive.
PooledVector<double> computeExpectedEdges(const std::vector<long double>& sorted,
                                          std::int64_t count, double low, double high) {
  PooledVector<double> edges{low};
  for (std::int64_t edge = 1; edge < count; ++edge) {
    edges.push_back(computeExpectedQuantile(sorted, edge, count));
  }
  edges.push_back(high);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

/// Requires `edges` to cover all values in `sorted`.
PooledVector<std::int64_t> countPerBin(const std::vector<long double>& sorted,
                                       const PooledVector<double>& edges) {
  PooledVector<std::int64_t> counts;
  auto first = sorted.begin();
  for (std::size_t edge = 1; edge < edges.size(); ++edge) {
    const auto end =
        edge + 1 < edges.size() ? std::lower_bound(first, sorted.end(), edges[edge]) : sorted.end();
    counts.push_back(end - first);
    first = end;
  }
  return counts;
}

TEST_P(QuantilesTest, PercentilesAverageOnATie) {
  HistogramOptions request = makeUniformOptions(1, 100, 200);
  request.percentiles = {0, 25, 30, 50, 100};
  EXPECT_THAT(runOnValues(request, {4, 1, kInf, 3, kNan, 2}).percentiles,
              ElementsAre(1, 1.5, 2, 2.5, 4));
  const Block weighted{{makeValues({0, 1, 2, 3, 4})}, makeValues({0, 0.25, 0, 0.75, 0})};
  EXPECT_THAT(run(request, weighted).percentiles, ElementsAre(1, 2, 3, 3, 3));
}

TEST_P(QuantilesTest, PercentilesOfMixedIntegerTypes) {
  constexpr std::int64_t kBase = std::int64_t{1} << 60;
  HistogramOptions request = makeUniformOptions(1);
  request.percentiles = {0, 50, 100};
  const Blocks blocks{{{makeValues<std::int64_t>({kBase + 129, kBase + 1})}},
                      {{makeValues<std::int8_t>({-3})}}};
  const Histogram histogram = run(request, blocks);
  EXPECT_THAT(histogram.percentiles, ElementsAre(-3, 0x1p60, 0x1p60 + 256));
  EXPECT_THAT(getCounts(histogram), ElementsAre(3));
}

TEST_P(QuantilesTest, APercentileRangeIncludesAnIntegerNotRepresentableAsDouble) {
  HistogramOptions request = makeUniformOptions(1);
  request.axes[0].percentileRange = {50, 100};
  const Blocks blocks{{{makeValues<std::int64_t>({(std::int64_t{1} << 60) + 1})}},
                      {{makeValues({0.5, 1.5})}}};
  EXPECT_THAT(run(request, blocks).axes[0].edges, ElementsAre(1.5, 0x1p60 + 256));
}

TEST_P(QuantilesTest, WideIntegersStayExactWhenMixedWithFloats) {
  constexpr std::int64_t kBase = std::int64_t{1} << 60;
  constexpr std::uint64_t kMaxUInt64 = std::numeric_limits<std::uint64_t>::max();
  HistogramOptions request = makeUniformOptions(1);
  request.percentiles = {0, 20, 50, 70, 100};
  const Blocks blocks{{{makeValues<std::int64_t>({-kBase - 1, kBase + 129, kBase + 127})}},
                      {{makeValues<float>({0.5})}},
                      {{makeValues<std::uint64_t>({kMaxUInt64})}}};
  EXPECT_THAT(run(request, blocks).percentiles,
              ElementsAre(-0x1p60, -0x1p59, 0x1p60, 0x1p60 + 256, 0x1p64));
}

TEST_P(QuantilesTest, AHalfOpenRangeIncludesIntegersJustBelowItsUpperBound) {
  constexpr std::int64_t kEnd = std::int64_t{1} << 60;
  HistogramOptions request = makeUniformOptions(2, 0, 0x1p60);
  request.axes[0].rule = BinRule::EqualPopulation;
  request.includeUpperBound = false;
  const Blocks blocks{{{makeValues<std::int64_t>({kEnd - 1, kEnd})}}, {{makeValues({1, 3})}}};
  EXPECT_THAT(run(request, blocks).axes[0].edges, ElementsAre(0, 3, 0x1p60));
}

TEST_P(QuantilesTest, ThousandsOfEqualPopulationBinsMatchSorting) {
  for (int seed = 0; seed < (GetParam() == "cpu" ? 60 : 3) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    const auto size = generator.chooseFrom<std::size_t>({3000, 60000});
    const ValueType type = generator.generateType();
    const Blocks blocks{
        {{generator.generateValues(type, size)}, {}, generator.generateStates(size)},
        {{generator.generateValues(generator.isOneIn(2) ? type : generator.generateType(), size)}}};
    const HistogramOptions request =
        makeEqualPopulationOptions(generator.chooseFrom<std::int64_t>({4100, 9000}));
    const std::vector<long double> sorted = collectSortedValues(blocks, 0);
    runOnRanks(2, [&](int rank, Communicator& communicator) {
      TestSource source(makeBatch(blocks[rank]));
      const std::unique_ptr<Backend> cpu = makeBackend("cpu");
      const ExecutionContext resources{
          source, rank == 0 ? *backend : *cpu, communicator, getTestCache(), {}};
      const auto edges = computeHistogram(request, resources).axes[0].edges;
      if (sorted.front() < sorted.back()) {
        EXPECT_EQ(edges, computeExpectedEdges(sorted, request.axes[0].binCount, edges.front(),
                                              edges.back()));
      }
    });
  }
}

GPUHIST_ON_EVERY_BACKEND(QuantilesTest);

TEST_F(CpuQuantilesTest, EqualPopulationBinCountCanExceedTheCapacityOfOneScan) {
  // Multiplying by an odd number permutes the values.
  constexpr std::size_t kSize = 1U << 23;
  std::vector<std::uint32_t> values(kSize);
  for (std::size_t i = 0; i < kSize; ++i) {
    values[i] = 256 * (i * 2654435761U % kSize);
  }
  TestSource source(ColumnBatch{{{makeOwningColumn(std::move(values))}, nullptr, nullptr}, {}});
  const Histogram histogram = runEngine(makeEqualPopulationOptions(kSize / 32), source, *backend);
  EXPECT_THAT(getCounts(histogram), testing::Each(32));
  EXPECT_EQ(histogram.axes[0].edges[kSize / 64], 128.0 * kSize - 128);
}

TEST_F(CpuQuantilesTest, RepeatedEqualPopulationUpdatesOfLargeInputsMatchSorting) {
  constexpr std::size_t kSize = 2500000;
  for (int seed = 0; seed < 4 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    const ValueType type = std::array{ValueType::Float32, ValueType::Float64, ValueType::Int32,
                                      ValueType::UInt64}[seed];
    const Blocks blocks{{{generator.generateValues(type, kSize)}},
                        {{generator.generateValues(type, kSize)}}};
    const std::vector<long double> sorted = collectSortedValues(blocks, 0);
    runOnRanks(3, [&](int rank, Communicator& communicator) {
      TestSource source(std::vector<Blocks>{rank == 0 ? Blocks{} : Blocks{blocks[rank - 1]}});
      // Only one rank has an index.
      const std::unique_ptr<Backend> rankBackend = makeBackend(rank == 1 ? "index" : "cpu");
      for (const std::int64_t count : {100, 101, 7, 200}) {
        const Histogram histogram =
            computeHistogram(makeEqualPopulationOptions(count),
                             {source, *rankBackend, communicator, getTestCache(), {}});
        const PooledVector<double>& edges = histogram.axes[0].edges;
        EXPECT_EQ(edges, computeExpectedEdges(sorted, count, edges.front(), edges.back()));
        EXPECT_EQ(getCounts(histogram), countPerBin(sorted, edges));
      }
    });
  }
}

TEST_F(CpuQuantilesTest, CountsDerivedFromTheSelectionMatchTheOracle) {
  for (int seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    const std::size_t size = generator.chooseFrom<std::size_t>({1000, 20000});
    const Blocks blocks{
        {{generator.generateValues(generator.generateType(), size)},
         {},
         generator.generateStates(size)},
        {{generator.generateValues(generator.generateType(), generator.isOneIn(2) ? size : 0)}}};
    TestSource source(std::vector<Blocks>{blocks});
    for (int iteration = 0; iteration < 3; ++iteration) {
      HistogramOptions request =
          makeEqualPopulationOptions(generator.chooseFrom<std::int64_t>({2, 3, 15}));
      request.axes[0].percentileRange = {generator.chooseFrom<double>({0, 10}),
                                         generator.chooseFrom<double>({75, 100})};
      request.axes[0].scale = generator.chooseFrom<Scale>({Scale::Linear, Scale::Log});
      request.clampOutliers = generator.isOneIn(2);
      const Histogram histogram = runEngine(request, source, *backend);
      expectEqualHistograms(histogram, computeExpectedHistogram(request, histogram.axes, {blocks}));
    }
  }
}

TEST_F(CpuQuantilesTest, TimeStepsThatChangeBetweenLoadsAreAnError) {
  struct NondeterministicSource final : SampleSource {
    std::size_t stepCount() const override { return 2; }
    std::vector<ColumnBatch> load(std::size_t /*step*/) override {
      return {makeBatch({{makeValues({0, middleValue += 0.01, 1})}})};
    }
    double middleValue = 0.5;
  } source;
  HistogramOptions request = makeUniformOptions(1);
  request.percentiles = {50};
  EXPECT_THAT([&] { runEngine(request, source, *backend); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("input changed")));
}

TEST_F(CpuQuantilesTest, PercentileRangesAndEqualPopulationBinsMatchSorting) {
  int checkedCount = 0;
  for (int seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    const std::size_t size = generator.chooseFrom<std::size_t>({8, 100, 5000});
    const Block block{{generator.generateValues(generator.generateType(), size),
                       generator.generateValues(generator.generateSummableType(), size)},
                      generator.generateValues(generator.generateSummableType(), size),
                      generator.generateStates(size)};
    HistogramOptions request = makeUniformOptions(1, 2);
    AxisOptions& axis = request.axes[1];
    axis.scale = generator.chooseFrom<Scale>({Scale::Linear, Scale::Log});
    axis.rule = BinRule::EqualPopulation;
    axis.binCount = generator.chooseFrom<std::int64_t>({2, 10, 3000});
    const auto low = generator.chooseFrom<std::int64_t>({0, 1, 25});
    const auto high = generator.chooseFrom<std::int64_t>({50, 99, 100});
    axis.percentileRange = {static_cast<double>(low), static_cast<double>(high)};

    std::vector<long double> sorted = collectSortedValues({block}, 1);
    const auto restrictToRange = [&sorted](long double minValue, long double maxValue) {
      sorted = {std::lower_bound(sorted.begin(), sorted.end(), minValue),
                std::upper_bound(sorted.begin(), sorted.end(), maxValue)};
    };
    restrictToRange(axis.scale == Scale::Log ? std::numeric_limits<double>::denorm_min() : -kInf,
                    kInf);
    if (sorted.size() < 4) {
      continue;
    }
    const double minValue = computeExpectedQuantile(sorted, low, 100);
    const double maxValue = computeExpectedQuantile(sorted, high, 100);
    restrictToRange(minValue, maxValue);
    const PooledVector<double> edges =
        computeExpectedEdges(sorted, axis.binCount, minValue, maxValue);
    if (edges.size() > 1) {
      EXPECT_EQ(run(request, block).axes[1].edges, edges);
      ++checkedCount;
    }
  }
  EXPECT_GT(checkedCount, 200);
}

}  // namespace
}  // namespace gpuhist::test
