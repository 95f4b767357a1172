#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/numeric/ExactSums.h"
#include "core/numeric/Rounding.h"
#include "core/numeric/StandardDeviation.h"
#include "support/ExactArithmetic.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;

constexpr std::size_t kBinCount = 4;
constexpr std::int64_t kBase = std::int64_t{1} << 32;

/// Returns the sum of `bin` in units of 2^`kUnitExponent`.
Integer getBinSum(const ExactSums& sums, std::size_t bin) {
  const std::size_t count = sums.bits.digitCount();
  Integer value;
  for (std::size_t digit = 0; digit < count; ++digit) {
    value += sums.digits[bin * count + digit] *
             (Integer(1) << (32 * digit + sums.bits.low - kUnitExponent));
  }
  return value;
}

/// Generates digits of both signs, with many zeros and runs of one bits, bounded by the maximum sum
/// of 2^36 terms.
ExactSums generateSums(std::mt19937_64& random) {
  ExactSums sums;
  sums.bits.low = random() % 2 == 0 ? static_cast<int>(random() % 2100) + kUnitExponent
                                    : -static_cast<int>(random() % 70);
  sums.bits.high = sums.bits.low + 1 + static_cast<int>(random() % 150);
  const auto count = static_cast<int>(sums.bits.digitCount());
  const int lastBits = sums.bits.high - sums.bits.low + 36 - 32 * (count - 1);
  for (std::size_t index = 0; index < kBinCount * count; ++index) {
    const int bits = static_cast<int>(index) % count == count - 1 ? lastBits : 32;
    const std::array<std::uint64_t, 4> choices{0, ~0ULL, 1ULL << 63U, random()};
    const auto digit = static_cast<std::int64_t>(choices[random() % 4] >> (63 - random() % bits));
    sums.digits.push_back(random() % 2 == 0 ? digit : -digit);
  }
  return sums;
}

TEST(ExactSumsTest, ArithmeticMatchesBigIntegers) {
  std::mt19937_64 random(1);
  for (int iteration = 0; iteration < 5000; ++iteration) {
    const ExactSums left = generateSums(random);
    const ExactSums right = generateSums(random);
    ExactSums combined = left;
    addSums(combined, right);
    const ExactSums ascending = computePrefixSums(left, false);
    const ExactSums descending = computePrefixSums(left, true);
    const PooledVector<double> leftRounded = roundSums(left);
    const PooledVector<double> combinedRounded = roundSums(combined);
    const Integer total = getBinSum(sumAllBins(left), 0);
    Integer running;
    for (std::size_t bin = 0; bin < kBinCount; ++bin) {
      const Integer sum = getBinSum(left, bin) + getBinSum(right, bin);
      ASSERT_EQ(getBinSum(combined, bin), sum) << iteration;
      ASSERT_EQ(combinedRounded[bin], roundToDouble(sum)) << iteration;
      ASSERT_EQ(leftRounded[bin], roundToDouble(getBinSum(left, bin))) << iteration;
      ASSERT_EQ(getBinSum(descending, bin), total - running) << iteration;
      running += getBinSum(left, bin);
      ASSERT_EQ(getBinSum(ascending, bin), running) << iteration;
    }
    ASSERT_EQ(total, running) << iteration;
  }
}

TEST(ExactSumsTest, DeviationsMatchBigIntegersInAnyUnits) {
  std::mt19937_64 random(1);
  int checkedCount = 0;
  for (int iteration = 0; iteration < 5000; ++iteration) {
    const ExactSums weights = generateSums(random);
    const ExactSums first = generateSums(random);
    const ExactSums second = generateSums(random);
    const PooledVector<double> deviations = computeStandardDeviations(weights, first, second);
    for (std::size_t bin = 0; bin < kBinCount; ++bin) {
      const Integer weight = getBinSum(weights, bin);
      const Integer varianceNumerator =
          weight * getBinSum(second, bin) - pow(getBinSum(first, bin), 2);
      if (weight == 0 || varianceNumerator < 0) {
        ASSERT_TRUE(std::isnan(deviations[bin])) << iteration;
        continue;
      }
      const long double expected = std::sqrt(roundToDoublePrecision(varianceNumerator, 0)) /
                                   roundToDoublePrecision(abs(weight), 0);
      ASSERT_DOUBLE_EQ(deviations[bin], static_cast<double>(expected)) << iteration;
      checkedCount += std::isnormal(deviations[bin]) ? 1 : 0;
    }
  }
  EXPECT_GT(checkedCount, 1000);
}

TEST(ExactSumsTest, TiesRoundToEvenUnlessALowOrderBitIsSet) {
  // The sums are 2^53 + 1, 2^53 + 3, 2^53 + 1 + 2^-64 and 2^53 + 3 - 2^-64.
  const ExactSums sums{{-64, 54},
                       {0, 0, 1, 1 << 21, 0, 0, 3, 1 << 21,  //
                        1, 0, 1, 1 << 21, -1, 0, 3, 1 << 21}};
  EXPECT_THAT(roundSums(sums), ElementsAre(0x1p53, 0x1p53 + 4, 0x1p53 + 2, 0x1p53 + 2));
}

TEST(ExactSumsTest, RoundsSubnormalAndOverflowingSums) {
  using Limits = std::numeric_limits<double>;
  EXPECT_THAT(roundSums({{-1074, -1073}, {1, -3}}),
              ElementsAre(Limits::denorm_min(), -3 * Limits::denorm_min()));
  constexpr std::int64_t kHalfwayToOverflow = (kBase << 23) - 2;
  EXPECT_THAT(roundSums({{969, 970}, {kHalfwayToOverflow - 1, -kHalfwayToOverflow}}),
              ElementsAre(Limits::max(), -Limits::infinity()));
}

}  // namespace
}  // namespace gpuhist::test
