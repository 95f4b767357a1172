#include "core/axis/EdgeGeneration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace gpuhist {
namespace {

double clampToFinite(double value) {
  return std::clamp(value, -kMaxDouble, kMaxDouble);
}

/// A bound on the rounding error of a position in [from, to], in scale units.
double estimateRoundingError(double from, double to, const AxisScale& scale) {
  const double magnitude =
      std::max({std::abs(from), std::abs(to), scale.kind == Scale::Log ? 1.0 : 0.0});
  return 4 * std::numeric_limits<double>::epsilon() * magnitude;
}

/// (to - from) / divisor, even where the difference overflows.
double divideSpan(double from, double to, double divisor) {
  return std::isinf(to - from) ? (to / 2 - from / 2) / divisor * 2 : (to - from) / divisor;
}

/// Edge i is at i * step + start in scale units, as in numpy.linspace. The caller sets the ends.
PooledVector<double> makeSteppedEdges(double start, double step, std::size_t count,
                                      const AxisScale& scale) {
  const double span = step * static_cast<double>(count);
  const double shrink = std::isinf(span) ? 0.5 : 1;
  const auto positionAt = [step = step * shrink, start = start * shrink,
                           grow = 1 / shrink](std::size_t i) {
    return (static_cast<int>(i) * step + start) * grow;
  };
  if (scale.kind == Scale::Linear) {
    return tabulate(count + 1, positionAt);
  }
  // Edges within this tolerance snap to a power of ten. It is limited to a fraction of `step`, so
  // that snapping cannot make the bins non-uniform.
  const double snapTolerance =
      std::min(estimateRoundingError(start, start + span, scale), step / 1024);
  const auto edgeAt = [&](std::size_t i) {
    const double position = positionAt(i);
    const double decade = std::rint(position);
    return scale.convertToData(std::abs(position - decade) <= snapTolerance ? decade : position);
  };
  PooledVector<double> edges = tabulate(count + 1, edgeAt, kLogarithmsPerTask);
  // Subnormal logarithmic edges can coincide however wide the range is, so separate them here.
  for (std::size_t i = 1;
       scale.kind == Scale::Log && i <= count && edges[i - 1] < std::numeric_limits<double>::min();
       ++i) {
    edges[i] = std::max(edges[i], std::nextafter(edges[i - 1], 1.0));
  }
  return edges;
}

/// Returns `edges` if they are strictly increasing, or else an empty vector. For a linear step well
/// above the rounding error, only the last pair needs checking.
PooledVector<double> discardUnlessIncreasing(PooledVector<double> edges, double step,
                                             const AxisScale& scale) {
  const bool isStepSufficient =
      scale.kind == Scale::Linear && std::isnormal(step) &&
      step > 4 * estimateRoundingError(edges.front(), edges.back(), scale);
  const auto from = isStepSufficient ? edges.end() - 2 : edges.begin();
  if (std::adjacent_find(from, edges.end(), std::not_fn(std::less<>())) != edges.end()) {
    edges.clear();
  }
  return edges;
}

}  // namespace

Range widenDegenerateRange(Range range, const AxisScale& scale) {
  if (range.low < range.high) {
    return range;
  }
  const double position = scale.convertToScale(range.low);
  return {std::min(scale.convertToData(position - 0.5), range.low),
          std::max(scale.convertToData(position + 0.5), range.high)};
}

PooledVector<double> makeUniformEdges(Range range, const AxisScale& scale, std::size_t count,
                                      bool centered) {
  double from = scale.convertToScale(range.low);
  double to = scale.convertToScale(range.high);
  if (centered && count > 1) {
    const double halfBin = divideSpan(from, to, 2 * static_cast<double>(count - 1));
    from = clampToFinite(from - halfBin);
    to = clampToFinite(to + halfBin);
    range = {std::min(scale.convertToData(from), range.low),
             std::max(scale.convertToData(to), range.high)};
  }
  const double step = clampToFinite(divideSpan(from, to, static_cast<double>(count)));
  PooledVector<double> edges = makeSteppedEdges(from, step, count, scale);
  edges.front() = range.low + 0.0;
  edges.back() = range.high + 0.0;
  return discardUnlessIncreasing(std::move(edges), step, scale);
}

