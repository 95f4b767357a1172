#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>
#include <string>

#include "adapters/output/Ticks.h"

namespace gpuhist {
namespace {

using testing::ElementsAre;

std::vector<std::string> formatLabels(Scale scale, double low, double high, int count = 5) {
  std::vector<std::string> labels;
  for (const Tick& tick : computeTicks({"", scale, 1, low, high}, count)) {
    if (!tick.text.empty()) {
      labels.push_back(tick.exponent.empty() ? tick.text : tick.text + "^" + tick.exponent);
    }
  }
  return labels;
}

/// Parses the label of `tick`.
double parseLabel(const Tick& tick) {
  if (tick.exponent.empty()) {
    return std::stod(tick.text);
  }
  const bool isBarePower = tick.text == "10" || tick.text == "-10";
  return std::stod(tick.text) / (isBarePower ? 10 : 1) * std::stod("1e" + tick.exponent);
}

TEST(TicksTest, AreRoundNumbersInDataUnits) {
  EXPECT_THAT(formatLabels(Scale::Linear, -0.3, 0.7),
              ElementsAre("-0.2", "0", "0.2", "0.4", "0.6"));
  EXPECT_THAT(formatLabels(Scale::Linear, 0, 2e-9, 2),
              ElementsAre("0", "1\u00d710^-9", "2\u00d710^-9"));
  EXPECT_THAT(formatLabels(Scale::Log, 1e-30, 3e-27),
              ElementsAre("10^-30", "10^-29", "10^-28", "10^-27"));
  EXPECT_THAT(formatLabels(Scale::Log, 40, 90, 3), ElementsAre("40", "60", "80"));
  EXPECT_THAT(formatLabels(Scale::Symlog, -150, 150),
              ElementsAre("-10^2", "-10^1", "0", "10^1", "10^2"));
}

TEST(TicksTest, LabelsMatchTickValuesOnRandomAxes) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> decade(-40, 40);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto scale = static_cast<Scale>(trial % 3);
    const double start = std::pow(10.0, decade(random));
    const double low = scale != Scale::Log && random() % 2 ? -start : start;
    const double high = low + start * std::pow(10.0, decade(random) / 5);
    const AxisMetadata axis{"", scale, std::pow(10.0, decade(random) / 10), low, high};
    SCOPED_TRACE(testing::Message() << "trial " << trial << ": " << low << " to " << high);
    int labelCount = 0;
    for (const Tick& tick : computeTicks(axis, 2 + trial % 7)) {
      ASSERT_NEAR(axis.computeNormalizedPosition(tick.value), 0.5, 0.501);
      if (!tick.text.empty()) {
        ++labelCount;
        ASSERT_NEAR(parseLabel(tick), tick.value, 1e-12 * std::abs(tick.value));
      }
    }
    ASSERT_GE(labelCount, 2);
  }
}

TEST(TicksTest, TickCountIsBoundedForExtremeRanges) {
  constexpr double kMax = std::numeric_limits<double>::max();
  for (const AxisMetadata& axis : {AxisMetadata{"", Scale::Linear, 1, -kMax, kMax},
                                   AxisMetadata{"", Scale::Linear, 1, 1, 1 + 4e-16},
                                   AxisMetadata{"", Scale::Linear, 1, 0, 5e-324},
                                   AxisMetadata{"", Scale::Log, 1, 5e-324, kMax},
                                   AxisMetadata{"", Scale::Symlog, 1e-300, -kMax, kMax}}) {
    EXPECT_LT(computeTicks(axis, 8).size(), 1500U);
  }
}

}  // namespace
}  // namespace gpuhist
