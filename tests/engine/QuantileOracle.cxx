#include <algorithm>
#include <cmath>

#include "engine/Oracle.h"
#include "engine/OracleTuples.h"
#include "support/ExactArithmetic.h"

namespace gpuhist::test {
namespace {

std::vector<Sample> collectSortedSamples(const Blocks& blocks, std::size_t axis) {
  std::vector<Sample> samples;
  for (const Block& block : blocks) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const long double value = block.axes[axis].numbers[i];
      if (classifyTuple(block, i) == &TupleCounts::binned && std::isfinite(value)) {
        samples.push_back({value, getWeight(block, i)});
      }
    }
  }
  std::sort(samples.begin(), samples.end(),
            [](const Sample& left, const Sample& right) { return left.value < right.value; });
  return samples;
}

double computeMidpoint(long double left, long double right) {
  return roundToDouble(toFixedPoint(left) + toFixedPoint(right), kUnitExponent - 1);
}

}  // namespace

std::vector<double> computeExpectedPercentiles(const std::vector<Blocks>& outputs,
                                               const std::vector<double>& percentages) {
  Blocks all;
  for (const Blocks& blocks : outputs) {
    all.insert(all.end(), blocks.begin(), blocks.end());
  }
  std::vector<long double> values;
  std::vector<Integer> cumulativeWeights;
  for (const Sample& sample : collectSortedSamples(all, 0)) {
    if (sample.weight != 0) {
      values.push_back(sample.value);
      cumulativeWeights.push_back((cumulativeWeights.empty() ? 0 : cumulativeWeights.back()) +
                                  toFixedPoint(sample.weight) * 100);
    }
  }
  std::vector<double> percentiles(percentages.size(), kNan);
  for (std::size_t p = 0; p < percentages.size() && !values.empty(); ++p) {
    const Integer targetWeight = toFixedPoint(percentages[p]) * (cumulativeWeights.back() / 100);
    std::size_t i = 0;
    while (cumulativeWeights[i] << -kUnitExponent < targetWeight) {
      ++i;
    }
    const bool isTie =
        cumulativeWeights[i] << -kUnitExponent == targetWeight && i + 1 < values.size();
    percentiles[p] = computeMidpoint(values[i], values[isTie ? i + 1 : i]);
  }
  return percentiles;
}

std::vector<long double> collectSortedValues(const Blocks& blocks, std::size_t axis) {
  std::vector<long double> values;
  for (const Sample& sample : collectSortedSamples(blocks, axis)) {
    values.push_back(sample.value);
  }
  return values;
}

double computeExpectedQuantile(const std::vector<long double>& sorted, std::int64_t numerator,
                               std::int64_t denominator) {
  const auto size = static_cast<std::int64_t>(sorted.size());
  const std::int64_t index = size * numerator / denominator;
  const bool isTie = size * numerator % denominator == 0 && index > 0;
  return computeMidpoint(sorted[isTie ? index - 1 : index], sorted[std::min(index, size - 1)]);
}

}  // namespace gpuhist::test
