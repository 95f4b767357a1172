#include "engine/Oracle.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/OracleTuples.h"
#include "support/ExactArithmetic.h"

namespace gpuhist::test {
namespace {

std::pair<TupleCategory, std::size_t> locateTuple(const Block& block, std::size_t i,
                                                  const std::vector<ResolvedAxis>& axes,
                                                  bool clampOutliers) {
  if (const TupleCategory category = classifyTuple(block, i); category != &TupleCounts::binned) {
    return {category, 0};
  }
  bool isUnderflow = false;
  bool isOverflow = false;
  std::size_t bin = 0;
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    const PooledVector<double>& edges = axes[axis].edges;
    const long double value = block.axes[axis].numbers[i];
    isUnderflow |= value < edges.front();
    const bool includesUpper = std::get<IntervalAxis>(axes[axis].kind).includesUpper;
    isOverflow |= includesUpper ? value > edges.back() : value >= edges.back();
    const auto inner = edges.begin() + 1;
    bin = bin * (edges.size() - 1) + (std::upper_bound(inner, edges.end() - 1, value) - inner);
  }
  if (!clampOutliers && (isUnderflow || isOverflow)) {
    return {isUnderflow ? &TupleCounts::underflow : &TupleCounts::overflow, 0};
  }
  return {&TupleCounts::binned, bin};
}

/// Scaling by 2^`kUnderflowBias` prevents subnormal rounding in `roundToDoublePrecision`.
constexpr int kUnderflowBias = 5000;

/// Returns value * 2^exponent, rounded to 53 bits.
long double roundTo53Bits(const Integer& value, int exponent = kUnitExponent) {
  return std::ldexp(roundToDoublePrecision(value, exponent + kUnderflowBias), -kUnderflowBias);
}

/// The quotient of two 53-bit numbers, rounded once as a double whose exponent is biased by `bias`.
long double divide(long double dividend, long double divisor, int bias = 0) {
  int dividendExponent = 0;
  int divisorExponent = 0;
  const Integer numerator = toFixedPoint(std::abs(std::frexp(dividend, &dividendExponent))) << 128;
  const Integer denominator = toFixedPoint(std::abs(std::frexp(divisor, &divisorExponent)));
  const Integer withStickyBit =
      numerator / denominator * 2 + (numerator % denominator == 0 ? 0 : 1);
  const long double magnitude = std::ldexp(
      roundToDoublePrecision(withStickyBit, dividendExponent - divisorExponent - 129 + bias),
      -bias);
  return std::signbit(dividend) == std::signbit(divisor) ? magnitude : -magnitude;
}

double computeDensity(const Integer& weight, const Integer& total,
                      const std::vector<ResolvedAxis>& axes, std::size_t bin) {
  long double density = divide(roundTo53Bits(weight), roundTo53Bits(total), 2 * kUnderflowBias);
  for (const ResolvedAxis& axis : axes) {
    const double* edges = &axis.edges[bin % (axis.edges.size() - 1)];
    bin /= axis.edges.size() - 1;
    if (std::isinf(edges[0]) || std::isinf(edges[1])) {
      return 0;
    }
    density = divide(density, roundTo53Bits(toFixedPoint(edges[1]) - toFixedPoint(edges[0])),
                     2 * kUnderflowBias);
  }
  return static_cast<double>(density) + 0.0;
}

struct TupleReference {
  const Block* block;
  std::size_t index;
};

/// Evaluates the definition: the square root of the weighted mean squared deviation from the mean.
double computeStddev(const std::vector<Sample>& samples, const Integer& weight) {
  Integer moment;
  for (const Sample& sample : samples) {
    moment += toFixedPoint(sample.weight) * toFixedPoint(sample.value);
  }
  Integer squares;
  for (const Sample& sample : samples) {
    const Integer distance = toFixedPoint(sample.value) * weight - moment;
    squares += toFixedPoint(sample.weight) * distance * distance;
  }
  const long double totalWeight = roundToDoublePrecision(weight);
  const long double variance = roundTo53Bits(squares, 5 * kUnitExponent);
  return static_cast<double>(std::sqrt(variance / totalWeight / totalWeight / totalWeight + 0));
}

void appendValue(ArrayStatistics& array, const std::string& name, double value) {
  auto column = std::ranges::find(array.columns, name, &StatisticColumn::name);
  if (column == array.columns.end()) {
    column = array.columns.insert(column, {name, {}});
  }
  column->values.push_back(value);
}

void appendStatistics(ArrayStatistics& array, std::size_t component, bool complete,
                      const std::vector<TupleReference>& binTuples) {
  std::vector<Sample> samples;
  Integer weight;
  Integer total;
  Integer averageNumerator;  // In units of 2^(2 `kUnitExponent`).
  for (const auto [block, i] : binTuples) {
    const auto found = block->statistics.find(array.name);
    if (found != block->statistics.end() && component < found->second.size() &&
        std::isfinite(found->second[component].numbers[i])) {
      const Sample sample{found->second[component].numbers[i], getWeight(*block, i)};
      samples.push_back(sample);
      weight += toFixedPoint(sample.weight);
      const Integer product = toFixedPoint(sample.weight) * toFixedPoint(sample.value);
      const long double rounded = roundToDoublePrecision(product, 2 * kUnitExponent);
      total += toFixedPoint(rounded);
      const bool underflows = std::abs(rounded) < std::numeric_limits<double>::min();
      averageNumerator +=
          underflows ? product : toFixedPoint(rounded) * (Integer(1) << -kUnitExponent);
    }
  }
  appendValue(array, "total", roundToDouble(total));
  appendValue(array, "average",
              weight == 0
                  ? kNan
                  : static_cast<double>(divide(roundTo53Bits(averageNumerator, 2 * kUnitExponent),
                                               roundTo53Bits(weight))));
  if (complete) {
    const auto [minSample, maxSample] = std::minmax_element(
        samples.begin(), samples.end(), [](const auto& left, const auto& right) {
          return std::pair(left.value, !std::signbit(left.value)) <
                 std::pair(right.value, !std::signbit(right.value));
        });
    appendValue(array, "stddev", weight == 0 ? kNan : computeStddev(samples, weight));
    appendValue(array, "min", samples.empty() ? kNan : static_cast<double>(minSample->value));
    appendValue(array, "max", samples.empty() ? kNan : static_cast<double>(maxSample->value));
  }
}

std::vector<ArrayStatistics> makeStatisticArrays(const HistogramOptions& request,
                                                 const std::vector<Blocks>& outputs) {
  std::map<std::string, std::size_t> componentCounts;
  for (const Blocks& blocks : outputs) {
    for (const Block& block : blocks) {
      for (const auto& [name, components] : block.statistics) {
        componentCounts[name] = std::max(componentCounts[name], components.size());
      }
    }
  }
  std::vector<std::string> names;
  const std::vector<std::string>& requestedNames = request.statisticArrays;
  for (const auto& [name, componentCount] : componentCounts) {
    if (std::find(requestedNames.begin(), requestedNames.end(), name) == requestedNames.end()) {
      names.push_back(name);
    }
  }
  names.insert(names.end(), requestedNames.begin(), requestedNames.end());
  std::vector<ArrayStatistics> arrays(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    arrays[i].name = names[i];
    arrays[i].componentCount = std::max<std::size_t>(componentCounts[names[i]], 1);
  }
  return arrays;
}

void addValues(Histogram& histogram, const HistogramOptions& request,
               const std::vector<Integer>& sums) {
  const Integer total = std::accumulate(sums.begin(), sums.end(), Integer());
  const auto add = [&](BinValues& values, const Integer& sum) {
    if (request.normalize || request.density) {
      std::get<1>(values).push_back(
          total == 0 ? 0
                     : static_cast<double>(divide(roundTo53Bits(sum), roundTo53Bits(total))) + 0.0);
    } else if (request.weighted) {
      std::get<1>(values).push_back(roundToDouble(sum));
    } else {
      std::get<0>(values).push_back(static_cast<std::int64_t>(sum >> -kUnitExponent));
    }
  };
  Integer prefixSum;
  for (std::size_t bin = 0; bin < sums.size(); prefixSum += sums[bin++]) {
    add(histogram.values, sums[bin]);
    if (request.density && total != 0) {
      std::get<1>(histogram.values).back() = computeDensity(sums[bin], total, histogram.axes, bin);
    }
    if (request.accumulation != Accumulation::None) {
      add(histogram.accumulation, request.accumulation == Accumulation::Ascending
                                      ? prefixSum + sums[bin]
                                      : total - prefixSum);
    }
  }
}

}  // namespace

