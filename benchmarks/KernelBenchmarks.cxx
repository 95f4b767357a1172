// Benchmarks on device-resident values: the streaming histogram against CUB and a read-only kernel,
// and the passes that a filter would cache or combine with other work. `kernel_benchmarks
// --write-shapes DIRECTORY` saves the values for the Python baselines.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <memory>

#include "Cases.h"
#include "CubBaseline.h"
#include "Distributions.h"
#include "core/engine/Engine.h"
#include "cpu/CpuBackend.h"
#include "gl/EglContext.h"
#include "gl/Program.h"
#include "gl/StreamingHistogram.h"
#include "gl/pass/GlBackend.h"

namespace gpuhist::bench {
namespace {

struct SingleColumnSource : SampleSource {
  explicit SingleColumnSource(const std::vector<float>& values)
      : column(makeMemoryColumn(ValueType::Float32, values.data(), values.size())) {}

  std::size_t stepCount() const override { return 1; }
  std::vector<ColumnBatch> load(std::size_t /*step*/) override {
    return {{{{column}, {}, {}}, {}}};
  }

  ColumnPtr column;
};

class KernelBenchmarkFixture {
public:
  KernelBenchmarkFixture() { benchmark::AddCustomContext("renderer", device_.renderer()); }

  BenchmarkCase makeHistogramCase(const std::string& name, int binCount) {
    const unsigned buffer = getResidentBuffer(name).name();
    const auto count = static_cast<std::int64_t>(getSamples(name).size());
    const auto histogram = std::make_shared<gl::StreamingHistogram>(device_, binCount, 0.0, 1.0);
    return {[=] {
              histogram->clear();
              histogram->accumulate(buffer, count);
              histogram->read();
            },
            [=] {
              std::vector<double> edges(binCount + 1, 1);
              for (int i = 0; i < binCount; ++i) {
                edges[i] = i * (1.0 / binCount);
              }
              return histogram->read().toVector() ==
                     computeReferenceCounts(getSamples(name).data(), count, edges);
            },
            histogram->describeKernelPlan()};
  }

  /// Lower bound on the time: a maximum reduction over the buffer, with readback.
  BenchmarkCase makeReadCase() {
    const gl::ShaderSource body{R"(
      layout(std430, binding = 0) restrict readonly buffer Values { uvec4 values[]; };
      layout(std430, binding = 1) restrict buffer Maximum { uint maximum; };
      uniform uint uQuadCount;
      shared uint workgroupMax;
      void main() {
        workgroupMax = 0u;
        barrier();
        uvec4 threadMax = uvec4(0u);
        for (uint i = invocation().x; i < uQuadCount; i += 2u * uInvocationCount.x) {
          threadMax = max(threadMax,
                          max(values[i], values[min(i + uInvocationCount.x, uQuadCount - 1u)]));
        }
        atomicMax(workgroupMax, max(max(threadMax.x, threadMax.y), max(threadMax.z, threadMax.w)));
        barrier();
        if (gl_LocalInvocationIndex == 0u) {
          atomicMax(maximum, workgroupMax);
        }
      })"};
    const gl::DeviceLimits& limits = device_.limits();
    const auto program = std::make_shared<gl::Program>(
        device_, gl::ProgramSource{body, {}, {limits.workgroupSize, 1, 1}});
    program->set("uQuadCount", static_cast<std::uint32_t>(getValueCount() / 4));
    const auto output = std::make_shared<gl::Buffer>(device_, sizeof(float));
    const auto maxValue = std::make_shared<float>();
    output->write(maxValue.get(), sizeof(float));
    const gl::BufferRange values = getResidentBuffer("uniform").whole();
    return {[=] {
              program->dispatch({values, output->whole()},
                                limits.concurrentWorkgroups * limits.workgroupSize);
              output->read(maxValue.get(), sizeof(float));
            },
            [=] {
              return *maxValue ==
                     *std::max_element(getSamples("uniform").begin(), getSamples("uniform").end());
            }};
  }

