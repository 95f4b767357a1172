#include "adapters/output/Ticks.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace gpuhist {
namespace {

int computeDecade(double value) {
  return static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-12));
}

std::string formatFixed(double value, int decimals) {
  return std::format("{:.{}f}", value, std::max(decimals, 0));
}

/// Labels a multiple of 10^lastDigit, on an axis whose maximum magnitude is `maximum`.
Tick makeLabelledTick(double value, int lastDigit, double maximum) {
  const int decade = computeDecade(maximum);
  if (value == 0) {
    return {0, "0", ""};
  }
  if ((decade >= -3 && decade < 6) || (decade > 0 && decade < 12 && decade - lastDigit > 3)) {
    return {value, formatFixed(value, -lastDigit), ""};
  }
  return {value, formatFixed(value / std::pow(10.0, decade), decade - lastDigit) + "\u00d710",
          std::to_string(decade)};
}

std::vector<Tick> computeUniformTicks(double low, double high, int labelCount) {
  const double minimum = high / labelCount - low / labelCount;
  const double maximum = std::max(std::abs(low), std::abs(high));
  if (!(minimum > maximum * 1e-14 && minimum > 1e-300)) {
    return {};
  }
  int lastDigit = computeDecade(minimum);
  const double leading = minimum / std::pow(10.0, lastDigit);
  const int multiple = leading <= 1 || leading > 5 ? 1 : (leading <= 2 ? 2 : 5);
  lastDigit += leading > 5 ? 1 : 0;
  const int minorsPerLabel = multiple == 2 ? 4 : 5;
  const double minorStep = multiple * std::pow(10.0, lastDigit) / minorsPerLabel;

  std::vector<Tick> ticks;
  const auto last = std::llround(std::floor(high / minorStep + 1e-9));
  for (auto index = std::llround(std::ceil(low / minorStep - 1e-9)); index <= last; ++index) {
    const double value = static_cast<double>(index) * minorStep;
    ticks.push_back(index % minorsPerLabel == 0 ? makeLabelledTick(value, lastDigit, maximum)
                                                : Tick{value, "", ""});
  }
  return ticks;
}

/// Adds ticks for the magnitudes [low, high], with a label at every `stride`th power of ten.
void addDecadeTicks(double sign, double low, double high, int stride, std::vector<Tick>& ticks) {
  for (int decade = computeDecade(low); low <= high && decade <= computeDecade(high); ++decade) {
    for (int digit = 1; digit <= (stride <= 2 ? 9 : 1); ++digit) {
      const double value = digit * std::pow(10.0, decade);
      if (value < low * (1 - 1e-9) || value > high * (1 + 1e-9)) {
        continue;
      }
      const bool isLabelled = digit == 1 && decade % stride == 0;
      ticks.push_back(isLabelled
                          ? Tick{sign * value, sign < 0 ? "-10" : "10", std::to_string(decade)}
                          : Tick{sign * value, "", ""});
    }
  }
}

int computeLabelStride(double decades, int labelCount) {
  return std::max(1, static_cast<int>(std::ceil(std::min(decades, 1300.0) / labelCount)));
}

std::vector<Tick> computeSymlogTicks(const AxisMetadata& axis, int labelCount) {
  const double threshold = axis.linearThreshold;
  const int stride =
      computeLabelStride(axis.toScaleUnits(axis.high) - axis.toScaleUnits(axis.low), labelCount);
  // A label with a smaller magnitude would overlap the label at zero.
  const double minMagnitude = threshold * std::pow(10.0, stride * 0.4);
  std::vector<Tick> ticks;
  if (axis.low <= 0 && axis.high >= 0) {
    ticks.push_back({0, "0", ""});
  }
  if (axis.low <= -minMagnitude) {
    addDecadeTicks(-1, std::max(minMagnitude, -axis.high), -axis.low, stride, ticks);
  }
  if (axis.high >= minMagnitude) {
    addDecadeTicks(1, std::max(minMagnitude, axis.low), axis.high, stride, ticks);
  }
  std::ranges::sort(ticks, {}, &Tick::value);
  return ticks;
}

}  // namespace

std::vector<Tick> computeTicks(const AxisMetadata& axis, int labelCount) {
  labelCount = std::max(labelCount, 2);
  std::vector<Tick> ticks;
  if (axis.scale == Scale::Log) {
    const double decades = std::log10(axis.high) - std::log10(axis.low);
    addDecadeTicks(1, axis.low, axis.high, computeLabelStride(decades, labelCount), ticks);
  } else if (axis.scale == Scale::Symlog) {
    ticks = computeSymlogTicks(axis, labelCount);
  }
  const auto isLabelled = [](const Tick& tick) { return !tick.text.empty(); };
  // An axis needs at least two labels. A log axis without two powers of ten gets uniform ticks.
  for (int extraLabelCount = 0; extraLabelCount < 4 && std::ranges::count_if(ticks, isLabelled) < 2;
       ++extraLabelCount) {
    ticks = computeUniformTicks(axis.low, axis.high, labelCount + extraLabelCount);
  }
  return ticks;
}

}  // namespace gpuhist
