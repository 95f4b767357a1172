#include "core/table/HistogramMetadata.h"

#include <cmath>
#include <span>
#include <utility>

#include "core/axis/AxisScale.h"
#include "core/statistics/Histogram.h"

namespace gpuhist {
namespace {

std::string getValueTitle(const HistogramOptions& options, const std::string& weightTitle) {
  if (options.density) {
    return "Probability density";
  }
  if (options.normalize) {
    return "Fraction";
  }
  return weightTitle.empty() ? "Count" : weightTitle;
}

Scale getDisplayScale(const AxisOptions& axis, double low) {
  const bool isLinear = axis.rule == BinRule::Integers || (axis.scale == Scale::Log && low <= 0) ||
                        (axis.scale == Scale::Symlog && !(axis.linearThreshold > 0));
  return isLinear ? Scale::Linear : axis.scale;
}

/// An infinite bin is drawn with the mean width of the finite bins, in scale units.
AxisMetadata makeAxisMetadata(std::string title, const AxisOptions& options,
                              std::span<const double> edges) {
  const std::size_t lowOffset = std::isinf(edges.front()) ? 1 : 0;
  const std::size_t highOffset = std::isinf(edges.back()) ? 1 : 0;
  const auto finiteEdges = edges.subspan(lowOffset, edges.size() - lowOffset - highOffset);
  if (finiteEdges.empty()) {
    return {std::move(title), Scale::Linear, options.linearThreshold, -1, 1};
  }
  const AxisScale scale{getDisplayScale(options, finiteEdges.front()), options.linearThreshold};
  const double low = scale.convertToScale(finiteEdges.front());
  const double high = scale.convertToScale(finiteEdges.back());
  const auto finiteBinCount = static_cast<double>(finiteEdges.size() - 1);
  const double defaultWidth = scale.kind == Scale::Linear && low != 0 ? std::abs(low) : 1;
  const double width = high > low ? high / finiteBinCount - low / finiteBinCount : defaultWidth;
  return {std::move(title), scale.kind, options.linearThreshold,
          lowOffset > 0 ? scale.convertToData(low - width) : edges.front(),
          highOffset > 0 ? scale.convertToData(high + width) : edges.back()};
}

}  // namespace

double AxisMetadata::toScaleUnits(double value) const {
  return AxisScale{scale, linearThreshold}.convertToScale(value);
}

double AxisMetadata::computeNormalizedPosition(double value) const {
  const double span = toScaleUnits(high) - toScaleUnits(low);
  if (std::isfinite(span) && span > 0) {
    return (toScaleUnits(value) - toScaleUnits(low)) / span;
  }
  return (value / 2 - low / 2) / (high / 2 - low / 2);
}

HistogramMetadata makeHistogramMetadata(const Histogram& histogram, const HistogramOptions& options,
                                        std::vector<std::string> axisTitles,
                                        const std::string& weightTitle) {
  HistogramMetadata metadata{{}, getValueTitle(options, weightTitle)};
  if (!options.grouping.isPooled()) {
    const std::vector<double> edges = options.grouping.computeEdges();
    metadata.axes.push_back(
        {options.grouping.title, Scale::Linear, 1, edges.front(), edges.back()});
  }
  for (std::size_t axis = 0; axis < histogram.axes.size(); ++axis) {
    metadata.axes.push_back(makeAxisMetadata(std::move(axisTitles[axis]), options.axes[axis],
                                             histogram.axes[axis].edges));
  }
  return metadata;
}

HistogramMetadata decodeHistogramMetadata(const std::vector<std::string>& titles,
                                          const std::vector<double>& scales) {
  constexpr std::size_t kNumbersPerAxis = 4;
  if (titles.empty() || titles.size() > 4 ||
      scales.size() != kNumbersPerAxis * (titles.size() - 1)) {
    return {};
  }
  HistogramMetadata metadata{{}, titles.back()};
  for (std::size_t axis = 0; axis + 1 < titles.size(); ++axis) {
    const double* numbers = &scales[kNumbersPerAxis * axis];
    if (!(numbers[0] >= 0 && numbers[0] <= std::to_underlying(Scale::Symlog))) {
      return {};
    }
    metadata.axes.push_back({titles[axis], static_cast<Scale>(std::lround(numbers[0])), numbers[1],
                             numbers[2], numbers[3]});
  }
  return metadata;
}

}  // namespace gpuhist
