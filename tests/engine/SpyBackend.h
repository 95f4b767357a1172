#pragma once

#include "engine/Scenario.h"

namespace gpuhist::test {

/// Forwards to the CPU back end and counts the passes.
class SpyBackend final : public Backend {
public:
  ColumnSummary summarize(const SummaryPass& pass, const ProgressCallback& progress) override {
    ++summaryCount;
    beforePass();
    return cpu_->summarize(pass, progress);
  }
  BinAccumulators bin(const BinPass& pass, const ProgressCallback& progress) override {
    ++binCount;
    beforePass();
    progress(0.5);
    BinAccumulators bins = cpu_->bin(pass, progress);
    corruptResult(bins);
    return bins;
  }
  TupleIndices find(const BinMapping& binning, const std::vector<std::uint32_t>& bins,
                    const ProgressCallback& progress) override {
    ++findCount;
    beforePass();
    return cpu_->find(binning, bins, progress);
  }

  /// Runs an update and returns {summary pass count, bin and find pass count}.
  std::vector<int> countPasses(const HistogramOptions& request, TestSource& source) {
    summaryCount = binCount = findCount = 0;
    runEngine(request, source, *this);
    return {summaryCount, binCount + findCount};
  }

  int summaryCount = 0;
  int binCount = 0;
  int findCount = 0;
  std::function<void()> beforePass = [] {};
  std::function<void(BinAccumulators&)> corruptResult = [](BinAccumulators& /*bins*/) {};

private:
  std::unique_ptr<Backend> cpu_ = makeBackend("cpu");
};

inline Values generateUniformValues(ValueType type, std::size_t size) {
  RandomGenerator generator(1);
  Values values{type, std::vector<long double>(size)};
  for (long double& number : values.numbers) {
    number = isFloat(type) ? static_cast<float>(generator.generateFraction())
                           : generator.generateBelow(200);
  }
  return values;
}

inline Block makeBlockWithAllColumns() {
  const Values values = generateUniformValues(ValueType::Float32, 1000);
  return {{values}, values, {}, {{"v", {values}}}};
}

inline HistogramOptions enableWeights(HistogramOptions request) {
  request.weighted = true;
  return request;
}

}  // namespace gpuhist::test
