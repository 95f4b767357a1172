#include "core/numeric/ExactValue.h"

#include <gtest/gtest.h>

#include <random>

#include "support/ExactArithmetic.h"

namespace gpuhist::test {
namespace {

TEST(ExactValueTest, WideIntegersRoundDownAndUp) {
  const ExactValue maxValue = ExactValue::fromKey(ValueType::Int64, ~OrderedKey{0});
  EXPECT_EQ(maxValue.below, 0x1p63 - 1024);
  EXPECT_EQ(maxValue.roundUpToDouble(), 0x1p63);
  EXPECT_EQ(ExactValue::fromKey(ValueType::Int64, 1).roundUpToDouble(), -0x1p63 + 1024);
  EXPECT_EQ(ExactValue::fromKey(ValueType::UInt64, ~OrderedKey{0}).below, 0x1p64 - 2048);
  EXPECT_EQ(computeRoundedMidpoint(ExactValue::fromKey(ValueType::Int64, 0), maxValue), -0.5);
}

TEST(ExactValueTest, MidpointsAreRoundedOnce) {
  std::mt19937_64 random(1);
  for (int iteration = 0; iteration < 50000; ++iteration) {
    // Small powers of two and integers with trailing zero bits produce ties and near-ties.
    const std::uint64_t integer = random() >> random() % 12 << random() % 12;
    const auto other = static_cast<std::int64_t>(random() << random() % 12);
    const double power =
        std::ldexp(iteration % 2 == 0 ? 1 : -1, static_cast<int>(random() % 200) - 100);
    const ExactValue left = ExactValue::fromKey(ValueType::UInt64, integer);
    ASSERT_EQ(computeRoundedMidpoint(left, ExactValue::fromKey(ValueType::Int64, encodeKey(other))),
              roundToDouble(toFixedPoint(integer) + toFixedPoint(other), kUnitExponent - 1));
    ASSERT_EQ(computeRoundedMidpoint(ExactValue{power}, left),
              roundToDouble(toFixedPoint(integer) + toFixedPoint(power), kUnitExponent - 1));
  }
}

}  // namespace
}  // namespace gpuhist::test