PooledVector<double> makeIncreasingUniformEdges(Range range, const AxisScale& scale,
                                                std::size_t count, bool centered) {
  PooledVector<double> edges = makeUniformEdges(range, scale, count, centered);
  if (!edges.empty()) {
    return edges;
  }
  // The initial margin is one ULP per bin, both in data units and in scale units.
  const auto computeUlp = [](double low, double high) {
    const double magnitude = std::max(std::abs(low), std::abs(high));
    return std::max(magnitude - std::nextafter(magnitude, 0.0),
                    std::numeric_limits<double>::denorm_min());
  };
  const double from = scale.convertToScale(range.low);
  const double to = scale.convertToScale(range.high);
  double dataMargin = computeUlp(range.low, range.high) * std::ceil(static_cast<double>(count) / 2);
  double scaleMargin = computeUlp(from, to) * std::ceil(static_cast<double>(count) / 2);
  for (; edges.empty(); dataMargin *= 2, scaleMargin *= 2) {
    const double low = scale.kind == Scale::Log ? range.low : range.low - dataMargin;
    const Range wider{
        clampToFinite(std::min(low, scale.convertToData(from - scaleMargin))),
        clampToFinite(std::max(range.high + dataMargin, scale.convertToData(to + scaleMargin)))};
    edges = makeUniformEdges(wider, scale, count, centered && std::isfinite(dataMargin));
  }
  return edges;
}

FixedWidthBins::FixedWidthBins(Range range, const AxisScale& scale, double width, bool centered)
    : range_(range), scale_(scale), width_(width), centered_(centered) {
  start_ = clampToFinite(scale.convertToScale(range.low) - (centered ? width / 2 : 0));
  const double end = scale.convertToScale(range.high);
  const double widths = divideSpan(start_, end, width);
  const double nearest = std::round(widths);
  endsAtUpperBound_ = nearest >= 1 && std::abs(widths - nearest) * width <=
                                          estimateRoundingError(start_, end, scale);
  count_ = endsAtUpperBound_ ? nearest : std::max(std::ceil(widths), 1.0);
}

FixedWidthBins FixedWidthBins::makeUnitBins(Range range) {
  const double below = std::floor(range.low);
  const double above = std::ceil(range.high);
  const double first = range.low >= below + 0.5 ? below + 1 : below;
  const double last = std::max(range.high <= above - 0.5 ? above - 1 : above, first);
  FixedWidthBins bins({first - 0.5, last + 0.5}, AxisScale{}, 1, false);
  bins.count_ = last - first + 1;
  bins.isRepresentable_ = std::max(-first, last) < 0x1p52;  // Larger half-integers are not doubles.
  return bins;
}

PooledVector<double> FixedWidthBins::edges() const {
  PooledVector<double> edges =
      makeSteppedEdges(start_, width_, static_cast<std::size_t>(count_), scale_);
  edges.front() = (centered_ ? std::min(edges.front(), range_.low) : range_.low) + 0.0;
  edges.back() =
      (endsAtUpperBound_ ? range_.high : std::max(clampToFinite(edges.back()), range_.high)) + 0.0;
  return isRepresentable_ ? discardUnlessIncreasing(std::move(edges), width_, scale_)
                          : PooledVector<double>();
}

PooledVector<double> computeCenters(const PooledVector<double>& edges, const AxisScale& scale) {
  const double* edgeData = edges.data();
  if (scale.kind == Scale::Linear && std::isfinite(2 * edges.front()) &&
      std::isfinite(2 * edges.back())) {
    return tabulate(edges.size() - 1, [edgeData](std::size_t bin) {
      return (edgeData[bin] + edgeData[bin + 1]) / 2;
    });
  }
  const auto computeCenter = [&](std::size_t bin) {
    return scale.computeMidpoint(edgeData[bin], edgeData[bin + 1]);
  };
  return tabulate(edges.size() - 1, computeCenter, kLogarithmsPerTask);
}

}  // namespace gpuhist
