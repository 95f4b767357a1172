#include "Cases.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace gpuhist::bench {
namespace {

/// An idle H100 drops to a third of its speed and needs up to 0.25 s to recover.
constexpr double kMinWarmUpSeconds = 0.03;
constexpr double kMaxWarmUpSeconds = 0.35;
constexpr double kSecondsPerCase = 0.06;
constexpr std::size_t kMinBatchCount = 5;
/// Bins are cleared for up to seven runs at once; a median of single runs would exclude that cost.
constexpr int kRunsPerBatch = 7;
constexpr double kSecondsPerBatch = 0.01;
/// A run of at least this duration has low enough variance to be measured once.
constexpr double kSingleRunSeconds = 1;

using Clock = std::chrono::steady_clock;

bool hasIncorrectResult = false;
Clock::time_point lastRunEnd;

double getElapsedSeconds(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Returns the mean run time of each batch, in seconds.
std::vector<double> timeBatches(const BenchmarkCase& benchmarkCase, double seconds,
                                std::size_t minBatchCount) {
  std::vector<double> times;
  for (double total = 0;
       (total < seconds || times.size() < minBatchCount) && total < kSingleRunSeconds;) {
    const Clock::time_point start = Clock::now();
    int runCount = 0;
    double elapsed = 0;
    for (; runCount < kRunsPerBatch && elapsed < kSecondsPerBatch; ++runCount) {
      benchmarkCase.run();
      elapsed = getElapsedSeconds(start);
    }
    times.push_back(elapsed / runCount);
    total += elapsed;
  }
  return times;
}

}  // namespace

void addBenchmark(const std::string& name, std::function<BenchmarkCase()> prepare) {
  const auto measure = [prepare = std::move(prepare)](benchmark::State& state) {
    const BenchmarkCase benchmarkCase = prepare();
    benchmarkCase.run();
    timeBatches(benchmarkCase,
                std::clamp(2 * getElapsedSeconds(lastRunEnd), kMinWarmUpSeconds, kMaxWarmUpSeconds),
                0);
    while (state.KeepRunning()) {
      std::vector<double> times = timeBatches(benchmarkCase, kSecondsPerCase, kMinBatchCount);
      std::sort(times.begin(), times.end());
      state.SetIterationTime(times[times.size() / 2]);
    }
    lastRunEnd = Clock::now();
    state.SetLabel(benchmarkCase.label);
    if (!benchmarkCase.check()) {
      hasIncorrectResult = true;
      state.SkipWithError("The result differs from the reference.");
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), measure)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

int runBenchmarks(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return hasIncorrectResult ? 1 : 0;
}

}  // namespace gpuhist::bench
