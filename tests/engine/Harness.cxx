#include "engine/Harness.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gpuhist::test {
namespace {

template <class Doubles>
void expectEqualDoubles(const Doubles& actual, const Doubles& expected, const std::string& label,
                        double tolerance = 0) {
  ASSERT_EQ(actual.size(), expected.size()) << label;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double maxDifference =
        tolerance * std::max(expected[i], std::numeric_limits<double>::min());
    ASSERT_TRUE(encodeKey(actual[i]) == encodeKey(expected[i]) ||
                (std::isnan(actual[i]) && std::isnan(expected[i])) ||
                (tolerance > 0 && std::abs(actual[i] - expected[i]) <= maxDifference))
        << label << " " << i << ": " << std::hexfloat << actual[i] << " is not " << expected[i];
  }
}

void expectEqualValues(const BinValues& actual, const BinValues& expected,
                       const std::string& label) {
  ASSERT_EQ(actual.index(), expected.index()) << label;
  if (actual.index() == 0) {
    EXPECT_EQ(std::get<0>(actual), std::get<0>(expected)) << label;
  } else {
    expectEqualDoubles(std::get<1>(actual), std::get<1>(expected), label);
  }
}

}  // namespace

Block Block::slice(std::size_t first, std::size_t end) const {
  const auto sliceValues = [=](const Values& all) {
    return Values{all.type, {all.numbers.begin() + first, all.numbers.begin() + end}};
  };
  Block result;
  result.completeStatistics = completeStatistics;
  std::transform(axes.begin(), axes.end(), std::back_inserter(result.axes), sliceValues);
  if (weight) {
    result.weight = sliceValues(*weight);
  }
  if (!states.empty()) {
    result.states.assign(states.begin() + first, states.begin() + end);
  }
  for (const auto& [name, components] : statistics) {
    std::transform(components.begin(), components.end(),
                   std::back_inserter(result.statistics[name]), sliceValues);
  }
  return result;
}

ColumnPtr makeColumn(const Values& values) {
  return visitType(values.type, [&](auto zero) {
    return makeOwningColumn(
        std::vector<decltype(zero)>(values.numbers.begin(), values.numbers.end()));
  });
}

ColumnBatch makeBatch(const Block& block) {
  ColumnBatch part;
  for (const Values& axis : block.axes) {
    part.tuples.axes.push_back(makeColumn(axis));
  }
  if (block.weight) {
    part.tuples.weight = makeColumn(*block.weight);
  }
  if (!block.states.empty()) {
    Values states{ValueType::UInt8, {}};
    for (const TupleState state : block.states) {
      states.numbers.push_back(static_cast<int>(state));
    }
    part.tuples.state = makeColumn(states);
  }
  for (const auto& [name, components] : block.statistics) {
    part.statistics.push_back({name, {}, block.completeStatistics});
    for (const Values& component : components) {
      part.statistics.back().components.push_back(makeColumn(component));
    }
  }
  return part;
}

TestSource::TestSource(const std::vector<Blocks>& steps) {
  for (const Blocks& blocks : steps) {
    std::transform(blocks.begin(), blocks.end(), std::back_inserter(steps_.emplace_back()),
                   makeBatch);
  }
}

std::vector<ColumnBatch> TestSource::load(std::size_t step) {
  ++loadCount;
  if (onLoad) {
    onLoad();
  }
  return steps_.at(step);
}

HistogramOptions makeUniformOptions(std::int64_t count, std::size_t axisCount) {
  HistogramOptions request;
  request.axes.resize(axisCount);
  for (std::size_t axis = 0; axis < axisCount; ++axis) {
    request.axes[axis].prefix = axisCount == 1 ? "" : std::string(1, "XYZ"[axis]);
    request.axes[axis].binCount = count;
  }
  return request;
}

HistogramOptions makeUniformOptions(std::int64_t count, double low, double high) {
  HistogramOptions request = makeUniformOptions(count);
  request.axes[0].useCustomRange = true;
  request.axes[0].customRange = {low, high};
  return request;
}

