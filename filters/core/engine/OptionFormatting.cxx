#include "core/engine/OptionFormatting.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace gpuhist {

std::string formatNumber(double value) {
  constexpr double kMaxIntegerFormatMagnitude = 1e15;
  if (std::abs(value) < kMaxIntegerFormatMagnitude && value == std::trunc(value)) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  return std::format("{}", value);
}

std::string formatProperty(const std::string& property, double value) {
  return property + " = " + formatNumber(value);
}

std::string formatProperty(const std::string& property, const std::vector<double>& values) {
  constexpr std::size_t kMaxPrintedCount = 8;
  std::string list;
  for (std::size_t i = 0; i < std::min(values.size(), kMaxPrintedCount); ++i) {
    list += (i == 0 ? "" : ", ") + formatNumber(values[i]);
  }
  return property + " = [" + list + (values.size() > kMaxPrintedCount ? ", ...]" : "]");
}

std::string formatBinningProperty(const AxisOptions& axis) {
  switch (axis.rule) {
    case BinRule::Count:
    case BinRule::EqualPopulation:
      return std::format("{}BinCount = {}", axis.prefix, axis.binCount);
    case BinRule::Width:
      return formatProperty(axis.prefix + "BinWidth", axis.binWidth);
    case BinRule::Edges:
      return formatProperty(axis.prefix + "BinEdges", axis.binEdges);
    case BinRule::Integers:
      return axis.prefix + "Binning = Integers";
    case BinRule::Auto:
      return axis.prefix + "Binning = Auto";
    case BinRule::FreedmanDiaconis:
      return axis.prefix + "Binning = Freedman-Diaconis";
    case BinRule::Sturges:
      return axis.prefix + "Binning = Sturges";
    default:
      return axis.prefix + "Binning = Scott";
  }
}

std::string formatBinningProperties(const HistogramOptions& options) {
  std::string properties;
  for (const AxisOptions& axis : options.axes) {
    properties += (properties.empty() ? "" : ", ") + formatBinningProperty(axis);
  }
  return properties;
}

}  // namespace gpuhist
