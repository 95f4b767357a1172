#include "core/engine/AxisResolution.h"

#include <algorithm>
#include <format>
#include <functional>
#include <memory>
#include <utility>

#include "core/base/Errors.h"
#include "core/engine/OptionFormatting.h"
#include "core/quantile/Quantiles.h"

namespace gpuhist {
namespace {

/// Weighted percentiles are defined only if the cumulative weight is non-decreasing.
class NegativeWeightCheck final : public MultiPassReduction {
public:
  explicit NegativeWeightCheck(const HistogramOptions& options) : options_(options) {}

  void visit(const ColumnBatch& batch, CachingPassRunner& passRunner) override {
    const ColumnPtr& weight = batch.tuples.weight;
    const ColumnSummary summary = passRunner.summarize(batch.tuples, weight);
    if (summary.hasValues() && decodeNearestDouble(weight->type(), summary.minimum) < 0) {
      throw InvalidArgumentError(
          std::format("{}: weights must be non-negative, but WeightArray has minimum {}.",
                      formatProperty("Percentiles", options_.percentiles),
                      formatNumber(decodeNearestDouble(weight->type(), summary.minimum))));
    }
  }

  bool finishPass(Collectives& /*ranks*/) override { return true; }

private:
  const HistogramOptions& options_;
};

}  // namespace

void resolveAxes(const HistogramOptions& options, std::vector<AxisBuilder>& builders,
                 ScanScheduler& scheduler, std::vector<double>& percentiles) {
  constexpr int kSelectionScanCount = 3;
  const bool hasPercentiles = !options.percentiles.empty();
  const bool selects =
      hasPercentiles || std::ranges::any_of(builders, &AxisBuilder::needsQuantileScans);
  std::vector<ReductionPtr> reductions;
  const auto reduceAllAxes = [&](int remainingScanCount, const auto& makeReduction) {
    for (AxisBuilder& builder : builders) {
      reductions.push_back(makeReduction(builder));
    }
    scheduler.runReductions(std::exchange(reductions, {}), remainingScanCount);
  };

  if (hasPercentiles && options.weighted) {
    reductions.push_back(std::make_unique<NegativeWeightCheck>(options));
  }
  reduceAllAxes(1 + (selects ? kSelectionScanCount : 0), [&](AxisBuilder& builder) {
    return builder.findValueRange(hasPercentiles && &builder == &builders.front());
  });

  percentiles.assign(options.percentiles.size(), kNan);
  if (hasPercentiles) {
    scheduler.startConcurrentReduction(
        findPercentiles(builders.front().valueRange().makeSampleFilter(), options.weighted,
                        options.percentiles, [&percentiles](const std::vector<Quantile>& found) {
                          std::ranges::transform(found, percentiles.begin(), &Quantile::nearest);
                        }));
  }
  reduceAllAxes(kSelectionScanCount, std::mem_fn(&AxisBuilder::findRange));
  reduceAllAxes(kSelectionScanCount, std::mem_fn(&AxisBuilder::applyRule));
}

}  // namespace gpuhist
