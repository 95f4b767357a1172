#include "core/engine/AxisBuilder.h"

#include <format>
#include <utility>

#include "core/base/Errors.h"
#include "core/engine/BinCountRules.h"
#include "core/engine/IntegerEdges.h"
#include "core/engine/OptionFormatting.h"
#include "core/quantile/Quantiles.h"

namespace gpuhist {
namespace {

/// Without samples, a bin width that would produce more bins than this produces a single bin.
constexpr double kMaxBinCountWithoutData = 256;

AxisScale getAxisScale(const AxisOptions& axis) {
  const bool isLinear = axis.rule == BinRule::Edges || axis.rule == BinRule::Integers;
  return {isLinear ? Scale::Linear : axis.scale, axis.linearThreshold};
}

}  // namespace

AxisBuilder::AxisBuilder(const HistogramOptions& options, std::size_t axis, std::size_t stepCount)
    : options_(options.axes[axis]),
      scale_(getAxisScale(options_)),
      includesUpper_(options.includeUpperBound || isAutomatic()),
      valueRange_(axis, stepCount),
      uniformBinCount_(options_.rule == BinRule::Count ? options_.binCount : 1) {
  if (options_.useCustomRange && options_.rule != BinRule::Edges) {
    range_ = {options_.customRange[0], options_.customRange[1]};
  }
}

bool AxisBuilder::isAutomatic() const {
  return options_.rule != BinRule::Edges && !options_.useCustomRange;
}

bool AxisBuilder::trimsRange() const {
  return isAutomatic() && (options_.percentileRange[0] > 0 || options_.percentileRange[1] < 100);
}

bool AxisBuilder::ruleReadsData() const {
  return options_.rule >= BinRule::EqualPopulation;
}

ReductionPtr AxisBuilder::findValueRange(bool isForced) {
  return isForced || readsData() ? valueRange_.makeReduction() : nullptr;
}

ReductionPtr AxisBuilder::findRange() {
  if (isAutomatic()) {
    range_ = valueRange_.range(scale_.kind == Scale::Log);
  }
  if (!range_ || !trimsRange()) {
    return nullptr;
  }
  return findPercentiles(valueRange_.makeSampleFilter().restrictToRange(*range_, true), false,
                         {options_.percentileRange[0], options_.percentileRange[1]},
                         [this](const std::vector<Quantile>& bounds) {
                           range_ = {bounds[0].roundedDown, bounds[1].roundedUp};
                         });
}

ReductionPtr AxisBuilder::applyRule() {
  if (!range_ || !ruleReadsData()) {
    return nullptr;
  }
  const Range range = *range_;
  const SampleFilter sampleFilter =
      valueRange_.makeSampleFilter().restrictToRange(range, includesUpper_);
  if (options_.rule != BinRule::EqualPopulation) {
    const bool boundsAreSamples = isAutomatic() && !trimsRange();
    return findBinCount(options_.rule,
                        {sampleFilter, range, includesUpper_, boundsAreSamples, scale_},
                        uniformBinCount_);
  }
  return findEqualFrequencyQuantiles(
      sampleFilter, options_.binCount, [this, range](PooledVector<double> edges) {
        std::erase_if(edges,
                      [range](double edge) { return edge <= range.low || edge >= range.high; });
        innerEdges_ = std::move(edges);
      });
}

Range AxisBuilder::getRangeOrDefault() const {
  return range_.value_or(scale_.kind == Scale::Log ? Range{1, 10} : Range{0, 1});
}

std::optional<FixedWidthBins> AxisBuilder::makeFixedWidthBins() const {
  if (options_.rule == BinRule::Integers) {
    return FixedWidthBins::makeUnitBins(getRangeOrDefault());
  }
  if (options_.rule != BinRule::Width) {
    return std::nullopt;
  }
  const FixedWidthBins bins(widenDegenerateRange(getRangeOrDefault(), scale_), scale_,
                            options_.binWidth, options_.centerBins && range_);
  return range_ || bins.count() <= kMaxBinCountWithoutData ? std::optional(bins) : std::nullopt;
}

PooledVector<double> AxisBuilder::alignEdgesToIntegers() const {
  if (options_.rule < BinRule::Auto || !range_ || !valueRange_.hasOnlyIntegers()) {
    return {};
  }
  return makeIntegerEdges(*range_, includesUpper_, scale_, uniformBinCount_, options_.centerBins);
}

double AxisBuilder::binCount() const {
  if (options_.rule == BinRule::Edges) {
    return static_cast<double>(options_.binEdges.size() - 1);
  }
  if (options_.rule == BinRule::EqualPopulation) {
    return static_cast<double>(options_.binCount);
  }
  if (const PooledVector<double> edges = alignEdgesToIntegers(); !edges.empty()) {
    return static_cast<double>(edges.size() - 1);
  }
  const std::optional<FixedWidthBins> fixedWidthBins = makeFixedWidthBins();
  return fixedWidthBins ? fixedWidthBins->count() : static_cast<double>(uniformBinCount_);
}

PooledVector<double> AxisBuilder::makeEdges() const {
  if (options_.rule == BinRule::Edges) {
    return {options_.binEdges.begin(), options_.binEdges.end()};
  }
  if (PooledVector<double> edges = alignEdgesToIntegers(); !edges.empty()) {
    return edges;
  }
  const Range range = widenDegenerateRange(getRangeOrDefault(), scale_);
  if (const std::optional<FixedWidthBins> fixedWidthBins = makeFixedWidthBins()) {
    PooledVector<double> edges = fixedWidthBins->edges();
    if (edges.empty()) {
      throw InvalidArgumentError(std::format(
          "{}: the bins are too narrow for distinct double-precision edges in [{}, {}].",
          formatBinningProperty(options_), formatNumber(range.low), formatNumber(range.high)));
    }
    return edges;
  }
  if (!innerEdges_.empty()) {
    PooledVector<double> edges{range.low + 0.0};
    edges.insert(edges.end(), innerEdges_.begin(), innerEdges_.end());
    edges.push_back(range.high + 0.0);
    return edges;
  }
  const bool centered = options_.centerBins && range_;
  if (isAutomatic()) {
    return makeIncreasingUniformEdges(range, scale_, uniformBinCount_, centered);
  }
  PooledVector<double> edges = makeUniformEdges(range, scale_, uniformBinCount_, centered);
  if (edges.empty()) {
    throw InvalidArgumentError(
        std::format("{}: the range is too narrow for distinct double-precision edges with {}.",
                    formatProperty(options_.prefix + "CustomBinRanges",
                                   {options_.customRange[0], options_.customRange[1]}),
                    formatBinningProperty(options_)));
  }
  return edges;
}

ResolvedAxis AxisBuilder::makeAxis() const {
  ResolvedAxis axis{makeEdges(), {}, IntervalAxis{includesUpper_}};
  axis.centers = computeCenters(axis.edges, scale_);
  return axis;
}

}  // namespace gpuhist
