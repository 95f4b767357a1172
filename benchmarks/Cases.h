#pragma once

#include <functional>
#include <string>

namespace gpuhist::bench {

/// A timed operation. `check` returns whether the result of the last run is correct.
struct BenchmarkCase {
  std::function<void()> run;
  std::function<bool()> check;
  std::string label{};
};

/// Registers `name` with Google Benchmark. It reports the median wall-clock time after a warm-up,
/// or an error if the result is incorrect. Names are "group/row/column/implementation".
void addBenchmark(const std::string& name, std::function<BenchmarkCase()> prepare);

/// Runs the registered benchmarks and returns the exit status.
int runBenchmarks(int argc, char** argv);

}  // namespace gpuhist::bench
