#include <hwy/targets.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "core/column/Tiles.h"
#include "engine/Oracle.h"
#include "engine/Scenario.h"

// The limits of the CPU back end's digits and tables, which small random inputs do not reach.

namespace gpuhist::test {
namespace {

class CpuBackendTest : public EngineTest {
protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  /// Bin i has the range [i, i + 1).
  void expectOracleResult(const Block& block, int binCount) {
    HistogramOptions options = makeUniformOptions(binCount, 0, binCount);
    options.weighted = block.weight.has_value();
    if (!block.statistics.empty()) {
      options.statisticArrays = {"v"};
    }
    const Histogram histogram = run(options, block);
    expectEqualHistograms(histogram, computeExpectedHistogram(options, histogram.axes, {{block}}),
                          1e-15);
  }

  /// Uses `terms` as weights, as values, and as both.
  void expectOracleSums(const std::vector<double>& positions, const std::vector<double>& terms,
                        int binCount) {
    const Values axis = makeValues(positions);
    const Values values = makeValues(terms);
    expectOracleResult({{axis}, values}, binCount);
    expectOracleResult({{axis}, {}, {}, {{"v", {values}}}}, binCount);
    expectOracleResult({{axis}, values, {}, {{"v", {values}}}}, binCount);
  }
};

TEST_F(CpuBackendTest, SumsAreExactAtDigitBoundariesOnEveryInstructionSet) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int bitCount :
         {49, 50, 51, 66, 67, 74, 75, 99, 100, 149, 150, 200, 316, 475, 950, 951}) {
      for (const int lowestBit : {-1074, -1073, -bitCount / 2, 970 - bitCount, 971 - bitCount}) {
        SCOPED_TRACE(testing::Message()
                     << hwy::TargetName(target) << " " << bitCount << " " << lowestBit);
        const double largest = std::floor(std::nextafter(std::ldexp(1.0, bitCount), 0.0));
        std::vector<double> terms{1, largest, -largest};
        // Half of a digit's unit is a rounding tie.
        for (int bit = 49; bit + 2 < bitCount; bit += 50) {
          terms.insert(terms.end(), {std::ldexp(1, bit), std::ldexp(3, bit), std::ldexp(-3, bit)});
        }
        std::vector<double> positions;
        for (double& term : terms) {
          term = std::ldexp(term, lowestBit);
          positions.push_back(static_cast<double>(positions.size()));
        }
        expectOracleSums(positions, terms, static_cast<int>(terms.size()));
      }
    }
  }
}

// With eight threads, these bin counts select a replicated table, a direct-mapped one, and slots on
// demand with and without shared rows. Bins 0 and 1 overflow a 64-bit digit several times.
TEST_F(CpuBackendTest, SumsAreExactWhenDigitsWouldOverflow) {
  constexpr double kLargestDigit = 0x1p49 - 1;
  const tbb::global_control threadLimit(tbb::global_control::max_allowed_parallelism, 8);
  for (const int binCount : {2, 10000, 20000, 70000}) {
    SCOPED_TRACE(binCount);
    RandomGenerator generator(binCount);
    std::vector<double> positions;
    std::vector<double> terms;
    for (int i = 0; i < 120000; ++i) {
      positions.push_back(
          static_cast<double>(generator.generateBelow(i % 4 == 0 ? binCount + 1 : 2)));
      terms.push_back(positions.back() == 1 ? -kLargestDigit : kLargestDigit);
    }
    tbb::task_arena(8).execute([&] { expectOracleSums(positions, terms, binCount); });
  }
}

TEST_F(CpuBackendTest, RangeIncludesLateExtremaAndExcludesRejectedOutliers) {
  constexpr std::size_t kSize = 60 * kTileSize + 5;
  Block block{{makeValues(std::vector<float>(kSize, 1))},
              makeValues(std::vector<float>(kSize, 1)),
              std::vector(kSize, TupleState::Counted)};
  std::vector<long double>& values = block.axes[0].numbers;
  values[20 * kTileSize] = 9;
  block.states[20 * kTileSize] = TupleState::Skipped;
  values[21 * kTileSize] = 3;
  values[40 * kTileSize] = -9;
  block.weight->numbers[40 * kTileSize] = kInf;
  values.back() = -1;
  EXPECT_THAT(run(makeUniformOptions(2), block).axes[0].edges, testing::ElementsAre(-1, 1, 3));
}

}  // namespace
}  // namespace gpuhist::test
