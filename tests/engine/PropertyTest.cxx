#include <hwy/targets.h>

#include <algorithm>

#include "core/column/Tiles.h"
#include "engine/Oracle.h"
#include "engine/Scenario.h"

namespace gpuhist::test {
namespace {

constexpr double kStddevTolerance = 1e-15;

/// Returns `std::nullopt` if the engine rejects the random range as too narrow.
std::optional<Histogram> computeIfValid(const Scenario& scenario, Backend& backend) {
  TestSource source(std::vector<Blocks>{scenario.blocks});
  try {
    return runEngine(scenario.request, source, backend);
  } catch (const InvalidArgumentError& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("too narrow"));
    return std::nullopt;
  }
}

/// Calls `check` with the scenario and histogram of each seed in [0, `count`).
void forEachScenario(
    int count, std::size_t size, std::int64_t maxBinCount, Backend& backend,
    const std::function<void(RandomGenerator&, const Scenario&, const Histogram&)>& check,
    std::optional<std::size_t> axisCount = {}) {
  int checkedCount = 0;
  for (int seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomGenerator generator(seed);
    const Scenario scenario = generateScenario(generator, size, maxBinCount, axisCount);
    if (const std::optional<Histogram> histogram = computeIfValid(scenario, backend)) {
      check(generator, scenario, *histogram);
      ++checkedCount;
    }
  }
  EXPECT_GT(checkedCount, count / 2);
}

void checkAgainstOracle(RandomGenerator& /*generator*/, const Scenario& scenario,
                        const Histogram& histogram) {
  for (std::size_t index = 0; index < histogram.axes.size(); ++index) {
    const ResolvedAxis& axis = histogram.axes[index];
    const bool hasExplicitEdges = scenario.request.axes[index].rule == BinRule::Edges;
    ASSERT_EQ(axis.centers.size() + 1, axis.edges.size());
    for (std::size_t bin = 0; bin < axis.centers.size(); ++bin) {
      const double low = axis.edges[bin];
      const double high = axis.edges[bin + 1];
      ASSERT_TRUE(low < high && (hasExplicitEdges || (-kInf < low && high < kInf)))
          << low << " " << high;
      ASSERT_TRUE(low <= axis.centers[bin] && axis.centers[bin] <= high);
    }
  }
  expectEqualHistograms(
      histogram, computeExpectedHistogram(scenario.request, histogram.axes, {scenario.blocks}),
      kStddevTolerance);
}

/// Redistributes the tuples randomly, indexed by rank and time step. Partitions may be empty.
std::vector<std::vector<Blocks>> partitionBlocks(RandomGenerator& generator, const Blocks& blocks,
                                                 std::size_t rankCount, std::size_t stepCount) {
  std::vector<std::vector<Blocks>> partitions(rankCount, std::vector<Blocks>(stepCount));
  for (const Block& block : blocks) {
    std::size_t first = 0;
    do {
      const std::size_t end =
          std::min(first + generator.generateBelow(block.size() + 1), block.size());
      partitions[generator.generateBelow(rankCount)][generator.generateBelow(stepCount)].push_back(
          block.slice(first, end));
      first = end;
    } while (first < block.size());
  }
  return partitions;
}

class PropertyTest : public BackendTest {
protected:
  /// Uses fewer scenarios with OpenGL, because each one compiles its own shaders.
  static int getScenarioCount(int cpuCount) { return GetParam().starts_with("gl") ? 8 : cpuCount; }
};

TEST_P(PropertyTest, MatchesTheOracle) {
  forEachScenario(getScenarioCount(1500), 600, 200, *backend, checkAgainstOracle);
}

TEST_P(PropertyTest, MatchesTheOracleWithFourAndFiveAxes) {
  for (const std::size_t axisCount : {4, 5}) {
    forEachScenario(getScenarioCount(300), 2 * kTileSize, 2000, *backend, checkAgainstOracle,
                    axisCount);
  }
}

TEST_P(PropertyTest, ResultIsBitIdenticalForAnyPartitioning) {
  const auto check = [this](RandomGenerator& generator, const Scenario& scenario,
                            const Histogram& expected) {
    const int rankCount = generator.chooseFrom<int>({1, 2, 3, 5});
    const auto partitions =
        partitionBlocks(generator, scenario.blocks, rankCount, 1 + generator.generateBelow(3));
    runOnRanks(rankCount, [&](int rank, Communicator& communicator) {
      TestSource source(partitions[rank]);
      const std::unique_ptr<Backend> cpu = makeBackend("cpu");
      const ExecutionContext resources{
          source, rank == 0 ? *backend : *cpu, communicator, getTestCache(), {}};
      expectEqualHistograms(computeHistogram(scenario.request, resources), expected);
    });
  };
  forEachScenario(getScenarioCount(300), 600, 200, *makeBackend("cpu"), check);
}

TEST_P(PropertyTest, SeparateStepsShareThePooledEdges) {
  const auto check = [this](RandomGenerator& generator, const Scenario& scenario,
                            const Histogram& pooled) {
    const std::vector<Blocks> steps = partitionBlocks(generator, scenario.blocks, 1, 3).front();
    TestSource source(steps);
    expectEqualHistograms(runEngineOverTime(scenario.request, source, *backend),
                          computeExpectedHistogram(scenario.request, pooled.axes, steps),
                          kStddevTolerance);
  };
  forEachScenario(getScenarioCount(200), 600, 200, *makeBackend("cpu"), check);
}

TEST_P(PropertyTest, FindReturnsTheBinnedTuples) {
  const auto check = [this](RandomGenerator& generator, const Scenario& scenario,
                            const Histogram& histogram) {
    const std::size_t binCount =
        std::visit([](const auto& values) { return values.size(); }, histogram.values);
    std::vector<std::int64_t> bins{0, static_cast<std::int64_t>(binCount) - 1};
    while (!generator.isOneIn(20)) {
      bins.push_back(static_cast<std::int64_t>(generator.generateBelow(binCount)));
    }
    TestSource source(std::vector<Blocks>{scenario.blocks});
    Communicator communicator;
    const bool clamp = scenario.request.clampOutliers;
    const auto found = findTuples(histogram.axes, clamp, bins,
                                  {source, *backend, communicator, getTestCache(), {}});
    ASSERT_EQ(found.size(), scenario.blocks.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(found[i], computeExpectedTuples(scenario.blocks[i], histogram.axes, clamp, bins));
    }
  };
  forEachScenario(getScenarioCount(300), 600, 200, *makeBackend("cpu"), check);
  forEachScenario(getScenarioCount(100), 600, 200, *makeBackend("cpu"), check, 4);
}

GPUHIST_ON_EVERY_BACKEND(PropertyTest);

TEST(CpuPropertyTest, MatchesTheOracleOnSmallInputs) {
  forEachScenario(1500, 6, 100, *makeBackend("cpu"), checkAgainstOracle);
}

TEST(CpuPropertyTest, MatchesTheOracleWithMoreBinsThanTuples) {
  forEachScenario(40, 5000, 60000, *makeBackend("cpu"), checkAgainstOracle);
}

TEST(CpuPropertyTest, MatchesTheOracleOnEveryInstructionSet) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    forEachScenario(250, 600, 200, *makeBackend("cpu"), checkAgainstOracle);
    forEachScenario(30, 5 * kTileSize, 200, *makeBackend("cpu"), checkAgainstOracle);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Small blocks, which the oracle tests cover, use neither threads nor per-value counting.
TEST(CpuPropertyTest, LargeInputsMatchTheirPartitionIntoSmallBlocks) {
  const auto check = [](RandomGenerator& /*generator*/, const Scenario& scenario,
                        const Histogram& expected) {
    constexpr std::size_t kSliceSize = 4000;
    Blocks slices;
    for (const Block& block : scenario.blocks) {
      for (std::size_t first = 0; first == 0 || first < block.size(); first += kSliceSize) {
        slices.push_back(block.slice(first, std::min(first + kSliceSize, block.size())));
      }
    }
    TestSource source(std::vector<Blocks>{slices});
    expectEqualHistograms(runEngine(scenario.request, source, *makeBackend("cpu")), expected);
  };
  forEachScenario(16, 280000, 3000, *makeBackend("cpu"), check);
}

}  // namespace
}  // namespace gpuhist::test
