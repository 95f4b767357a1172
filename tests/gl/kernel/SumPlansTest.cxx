#include <gmock/gmock.h>

#include <cmath>

#include "gl/Reference.h"
#include "gl/kernel/KernelPlan.h"
#include "gl/pass/GlBackend.h"
#include "support/TestDevice.h"

namespace gpuhist::gl {
namespace {

struct SumPlanCase {
  std::string device;
  std::uint32_t binCount;
  std::string plan;
  std::uint64_t memoryLimit = 0;
};

/// Requires `sums` to have two digits per bin.
std::int64_t getBinSum(const ExactSums& sums, std::size_t bin) {
  return sums.digits.at(2 * bin) + sums.digits.at(2 * bin + 1) * (std::int64_t{1} << 32);
}

class SumKernelTest : public testing::TestWithParam<SumPlanCase> {};

TEST_P(SumKernelTest, SumsSignedWeightsAndFindsMaxima) {
  const auto& [name, binCount, plan, memoryLimit] = GetParam();
  Device& device = test::getDevice(name);
  EXPECT_THAT(planBinning({binCount, 4, false, 0, 12, true}, device.limits()).describe(),
              testing::StartsWith(plan));

  const std::vector<float> values = test::generateMixedValues(
      name == "gl" && !device.isSoftware() ? 5000003 : 60001, binCount + 1);
  std::mt19937 random(binCount);
  std::vector<std::int32_t> weights;
  std::vector<std::int64_t> sums(binCount + 1);
  std::vector<OrderedKey> maximum(binCount + 1);
  for (const float value : values) {
    weights.push_back(static_cast<std::int32_t>(random()));
    const auto bin = static_cast<std::size_t>(value);
    sums[bin] += weights.back();
    maximum[bin] = std::max<OrderedKey>(maximum[bin], encodeKey(weights.back()));
  }

  const EdgeKeys edgeKeys = EdgeKeys::fromEdges(test::makeUnitEdges(binCount), false);
  const ColumnPtr weight = makeOwningColumn(weights);
  const BinAccumulators bins = GlBackend(device, memoryLimit)
                                   .bin({{{{makeOwningColumn(values)}, weight, {}}, {&edgeKeys}},
                                         weight,
                                         {{0, false, {0, 32}}},
                                         true},
                                        {});
  for (std::size_t bin = 0; bin < binCount; ++bin) {
    ASSERT_EQ(getBinSum(bins.sums.at(0), bin), sums[bin]) << bin;
    ASSERT_EQ(bins.maximum.at(bin), maximum[bin]) << bin;
  }
  EXPECT_EQ(bins.tupleCounts.overflow, std::count(values.begin(), values.end(), binCount));
}

TEST(SortedSumsTest, CountsRejectedTuplesAndReadsMixedSampleWidths) {
  constexpr std::uint32_t kBinCount = 3000;
  constexpr int kTupleCount = 30001;
  std::vector<float> values;
  std::vector<std::uint8_t> weights;
  std::vector<double> statisticValues;
  std::vector<std::uint8_t> states;
  std::vector<std::int64_t> sums(kBinCount);
  std::array<std::int64_t, 5> tupleCounts{};
  std::mt19937 random(1);
  for (int i = 0; i < kTupleCount; ++i) {
    // Categories 0 to 4 are underflow, overflow, NaN, skipped and binned.
    const std::size_t category = std::min<std::size_t>(random() % 10, 4);
    const auto bin = static_cast<float>(random() % kBinCount);
    values.push_back(std::array<float, 5>{-1, kBinCount, NAN, bin, bin}[category]);
    states.push_back(category == 3 ? 1 : 0);
    weights.push_back(random() % 256);
    statisticValues.push_back(static_cast<double>(random()));
    ++tupleCounts[category];
    sums[static_cast<std::size_t>(bin)] +=
        category == 4 ? weights.back() * static_cast<std::int64_t>(statisticValues.back()) : 0;
  }

  const EdgeKeys edgeKeys = EdgeKeys::fromEdges(test::makeUnitEdges(kBinCount), false);
  const TupleColumns tuples{
      {makeOwningColumn(values)}, makeOwningColumn(weights), makeOwningColumn(states)};
  GlBackend backend(test::getDevice("gl_tiny"));
  const BinAccumulators bins = backend.bin({{tuples, {&edgeKeys}},
                                            makeOwningColumn(statisticValues),
                                            {{0, false, {0, 8}}, {1, false, {0, 40}}}},
                                           {});
  for (std::size_t bin = 0; bin < kBinCount; ++bin) {
    ASSERT_EQ(getBinSum(bins.sums.at(1), bin), sums[bin]) << bin;
  }
  const auto [skipped, nan, underflow, overflow, binned] = bins.tupleCounts;
  EXPECT_EQ((std::array{underflow, overflow, nan, skipped, binned}), tupleCounts);
}

INSTANTIATE_TEST_SUITE_P(Plans, SumKernelTest,
                         testing::Values(SumPlanCase{"gl_tiny", 3, "shared, 32 copies"},
                                         SumPlanCase{"gl_tiny", 510, "shared, 1 copies of 510"},
                                         SumPlanCase{"gl_tiny", 511, "shared, 1 copies of 510"},
                                         SumPlanCase{"gl_tiny", 1020, "shared, 1 copies of 510"},
                                         SumPlanCase{"gl_tiny", 1021, "sorted, windows of 341"},
                                         SumPlanCase{"gl_tiny", 10060, "sorted, windows of 503"},
                                         SumPlanCase{"gl_minimum", 1000003, "cached"},
                                         SumPlanCase{"gl", 10000, "sorted", 16U << 20},
                                         SumPlanCase{"gl", 10000, "sorted"},
                                         SumPlanCase{"gl", 200001, "sorted"},
                                         SumPlanCase{"gl_minimum", 70000, "sorted"}));

}  // namespace
}  // namespace gpuhist::gl
