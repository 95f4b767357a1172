#include "core/engine/BinCountRules.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <vector>

#include "core/execution/DerivedColumns.h"
#include "core/quantile/Quantiles.h"
#include "core/statistics/MomentAccumulator.h"

// Lengths here are halved, so that differences of finite values stay finite.

namespace gpuhist {
namespace {

double computeHalfLength(const BinCountRuleInput& input) {
  return input.scale.convertToScale(input.range.high) / 2 -
         input.scale.convertToScale(input.range.low) / 2;
}

std::int64_t computeBinCount(const BinCountRuleInput& input, double halfWidth) {
  if (!(halfWidth > 0)) {
    return 1;
  }
  return static_cast<std::int64_t>(
      std::clamp(std::ceil(computeHalfLength(input) / halfWidth), 1.0, kMaxRuleBinCount));
}

double computeScottHalfWidth(std::int64_t size, double deviation) {
  return std::pow(24 * std::sqrt(std::numbers::pi) / static_cast<double>(size), 1.0 / 3) *
         (deviation / 2);
}

class ScottsRule final : public MultiPassReduction {
public:
  ScottsRule(const BinCountRuleInput& input, std::int64_t& count)
      : input_(input),
        edgeKeys_(EdgeKeys::fromEdges({input.range.low, input.range.high}, input.includesUpper)),
        count_(count) {}

  void visit(const ColumnBatch& batch, CachingPassRunner& passRunner) override {
    const TupleColumns tuples =
        isolateAxis(batch.tuples, input_.sampleFilter.axis, false, passRunner.cache());
    const BinPass pass = moments_.planPass(
        {tuples, {&edgeKeys_}},
        transformToScaleUnits(tuples.axes.front(), input_.scale, passRunner.cache()), {},
        computeBoundsInScaleUnits(tuples, passRunner));
    BinAccumulators bins = passRunner.runCachedBinPass(pass);
    size_.front() += bins.tupleCounts.binned;
    moments_.add(pass, std::move(bins), passRunner);
  }

  bool finishPass(Collectives& ranks) override {
    ranks.sum(size_);
    moments_.synchronize(ranks);
    const std::vector<StatisticColumn> columns = moments_.finishScan(1, ranks);
    const auto stddev = std::ranges::find(columns, "stddev", &StatisticColumn::name);
    count_ = computeBinCount(input_, computeScottHalfWidth(size_[0], stddev->values.front()));
    return true;
  }

private:
  /// Bounds of the samples in range, with a one-bit margin at each end. They are derived from the
  /// range, because a summary pass would evaluate the logarithm of every sample.
  TermBounds computeBoundsInScaleUnits(const TupleColumns& tuples,
                                       CachingPassRunner& passRunner) const {
    const AxisScale& scale = input_.scale;
    const ColumnPtr& values = tuples.axes.front();
    // The nonzero logarithms of minimum magnitude are those of the values adjacent to 1.
    double minMagnitude = std::ldexp(0.25, -getPrecision(values->type()));
    if (scale.kind != Scale::Log) {
      const TermBounds bounds = passRunner.computeTermBounds(
          tuples, transformToScaleUnits(values, {}, passRunner.cache()));
      if (scale.kind == Scale::Linear) {
        return bounds;
      }
      minMagnitude = scale.convertToScale(std::ldexp(1.0, bounds.bits().value_or(BitRange{}).low));
    }
    const auto [low, high] = input_.range;
    return TermBounds::fromMagnitudeRange(
        minMagnitude / 2,
        2 * std::max(std::abs(scale.convertToScale(low)), std::abs(scale.convertToScale(high))));
  }

  BinCountRuleInput input_;
  EdgeKeys edgeKeys_;
  std::int64_t& count_;
  std::vector<std::int64_t> size_{0};
  MomentAccumulator moments_{true};
};

}  // namespace

ReductionPtr findBinCount(BinRule rule, const BinCountRuleInput& input, std::int64_t& count) {
  if (rule == BinRule::Scott) {
    return input.sampleFilter.isEmpty() ? nullptr : std::make_unique<ScottsRule>(input, count);
  }
  const bool usesQuartiles = rule != BinRule::Sturges;
  const bool usesMinMax = rule != BinRule::FreedmanDiaconis;
  std::vector<double> fractions;
  if (usesQuartiles) {
    fractions = {0.25, 0.75};
  }
  if (usesMinMax && !input.boundsAreSamples) {
    fractions.insert(fractions.end(), {0, 1});
  }
  const auto onResult = [=, &count](std::int64_t tupleCount, const std::vector<double>& values) {
    const auto size = static_cast<double>(tupleCount);
    const auto computeHalfDifference = [&values](std::size_t index) {
      return values[index + 1] / 2 - values[index] / 2;
    };
    double halfWidth =
        usesQuartiles ? 2 * (computeHalfDifference(0) * std::pow(size, -1.0 / 3)) : 0;
    if (usesMinMax) {
      const double halfSpread = input.boundsAreSamples ? computeHalfLength(input)
                                                       : computeHalfDifference(values.size() - 2);
      const double sturgesHalfWidth = halfSpread / (std::log2(size) + 1);
      // Auto limits Freedman-Diaconis to twice the bin count of the square-root rule.
      const double minHalfWidth = halfSpread / std::sqrt(size) / 2;
      halfWidth = usesQuartiles ? std::min(std::max(halfWidth, minHalfWidth), sturgesHalfWidth)
                                : sturgesHalfWidth;
    }
    count = computeBinCount(input, halfWidth);
  };
  return findInterpolatedQuantiles(input.sampleFilter, input.scale, fractions, onResult);
}

}  // namespace gpuhist
