#include "core/engine/Validation.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "core/base/Errors.h"
#include "core/engine/OptionFormatting.h"

namespace gpuhist {
namespace {

[[noreturn]] void throwInvalidArgument(const std::string& formattedProperty,
                                       const std::string& reason) {
  throw InvalidArgumentError(std::format("{}: {}.", formattedProperty, reason));
}

template <class Enumeration>
void validateEnumeration(const std::string& property, Enumeration value, Enumeration last) {
  if (value < Enumeration{} || value > last) {
    throwInvalidArgument(
        formatProperty(property, std::to_underlying(value)),
        std::format("the enumeration value must be in [0, {}]", std::to_underlying(last)));
  }
}

void validatePositive(const std::string& property, double value) {
  if (!(value > 0) || std::isinf(value)) {
    throwInvalidArgument(formatProperty(property, value), "the value must be positive and finite");
  }
}

bool isPercentage(double value) {
  return value >= 0 && value <= 100;
}

void validateRange(const AxisOptions& axis, bool isLog) {
  if (!axis.useCustomRange) {
    const auto [low, high] = axis.percentileRange;
    if (!isPercentage(low) || !isPercentage(high) || low > high) {
      throwInvalidArgument(formatProperty(axis.prefix + "PercentileRange", {low, high}),
                           "the bounds must be in [0, 100], with minimum <= maximum");
    }
    return;
  }
  const auto [low, high] = axis.customRange;
  if (!std::isfinite(low) || !std::isfinite(high) || low > high) {
    throwInvalidArgument(formatProperty(axis.prefix + "CustomBinRanges", {low, high}),
                         "the bounds must be finite, with minimum <= maximum");
  }
  if (isLog && low <= 0) {
    throwInvalidArgument(
        formatProperty(axis.prefix + "CustomBinRanges", {low, high}),
        std::format("the bounds must be positive when {}Scale is Log", axis.prefix));
  }
}

void validateAxis(const AxisOptions& axis) {
  validateEnumeration(axis.prefix + "Binning", axis.rule, BinRule::Scott);
  if (axis.rule == BinRule::Edges) {
    validateEdges(axis.prefix + "BinEdges", axis.binEdges);
    return;
  }
  const Scale scale = axis.rule == BinRule::Integers ? Scale::Linear : axis.scale;
  validateEnumeration(axis.prefix + "Scale", scale, Scale::Symlog);
  if (scale == Scale::Symlog) {
    validatePositive(axis.prefix + "LinearThreshold", axis.linearThreshold);
    if (!std::isnormal(axis.linearThreshold)) {
      throwInvalidArgument(formatProperty(axis.prefix + "LinearThreshold", axis.linearThreshold),
                           "a subnormal value is too small for distinct edges near zero");
    }
  }
  if (axis.rule == BinRule::Width) {
    validatePositive(axis.prefix + "BinWidth", axis.binWidth);
  }
  if ((axis.rule == BinRule::Count || axis.rule == BinRule::EqualPopulation) &&
      (axis.binCount < 1 || axis.binCount > kMaxBins)) {
    throwInvalidArgument(formatBinningProperty(axis),
                         std::format("the value must be in [1, {}]", kMaxBins));
  }
  validateRange(axis, scale == Scale::Log);
}

}  // namespace

void validate(const HistogramOptions& options) {
  if (options.axes.empty()) {
    throwInvalidArgument(formatProperty("Dimensions", 0.0), "at least one axis is required");
  }
  std::ranges::for_each(options.axes, validateAxis);
  validateEnumeration("Accumulation", options.accumulation, Accumulation::Descending);
  for (const double percentile : options.percentiles) {
    if (!isPercentage(percentile)) {
      throwInvalidArgument(formatProperty("Percentiles", options.percentiles),
                           std::format("{} is not in [0, 100]", formatNumber(percentile)));
    }
  }
}

void validateEdges(const std::string& property, const std::vector<double>& edges) {
  if (edges.size() < 2) {
    throwInvalidArgument(formatProperty(property, edges), "at least two edges are required");
  }
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (std::isnan(edges[i])) {
      throwInvalidArgument(formatProperty(property, edges),
                           std::format("the edge at index {} is NaN", i));
    }
    if (i > 0 && edges[i] <= edges[i - 1]) {
      throwInvalidArgument(formatProperty(property, edges),
                           std::format("the edges must be strictly increasing, but {} follows {}",
                                       formatNumber(edges[i]), formatNumber(edges[i - 1])));
    }
  }
}

}  // namespace gpuhist