  /// Computes a range, a histogram and percentiles, with only the device buffer cached.
  BenchmarkCase makePercentileCase(const std::string& name,
                                   const std::vector<double>& percentages) {
    HistogramOptions request;
    request.axes.resize(1);
    request.percentiles = percentages;
    const auto source = std::make_shared<SingleColumnSource>(getSamples(name));
    const auto compute = [=](Backend&& backend) {
      Communicator communicator;
      Cache cache;
      const Histogram result =
          computeHistogram(request, {*source, backend, communicator, cache, {}});
      return std::pair(result.values, result.percentiles);
    };
    return {[=, this] { compute(gl::GlBackend(device_)); },
            [=, this] { return compute(gl::GlBackend(device_)) == compute(cpu::CpuBackend()); }};
  }

  /// Finds the indices of the values in a bin that covers 1% of the range.
  BenchmarkCase makeFindCase() {
    const auto source = std::make_shared<SingleColumnSource>(getSamples("uniform"));
    const auto found = std::make_shared<std::vector<TupleIndices>>();
    return {[=, this] {
              Communicator communicator;
              Cache cache;
              gl::GlBackend backend(device_);
              *found = findTuples({{{0, 0.5, 0.51, 1}, {}, IntervalAxis{}}}, false, {1},
                                  {*source, backend, communicator, cache, {}});
            },
            [=] {
              const std::vector<float>& values = getSamples("uniform");
              TupleIndices expected;
              for (std::size_t i = 0; i < values.size(); ++i) {
                if (0.5 <= values[i] && values[i] < 0.51) {
                  expected.push_back(static_cast<std::int64_t>(i));
                }
              }
              return found->at(0) == expected;
            }};
  }

private:
  const gl::Buffer& getResidentBuffer(const std::string& name) {
    const auto [entry, isNew] =
        buffers_.try_emplace(name, device_, getSamples(name).size() * sizeof(float));
    if (isNew) {
      entry->second.write(getSamples(name).data(), entry->second.size());
    }
    return entry->second;
  }

  gl::EglContext context_;
  gl::Device device_{context_};
  /// Keeps the context current, as an application with its own context does, and as CUDA does.
  gl::Device::Scope scope_{device_};
  std::map<std::string, gl::Buffer> buffers_;
};

void addMatrix(KernelBenchmarkFixture& bench, const std::string& group,
               const std::vector<std::string>& distributions, const std::vector<int>& binCounts) {
  for (const std::string& name : distributions) {
    for (const int binCount : binCounts) {
      std::string cell = group;
      cell.append("/").append(name).append("/").append(std::to_string(binCount));
      addBenchmark(cell + "/ours", [=, &bench] { return bench.makeHistogramCase(name, binCount); });
#ifdef GPUHISTOGRAM_WITH_CUB
      if (binCount <= kMaxCubBinCount) {
        addBenchmark(cell + "/CUB", [=] { return makeCubCase(getSamples(name), binCount); });
      }
#endif
    }
  }
}

bool writeDistributions(const std::string& directory) {
  bool written = true;
  const auto write = [&](const std::string& name, int stream) {
    const std::vector<float>& values = getSamples(name, stream);
    std::ofstream file(directory + "/" + name + "." + std::to_string(stream), std::ios::binary);
    written = written && file.write(reinterpret_cast<const char*>(values.data()),
                                    static_cast<std::streamsize>(values.size() * sizeof(float)));
  };
  for (const std::string& name : getMainDistributions()) {
    write(name, 0);
    write(name, 1);
  }
  for (const std::string& name : getExtraDistributions()) {
    write(name, 0);
  }
  return written;
}

}  // namespace
}  // namespace gpuhist::bench

int main(int argc, char** argv) {
  using namespace gpuhist::bench;
  if (argc == 3 && argv[1] == std::string("--write-shapes")) {
    return writeDistributions(argv[2]) ? 0 : 1;
  }
  KernelBenchmarkFixture bench;
  addBenchmark("floor/read/float32/ours", [&] { return bench.makeReadCase(); });
  addMatrix(bench, "matrix", getMainDistributions(), {10, 256, 1024, 4096, 65536, 1 << 20});
  addMatrix(bench, "untuned", getExtraDistributions(), {77, 3001, 30011, 300007, 5000011});
  for (const std::string& name : getMainDistributions()) {
    addBenchmark("percentiles/" + name + "/3/ours",
                 [&] { return bench.makePercentileCase(name, {1, 50, 99}); });
    addBenchmark("percentiles/" + name + "/none/ours",
                 [&] { return bench.makePercentileCase(name, {}); });
  }
  addBenchmark("ids/uniform/1%/ours", [&] { return bench.makeFindCase(); });
  return runBenchmarks(argc, argv);
}
