#include "core/quantile/ValueRange.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/axis/Thresholds.h"
#include "core/numeric/ExactValue.h"

namespace gpuhist {

SampleFilter SampleFilter::restrictToRange(Range range, bool includesUpper) const {
  const BinLocator locator =
      computeThresholds(EdgeKeys::fromEdges({range.low, range.high}, includesUpper), type);
  SampleFilter inside = *this;
  inside.minimum = std::max(minimum, locator.lowKey);
  inside.maximum = std::min(maximum, locator.highKey);
  if (locator.highKey < maximum) {
    inside.extendsToNextKey = !includesUpper;
  }
  return inside;
}

class ValueRange::Reduction final : public MultiPassReduction {
public:
  explicit Reduction(ValueRange& valueRange) : valueRange_(valueRange) {}

  void visit(const ColumnBatch& batch, CachingPassRunner& passRunner) override {
    const ColumnPtr& values = batch.tuples.axes[valueRange_.axis_];
    const ColumnSummary batchSummary = passRunner.summarize(batch.tuples, values);
    if (!batchSummary.hasValues()) {
      return;
    }
    ColumnSummary& summary = valueRange_.byType_[static_cast<std::size_t>(values->type())];
    summary.minimum = std::min(summary.minimum, batchSummary.minimum);
    summary.maximum = std::max(summary.maximum, batchSummary.maximum);
    if (decodeNearestDouble(values->type(), batchSummary.maximum) > 0) {
      summary.minPositive = std::min(summary.minPositive, batchSummary.minPositive);
    }
  }

  bool finishPass(Collectives& ranks) override {
    std::vector<std::int64_t> bounds;
    for (const ColumnSummary& summary : valueRange_.byType_) {
      for (const OrderedKey key : {summary.minimum, ~summary.maximum, summary.minPositive}) {
        bounds.push_back(decodeKey<std::int64_t>(key));
      }
    }
    ranks.minimum(bounds);
    const std::int64_t* end = bounds.data();
    for (ColumnSummary& summary : valueRange_.byType_) {
      summary = {encodeKey(end[0]), ~encodeKey(end[1]), encodeKey(end[2])};
      end += 3;
    }
    return true;
  }

private:
  ValueRange& valueRange_;
};

ReductionPtr ValueRange::makeReduction() {
  return std::make_unique<Reduction>(*this);
}

std::optional<Range> ValueRange::range(bool onlyPositive) const {
  std::optional<Range> all;
  for (std::size_t index = 0; index < kTypeCount; ++index) {
    const auto type = static_cast<ValueType>(index);
    const ColumnSummary& summary = byType_[index];
    if (!summary.hasValues() || (onlyPositive && decodeNearestDouble(type, summary.maximum) <= 0)) {
      continue;
    }
    const Range typeRange{
        ExactValue::fromKey(type, onlyPositive ? summary.minPositive : summary.minimum).below,
        ExactValue::fromKey(type, summary.maximum).roundUpToDouble()};
    all = all ? Range{std::min(all->low, typeRange.low), std::max(all->high, typeRange.high)}
              : typeRange;
  }
  return all;
}

bool ValueRange::hasOnlyIntegers() const {
  const auto hasType = [this](ValueType type) {
    return byType_[static_cast<std::size_t>(type)].hasValues();
  };
  return std::ranges::any_of(byType_, &ColumnSummary::hasValues) && !hasType(ValueType::Float32) &&
         !hasType(ValueType::Float64);
}

SampleFilter ValueRange::makeSampleFilter() const {
  SampleFilter all{axis_};
  int typeCount = 0;
  bool hasWideIntegers = false;
  for (std::size_t index = 0; index < kTypeCount; ++index) {
    if (const ColumnSummary& summary = byType_[index]; summary.hasValues()) {
      all = {axis_, static_cast<ValueType>(index), summary.minimum, summary.maximum};
      hasWideIntegers |= isWideInteger(all.type);
      ++typeCount;
    }
  }
  if (typeCount > 1) {
    const Range bounds = range(false).value_or(Range{});
    all = {axis_, ValueType::Float64, encodeKey(bounds.low), encodeKey(bounds.high),
           hasWideIntegers};
  }
  all.isSingleTimeStep = stepCount_ == 1;
  return all;
}

}  // namespace gpuhist
