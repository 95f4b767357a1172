#include "engine/Scenario.h"

#include <algorithm>
#include <cmath>

namespace gpuhist::test {
namespace {

enum Distribution {
  Ties,
  Uniform,
  DominantValue,
  Offset,
  Decades,
  NearZero,
  FullRange,
  RandomBits,
  Constant,
  DistributionCount
};

template <class T>
long double generateValue(RandomGenerator& generator, Distribution distribution) {
  using Limits = std::numeric_limits<T>;
  const long double sign = generator.isOneIn(3) ? -1 : 1;
  const long double smallInteger = generator.generateBelow(21);
  switch (distribution) {
    case Ties:
      return smallInteger - 5;
    case DominantValue:
      return generator.isOneIn(10) ? generator.generateFraction() * 100 : 0;
    case Offset:
      return std::ldexp(1.0L, Limits::digits - 2) + smallInteger;
    case Decades:
      return sign * std::pow(10.0, generator.generateFraction() * 12 - 6);
    case NearZero:
      return sign * (Limits::is_integer ? smallInteger
                                        : Limits::denorm_min() * generator.generateBelow(100000));
    case FullRange:
      return sign * generator.generateFraction() * Limits::max();
    case RandomBits:
      return decodeKey<T>(generator.generateBelow(~OrderedKey{0}));
    case Constant:
      return 7;
    default:
      return generator.generateFraction() * (Limits::is_integer ? 1000 : 1);
  }
}

template <class T>
std::vector<long double> generateNumbers(RandomGenerator& generator, std::size_t size) {
  using Limits = std::numeric_limits<T>;
  std::vector<long double> specials{
      0, -0.0, Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()};
  if (generator.isOneIn(4)) {
    specials.insert(specials.end(), {Limits::lowest(), Limits::max(), Limits::denorm_min()});
  }
  const auto distribution = static_cast<Distribution>(generator.generateBelow(DistributionCount));
  const bool hasSpecials = generator.isOneIn(2);
  std::vector<long double> numbers(size);
  for (long double& number : numbers) {
    number = hasSpecials && generator.isOneIn(30) ? generator.chooseFrom(specials)
                                                  : generateValue<T>(generator, distribution);
    if constexpr (Limits::is_integer) {
      number = std::clamp<long double>(number, Limits::lowest(), Limits::max());
    }
    number = static_cast<T>(number);
  }
  return numbers;
}

/// Returns at most `count` values in strictly increasing order.
std::vector<double> sampleFiniteValues(RandomGenerator& generator, const Values& values,
                                       std::size_t count) {
  std::vector<double> samples;
  for (std::size_t i = 0; i < count && !values.numbers.empty(); ++i) {
    const auto value = static_cast<double>(generator.chooseFrom(values.numbers));
    samples.push_back(std::isfinite(value) ? value : 1);
  }
  std::sort(samples.begin(), samples.end());
  samples.erase(std::unique(samples.begin(), samples.end()), samples.end());
  return samples;
}

Block generateBlock(RandomGenerator& generator, const std::vector<ValueType>& types,
                    const HistogramOptions& request, std::size_t size) {
  Block block;
  block.completeStatistics = false;
  for (const ValueType type : types) {
    block.axes.push_back(generator.generateValues(type, size));
  }
  if (request.weighted) {
    block.weight = generator.generateValues(generator.generateSummableType(), size);
    for (long double& weight : block.weight->numbers) {
      weight = !request.percentiles.empty() && weight < 0 && std::isfinite(weight) ? 0 : weight;
    }
  }
  if (generator.isOneIn(3)) {
    block.states = generator.generateStates(size);
  }
  for (const char* name : {"a b", "z\""}) {
    for (std::size_t i = request.statisticArrays.empty() ? 0 : generator.generateBelow(3); i > 0;
         --i) {
      block.statistics[name].push_back(
          generator.generateValues(generator.generateSummableType(), size));
    }
  }
  return block;
}

}  // namespace

RandomGenerator::RandomGenerator(int seed)
    : bits_(seed + std::uint64_t{1000000} * GTEST_FLAG_GET(random_seed)) {}

ValueType RandomGenerator::generateType() {
  return isOneIn(2) ? chooseFrom<ValueType>({ValueType::Float32, ValueType::Float64})
                    : static_cast<ValueType>(generateBelow(10));
}

ValueType RandomGenerator::generateSummableType() {
  const ValueType type = generateType();
  return isWideInteger(type) ? ValueType::Float64 : type;
}

Values RandomGenerator::generateValues(ValueType type, std::size_t size) {
  return {type,
          visitType(type, [&](auto zero) { return generateNumbers<decltype(zero)>(*this, size); })};
}

std::vector<TupleState> RandomGenerator::generateStates(std::size_t size) {
  std::vector<TupleState> states(size);
  for (TupleState& state : states) {
    state = isOneIn(4) ? static_cast<TupleState>(generateBelow(3)) : TupleState::Counted;
  }
  return states;
}

AxisOptions RandomGenerator::generateAxisOptions(const Values& values, std::int64_t maxBinCount) {
  AxisOptions axis;
  axis.scale = isOneIn(2) ? Scale::Linear : static_cast<Scale>(generateBelow(3));
  axis.linearThreshold = chooseFrom<double>({1, 1e-3, 1e-300, 1e300});
  axis.rule = chooseFrom<BinRule>(
      {BinRule::Count, BinRule::Count, BinRule::Count, BinRule::Edges, BinRule::Width,
       BinRule::Integers, BinRule::EqualPopulation,
       maxBinCount >= 100 ? static_cast<BinRule>(5 + generateBelow(4)) : BinRule::Count});
  axis.binCount = 1 + static_cast<std::int64_t>(generateBelow(maxBinCount));
  axis.centerBins = isOneIn(5);
  axis.binEdges = sampleFiniteValues(*this, values, axis.binCount + 1);
  if (axis.binEdges.size() < 2) {
    axis.binEdges = {-1, 0, 7};
  }
  axis.binEdges.front() = isOneIn(4) ? -kInf : axis.binEdges.front();
  axis.binEdges.back() = isOneIn(4) ? kInf : axis.binEdges.back();
  const std::vector<double> bounds = sampleFiniteValues(*this, values, 3);
  if (axis.rule == BinRule::Width || axis.rule == BinRule::Integers) {
    axis.useCustomRange = true;
    axis.customRange = {chooseFrom<double>({0.25, 1}), chooseFrom<double>({1, 7, 9.5})};
    axis.binWidth = chooseFrom<double>({0.5, 0.7, 3});
  } else if (isOneIn(3) && !bounds.empty() && (axis.scale != Scale::Log || bounds.front() > 0)) {
    axis.useCustomRange = true;
    axis.customRange = {bounds.front(), bounds.back()};
  } else if (isOneIn(4)) {
    axis.percentileRange = {chooseFrom<double>({0, 1, 25, 50}),
                            chooseFrom<double>({50, 75, 99, 100})};
  }
  return axis;
}

Scenario generateScenario(RandomGenerator& generator, std::size_t size, std::int64_t maxBinCount,
                          std::optional<std::size_t> axisCount) {
  HistogramOptions request;
  request.includeUpperBound = !generator.isOneIn(3);
  request.clampOutliers = generator.isOneIn(4);
  request.weighted = generator.isOneIn(2);
  request.normalize = generator.isOneIn(5);
  request.density = generator.isOneIn(5);
  request.accumulation = static_cast<Accumulation>(generator.generateBelow(3));
  if (generator.isOneIn(3)) {
    request.percentiles = {50, 0, generator.generateFraction() * 100, 100, 25, 1e-300, 99};
  }
  if (generator.isOneIn(3)) {
    request.statisticArrays = {"a b"};
  }
  std::vector<ValueType> types(
      axisCount.value_or(generator.chooseFrom<std::size_t>({1, 1, 1, 2, 2, 3})));
  std::generate(types.begin(), types.end(), [&generator] { return generator.generateType(); });

  Blocks blocks{
      generateBlock(generator, types, request, size / 2 + generator.generateBelow(size / 2 + 1))};
  while (generator.isOneIn(3)) {
    for (ValueType& type : types) {
      type = generator.isOneIn(2) ? type : generator.generateType();
    }
    blocks.push_back(
        generateBlock(generator, types, request, generator.generateBelow(size / 2 + 1)));
  }
  const double binsPerAxis = std::pow(maxBinCount, 1.0 / static_cast<double>(types.size()));
  for (const Values& values : blocks.front().axes) {
    request.axes.push_back(generator.generateAxisOptions(values, std::lround(binsPerAxis)));
  }
  return {request, blocks};
}

}  // namespace gpuhist::test
