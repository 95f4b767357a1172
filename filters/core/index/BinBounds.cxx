#include "core/index/BinBounds.h"

#include "core/axis/Thresholds.h"

namespace gpuhist {

BinBounds findBinBounds(const BinMapping& binning, std::int64_t total,
                        const CountBelow& countBelow) {
  const BinLocator locator =
      computeThresholds(*binning.edgeKeys.front(), binning.tuples.axes.front()->type());
  std::int64_t end = locator.outside == BinLocator::OutOfRangeMode::AllOver ? 0 : total;
  const OrderedKey endKey = locator.highKey + 1;
  const OrderedKey maxKey = ColumnSummary::kNoKey >> (64 - 8 * getValueSize(locator.type));
  if (locator.outside == BinLocator::OutOfRangeMode::ByKey && locator.highKey != maxKey &&
      !countBelow({&endKey, 1}, &end)) {
    return {};
  }
  BinBounds bounds = makeFilledVector(locator.binCount + 1, end);
  if (locator.lowKey <= locator.highKey && !countBelow(locator.thresholds, bounds.data())) {
    return {};
  }
  if (binning.clampOutliers) {
    bounds.front() = 0;
    bounds.back() = total;
  }
  return bounds;
}

TupleCounts countTuples(const BinBounds& bounds, TupleCounts counts) {
  counts.overflow = countSamples(counts) - bounds.back();
  counts.underflow = bounds.front();
  counts.binned = bounds.back() - bounds.front();
  return counts;
}

BinAccumulators countBins(const BinBounds& bounds, const TupleCounts& counts) {
  const auto countBin = [data = bounds.data()](std::size_t bin) {
    return data[bin + 1] - data[bin];
  };
  return BinAccumulators::fromCounts(countTuples(bounds, counts),
                                     tabulate(bounds.size() - 1, countBin));
}

}  // namespace gpuhist