HistogramOptions makeEdgeOptions(std::vector<double> edges) {
  HistogramOptions request = makeRuleOptions(BinRule::Edges);
  request.axes[0].binEdges = std::move(edges);
  return request;
}

HistogramOptions makeRuleOptions(BinRule rule) {
  HistogramOptions request = makeUniformOptions(10);
  request.axes[0].rule = rule;
  return request;
}

HistogramOptions makeEqualPopulationOptions(std::int64_t count) {
  HistogramOptions request = makeRuleOptions(BinRule::EqualPopulation);
  request.axes[0].binCount = count;
  return request;
}

Cache& getTestCache() {
  static Cache cache;
  cache.releaseExpired();
  return cache;
}

Histogram runEngine(const HistogramOptions& request, SampleSource& source, Backend& backend) {
  Communicator communicator;
  return computeHistogram(request, {source, backend, communicator, getTestCache(), {}});
}

Histogram runEngineOverTime(HistogramOptions request, SampleSource& source, Backend& backend) {
  std::vector<double> times(source.stepCount());
  std::iota(times.begin(), times.end(), 0.0);
  request.grouping = makeTimeGrouping(times);
  return runEngine(request, source, backend);
}

const PooledVector<double>& getStatistic(const ArrayStatistics& array, const std::string& name) {
  const auto column = std::ranges::find(array.columns, name, &StatisticColumn::name);
  return array.columns.at(column - array.columns.begin()).values;
}

const PooledVector<std::int64_t>& getCounts(const Histogram& histogram) {
  return std::get<PooledVector<std::int64_t>>(histogram.values);
}

const PooledVector<double>& getSums(const Histogram& histogram) {
  return std::get<PooledVector<double>>(histogram.values);
}

std::vector<std::int64_t> getTupleCounts(const Histogram& histogram, std::size_t step) {
  const TupleCounts& tupleCounts = histogram.tupleCounts.at(step);
  return {tupleCounts.skipped, tupleCounts.nan, tupleCounts.underflow, tupleCounts.overflow,
          tupleCounts.binned};
}

void expectEqualHistograms(const Histogram& actual, const Histogram& expected,
                           double stddevTolerance) {
  ASSERT_EQ(actual.axes.size(), expected.axes.size());
  for (std::size_t axis = 0; axis < actual.axes.size(); ++axis) {
    expectEqualDoubles(actual.axes[axis].edges, expected.axes[axis].edges, "edge");
  }
  ASSERT_EQ(actual.tupleCounts.size(), expected.tupleCounts.size());
  for (std::size_t step = 0; step < actual.tupleCounts.size(); ++step) {
    EXPECT_EQ(getTupleCounts(actual, step), getTupleCounts(expected, step));
  }
  EXPECT_EQ(actual.duplicateCounts, expected.duplicateCounts);
  expectEqualValues(actual.values, expected.values, "value");
  expectEqualValues(actual.accumulation, expected.accumulation, "accumulation");
  expectEqualDoubles(actual.percentiles, expected.percentiles, "percentile");
  ASSERT_EQ(actual.statistics.size(), expected.statistics.size());
  for (std::size_t i = 0; i < actual.statistics.size(); ++i) {
    const ArrayStatistics& left = actual.statistics[i];
    const ArrayStatistics& right = expected.statistics[i];
    EXPECT_EQ(left.name, right.name);
    EXPECT_EQ(left.componentCount, right.componentCount);
    ASSERT_EQ(left.columns.size(), right.columns.size()) << left.name;
    for (std::size_t column = 0; column < left.columns.size(); ++column) {
      const std::string& name = right.columns[column].name;
      EXPECT_EQ(left.columns[column].name, name);
      expectEqualDoubles(left.columns[column].values, right.columns[column].values,
                         left.name + " " + name, name == "stddev" ? stddevTolerance : 0);
    }
  }
}

Histogram EngineTest::run(HistogramOptions request, const Blocks& blocks) {
  request.weighted = !blocks.empty() && blocks.front().weight;
  TestSource source(std::vector<Blocks>{blocks});
  return runEngine(request, source, *backend);
}

}  // namespace gpuhist::test
