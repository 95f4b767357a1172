#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/Errors.h"
#include "core/engine/Engine.h"
#include "support/TestDevice.h"
#include "support/ThreadRanks.h"

namespace gpuhist::test {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kMax = std::numeric_limits<double>::max();

/// Numbers that are exactly representable in `type`.
struct Values {
  ValueType type = ValueType::Float64;
  std::vector<long double> numbers;
};

template <class T = double>
Values makeValues(const std::vector<T>& numbers) {
  return {getValueType<T>(), {numbers.begin(), numbers.end()}};
}

/// The test-side equivalent of a `ColumnBatch`, with `long double` values.
struct Block {
  std::vector<Values> axes;
  std::optional<Values> weight{};
  std::vector<TupleState> states{};  ///< Empty if all are counted.
  std::map<std::string, std::vector<Values>> statistics{};
  bool completeStatistics = true;

  std::size_t size() const { return axes.front().numbers.size(); }
  Block slice(std::size_t first, std::size_t end) const;
};

using Blocks = std::vector<Block>;

/// Creates columns that own their values and have no cached results.
ColumnPtr makeColumn(const Values& values);
ColumnBatch makeBatch(const Block& block);

class TestSource final : public SampleSource {
public:
  explicit TestSource(const std::vector<Blocks>& steps);
  explicit TestSource(ColumnBatch part) : steps_{{std::move(part)}} {}

  std::size_t stepCount() const override { return steps_.size(); }
  bool hasResidentSteps() const override { return isResident; }
  std::vector<ColumnBatch> load(std::size_t step) override;

  bool isResident = false;
  std::size_t loadCount = 0;
  std::function<void()> onLoad;

private:
  std::vector<std::vector<ColumnBatch>> steps_;
};

HistogramOptions makeUniformOptions(std::int64_t count, std::size_t axisCount = 1);
HistogramOptions makeUniformOptions(std::int64_t count, double low, double high);
HistogramOptions makeEdgeOptions(std::vector<double> edges);
HistogramOptions makeRuleOptions(BinRule rule);
HistogramOptions makeEqualPopulationOptions(std::int64_t count);

/// The host cache of all tests. Each call releases the results of destroyed columns.
Cache& getTestCache();

Histogram runEngine(const HistogramOptions& request, SampleSource& source, Backend& backend);
/// Runs the engine with one group for each step of `source`.
Histogram runEngineOverTime(HistogramOptions request, SampleSource& source, Backend& backend);

const PooledVector<std::int64_t>& getCounts(const Histogram& histogram);
const PooledVector<double>& getSums(const Histogram& histogram);
/// Throws `std::out_of_range` if `array` has no column called `name`.
const PooledVector<double>& getStatistic(const ArrayStatistics& array, const std::string& name);
/// Returns {skipped, NaN, underflow, overflow, binned}.
std::vector<std::int64_t> getTupleCounts(const Histogram& histogram, std::size_t step = 0);

/// Compares bitwise, except that all NaNs are equal and standard deviations have the relative
/// tolerance `stddevTolerance`.
void expectEqualHistograms(const Histogram& actual, const Histogram& expected,
                           double stddevTolerance = 0);

/// Fixture for the CPU back end.
class EngineTest : public testing::Test {
protected:
  Histogram run(HistogramOptions request, const Blocks& blocks);
  Histogram run(const HistogramOptions& request, const Block& block) {
    return run(request, Blocks{block});
  }
  Histogram runOnValues(const HistogramOptions& request, const std::vector<double>& values) {
    return run(request, Block{{makeValues(values)}});
  }

  std::unique_ptr<Backend> backend = makeBackend("cpu");
};

/// Fixture parameterized by back end name.
class BackendTest : public EngineTest, public testing::WithParamInterface<std::string> {
protected:
  BackendTest() { backend = makeBackend(GetParam()); }
};

#define GPUHIST_ON_EVERY_BACKEND(Suite)                                     \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(getBackendNames()), \
                           [](const auto& info) { return info.param; })

}  // namespace gpuhist::test