Histogram computeExpectedHistogram(const HistogramOptions& request,
                                   const std::vector<ResolvedAxis>& axes,
                                   const std::vector<Blocks>& outputs) {
  Histogram histogram;
  histogram.axes = axes;
  if (request.weighted || request.normalize || request.density) {
    histogram.values = histogram.accumulation = PooledVector<double>();
  }
  histogram.statistics = makeStatisticArrays(request, outputs);
  if (!request.percentiles.empty()) {
    histogram.percentiles = computeExpectedPercentiles(outputs, request.percentiles);
  }
  std::size_t binCount = 1;
  for (const ResolvedAxis& axis : axes) {
    binCount *= axis.edges.size() - 1;
  }
  for (const Blocks& blocks : outputs) {
    TupleCounts& tupleCounts = histogram.tupleCounts.emplace_back();
    std::int64_t& duplicateCount = histogram.duplicateCounts.emplace_back();
    std::vector<std::vector<TupleReference>> binTuples(binCount);
    std::vector<Integer> sums(binCount);
    for (const Block& block : blocks) {
      for (std::size_t i = 0; i < block.size(); ++i) {
        const auto [category, bin] = locateTuple(block, i, axes, request.clampOutliers);
        ++(category != nullptr ? tupleCounts.*category : duplicateCount);
        if (category == &TupleCounts::binned) {
          binTuples[bin].push_back({&block, i});
          sums[bin] += toFixedPoint(getWeight(block, i));
        }
      }
    }
    addValues(histogram, request, sums);
    for (ArrayStatistics& array : histogram.statistics) {
      const std::vector<std::string>& names = request.statisticArrays;
      const bool complete = std::find(names.begin(), names.end(), array.name) != names.end();
      for (std::size_t at = 0; at < binCount * array.componentCount; ++at) {
        appendStatistics(array, at % array.componentCount, complete,
                         binTuples[at / array.componentCount]);
      }
    }
  }
  return histogram;
}

TupleIndices computeExpectedTuples(const Block& block, const std::vector<ResolvedAxis>& axes,
                                   bool clampOutliers, const std::vector<std::int64_t>& bins) {
  TupleIndices indices;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const auto [category, bin] = locateTuple(block, i, axes, clampOutliers);
    if (category == &TupleCounts::binned && std::count(bins.begin(), bins.end(), bin) > 0) {
      indices.push_back(static_cast<std::int64_t>(i));
    }
  }
  return indices;
}

}  // namespace gpuhist::test
