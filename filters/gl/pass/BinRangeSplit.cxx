#include "gl/pass/BinRangeSplit.h"

#include <algorithm>
#include <format>

#include "core/base/Errors.h"

namespace gpuhist::gl {

BinRangeSplit::BinRangeSplit(const BinMapping& fullBinning) : fullBinning_(fullBinning) {
  const auto longest = std::ranges::max_element(fullBinning.edgeKeys, {}, &EdgeKeys::binCount);
  const EdgeKeys& edgeKeys = **longest;
  if (edgeKeys.binCount() < 4) {
    throw DeviceError(
        std::format("The {} bins exceed the GPU's storage block size, and cannot be split.",
                    fullBinning.binCount()));
  }
  axis_ = longest - fullBinning.edgeKeys.begin();
  std::for_each(fullBinning.edgeKeys.begin(), longest,
                [&](const EdgeKeys* innerAxis) { stride_ *= innerAxis->binCount(); });
  middle_ = edgeKeys.binCount() / 2;
  const auto middle = edgeKeys.keys.begin() + middle_;
  edgeKeys_[0] = {edgeKeys.type, {edgeKeys.keys.begin(), middle + 2}, edgeKeys.includesUpper};
  edgeKeys_[0].keys.back() = edgeKeys.keys.back();
  edgeKeys_[1] = {edgeKeys.type, {middle - 1, edgeKeys.keys.end()}, edgeKeys.includesUpper};
  edgeKeys_[1].keys.front() = edgeKeys.keys.front();
}

BinMapping BinRangeSplit::getHalfBinning(int half) const {
  BinMapping binning = fullBinning_;
  binning.edgeKeys[axis_] = &edgeKeys_.at(half);
  return binning;
}

std::optional<std::uint32_t> BinRangeSplit::mapBinToHalf(int half, std::uint32_t bin) const {
  const std::uint32_t length = fullBinning_.edgeKeys[axis_]->binCount();
  const std::uint32_t axisIndex = bin / stride_ % length;
  if ((axisIndex < middle_ ? 0 : 1) != half) {
    return std::nullopt;
  }
  const std::uint32_t halfAxisIndex = half == 0 ? axisIndex : axisIndex - middle_ + 1;
  return bin % stride_ +
         stride_ * (halfAxisIndex + edgeKeys_.at(half).binCount() * (bin / stride_ / length));
}

BinAccumulators BinRangeSplit::join(const std::array<BinAccumulators, 2>& halves) const {
  const std::size_t length = fullBinning_.edgeKeys[axis_]->binCount();
  // Concatenates the rows along the split axis, omitting the merged bin of each half.
  const auto concatenate = [&](const auto& lower, const auto& upper) {
    const std::size_t step = lower.size() / getHalfBinning(0).binCount() * stride_;
    std::decay_t<decltype(lower)> values;
    values.reserve(lower.size() + upper.size());
    for (std::size_t row = 0; row < fullBinning_.binCount() / stride_ / length; ++row) {
      const auto lowerRow = lower.begin() + row * edgeKeys_[0].binCount() * step;
      const auto upperRow = upper.begin() + row * edgeKeys_[1].binCount() * step;
      values.insert(values.end(), lowerRow, lowerRow + middle_ * step);
      values.insert(values.end(), upperRow + step, upperRow + edgeKeys_[1].binCount() * step);
    }
    return values;
  };
  const auto& [lower, upper] = halves;
  BinAccumulators bins{lower.tupleCounts,
                       {},
                       concatenate(lower.minimum, upper.minimum),
                       concatenate(lower.maximum, upper.maximum)};
  for (std::size_t sum = 0; sum < lower.sums.size(); ++sum) {
    bins.sums.push_back(
        {lower.sums[sum].bits, concatenate(lower.sums[sum].digits, upper.sums[sum].digits)});
  }
  return bins;
}

}  // namespace gpuhist::gl
