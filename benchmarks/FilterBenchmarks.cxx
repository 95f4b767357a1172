// End-to-end filter updates, with vtkExtractHistogram as the baseline.

#include <vtkRenderWindow.h>

#include <algorithm>
#include <map>

#include "Distributions.h"
#include "FilterCases.h"

namespace gpuhist::bench {
namespace {

constexpr int kPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;
constexpr int kCpu = vtkGPUFilter::DEVICE_CPU;

using PropertySetter = std::function<void(vtkGPUHistogram*)>;

template <class Filter>
Filter enableWeights(const Filter& filter) {
  filter->SetWeightArray(kPoints, "w");
  return filter;
}

void addPropertyChangeCases() {
  for (const int binCount : {10, 256, 4096, 65536, 1 << 20}) {
    addBenchmark("slider/bins/" + std::to_string(binCount) + "/ours", [=] {
      const Histogram filter = makeHistogram(makeDistributionImage("normal"));
      filter->SetBinCount(binCount);
      return makeBinCountChangeCase(filter);
    });
  }
  addBenchmark("slider/range/256/ours", [] {
    const Histogram filter = makeHistogram(makeDistributionImage("uniform"));
    filter->SetUseCustomBinRanges(true);
    return makePropertyChangeCase(
        filter, [=](int parity) { filter->SetCustomBinRanges(0.2, 0.7 + 0.1 * parity); });
  });
  addBenchmark("slider/window/256/ours", [] {
    // Never closed, because it shares its EGL display with the filters' private context.
    static vtkRenderWindow* const window = vtkRenderWindow::New();
    window->SetOffScreenRendering(1);
    window->Render();
    const Histogram filter = makeHistogram(makeDistributionImage("normal"));
    filter->SetRenderWindow(window);
    return makeBinCountChangeCase(filter);
  });
}

void addDistributionCases() {
  for (const std::string& name : getMainDistributions()) {
    addBenchmark("weighted/" + name + "/256/ours", [=] {
      return makeBinCountChangeCase(enableWeights(makeHistogram(makeDistributionImage(name))));
    });
    addBenchmark("statistics/" + name + "/256/ours", [=] {
      const Histogram filter = makeHistogram(makeDistributionImage(name));
      filter->SetStatisticArrays({"w"});
      return makeBinCountChangeCase(filter);
    });
    for (const int axisBinCount : {64, 256, 1024}) {
      addBenchmark("joint/" + name + "/" + std::to_string(axisBinCount) + "/ours", [=] {
        return makeBinCountChangeCase(
            makeJointHistogram(makeDistributionImage(name), axisBinCount));
      });
    }
  }
}

void addFeatureCases() {
  using Filter = vtkGPUHistogram;
  const std::map<std::string, PropertySetter> setters{
      {"linear", [](Filter*) {}},
      {"log", [](Filter* f) { f->SetScale(Filter::SCALE_LOG); }},
      {"symlog", [](Filter* f) { f->SetScale(Filter::SCALE_SYMLOG), f->SetLinearThreshold(1e-3); }},
      {"percentile-range", [](Filter* f) { f->SetPercentileRange(1, 99); }},
      {"mask", [](Filter* f) { f->SetMaskArray(kPoints, "w"); }},
      {"radius", [](Filter* f) { f->SetSource(Filter::SOURCE_RADIUS); }},
      {"cell-size", [](Filter* f) { f->SetWeightByCellSize(true); }},
      {"double-weights", [](Filter* f) { f->SetWeightArray(kPoints, "d"); }},
      {"double-statistics", [](Filter* f) { f->SetStatisticArrays({"d"}); }},
      {"weighted-statistics", [](Filter* f) { enableWeights(f)->SetStatisticArrays({"y"}); }},
      {"weighted-4096", [](Filter* f) { enableWeights(f)->SetBinCount(4096); }},
      {"weighted-65536", [](Filter* f) { enableWeights(f)->SetBinCount(65536); }}};
  for (const auto& entry : setters) {
    addBenchmark("feature/" + entry.first + "/uniform/ours", [entry] {
      const Histogram filter =
          makeHistogram(makeDistributionImage("uniform", entry.first.rfind("double", 0) == 0));
      entry.second(filter);
      return makeBinCountChangeCase(filter);
    });
  }
  addBenchmark("feature/equal-population/uniform/ours", [] {
    const Histogram filter = makeHistogram(makeDistributionImage("uniform"));
    filter->SetBinning(Filter::BINNING_EQUAL_POPULATION);
    // Cycles through more bin counts than the result cache holds.
    return makePropertyChangeCase(
        filter, [=, step = 0](int) mutable { filter->SetBinCount(206 + step++ % 100); });
  });
  for (const auto& [name, axisBinCount] :
       {std::pair{"uniform", 64}, {"uniform", 256}, {"normal", 256}, {"background", 256}}) {
    addBenchmark("feature/joint-statistics-" + std::to_string(axisBinCount) + "/" + name + "/ours",
                 [name = name, axisBinCount = axisBinCount] {
                   const JointHistogram filter =
                       makeJointHistogram(makeDistributionImage(name), axisBinCount);
                   filter->SetStatisticArrays({"w"});
                   return makeBinCountChangeCase(filter);
                 });
  }
  addBenchmark("feature/given-edges/uniform/ours", [] {
    const Histogram filter = makeHistogram(makeDistributionImage("uniform"));
    std::vector<double> edges(getSamples("uniform", 1).begin(),
                              getSamples("uniform", 1).begin() + 255);
    edges.insert(edges.end(), {0, 1});
    std::sort(edges.begin(), edges.end());
    filter->SetBinning(Filter::BINNING_EDGES);
    filter->SetBinEdges(edges);
    return makePropertyChangeCase(filter,
                                  [=](int parity) { filter->SetIncludeEdges(parity != 0); });
  });
  addBenchmark("feature/weighted-joint-256/uniform/ours", [] {
    return makeBinCountChangeCase(
        enableWeights(makeJointHistogram(makeDistributionImage("uniform"), 256)));
  });
  addBenchmark("feature/joint-64-cubed/uniform/ours", [] {
    const JointHistogram filter = makeJointHistogram(makeDistributionImage("uniform"), 64);
    filter->SetDimensions(3);
    return makeBinCountChangeCase(filter);
  });
  addBenchmark("feature/extract-1%/uniform/ours",
               [] { return makeExtractionCase(makeDistributionImage("uniform")); });
}

void addArrayTypeCases() {
  for (const std::string kind :
       {"uint8", "int16", "int64", "double", "vector", "magnitude", "soa", "ghosts", "nan"}) {
    const auto makeFilter = [kind] {
      const bool isMagnitude = kind == "magnitude";
      Histogram filter = makeHistogram(makeImageWithArrayType(isMagnitude ? "vector" : kind));
      filter->SetComponent(isMagnitude ? -1 : 1);
      return filter;
    };
    addBenchmark("kind/" + kind + "/resident/ours",
                 [=] { return makeBinCountChangeCase(makeFilter()); });
    addBenchmark("kind/" + kind + "/new/ours", [=] { return makeModifiedInputCase(makeFilter()); });
  }
  constexpr int kBlocks = 10000;
  const std::map<std::string, std::function<Input()>> layouts{
      {"10000", [] { return makeBlocks(kBlocks); }},
      {"1", [] { return makeImageWithSize(kBlocks * 32L * 32 * 32); }}};
  for (const auto& entry : layouts) {
    addBenchmark("blocks/" + entry.first + "/resident/ours",
                 [entry] { return makeBinCountChangeCase(makeHistogram(entry.second())); });
    addBenchmark("blocks/" + entry.first + "/new/ours",
                 [entry] { return makeModifiedInputCase(makeHistogram(entry.second())); });
  }
}

void addModifiedInputCases() {
  // The first update of the process creates the context and compiles the shaders.
  addBenchmark("new/start-up/256/ours",
               [] { return makeModifiedInputCase(makeHistogram(makeImageWithSize(1000))); });
  addBenchmark("new/float32/256/ours", [] {
    return makeModifiedInputCase(makeHistogram(makeDistributionImage("uniform")));
  });
  addBenchmark("new/float32/256/stock",
               [] { return makeVtkBaselineCase(makeDistributionImage("uniform")); });
  addBenchmark("new/streamed/256/ours", [] {
    const Histogram filter = makeHistogram(makeDistributionImage("uniform"));
    filter->SetDeviceMemoryLimit(100);
    return makeModifiedInputCase(filter);
  });
  addBenchmark("new/4-steps/256/ours", [] {
    const Histogram filter = makeHistogram(nullptr);
    filter->SetInputConnection(makeTimeStepSource(4)->GetOutputPort());
    filter->SetAllTimeSteps(true);
    filter->SetUseCustomBinRanges(true);
    filter->SetCustomBinRanges(0, 1);
    return makeModifiedInputCase(filter);
  });
  for (const int factor : {8, 17}) {
    addBenchmark("new/times-" + std::to_string(factor) + "/256/ours", [=] {
      return makeModifiedInputCase(makeHistogram(makeImageWithSize(factor * getValueCount())));
    });
  }
  for (const std::int64_t count : {1000, 10000, 100000, 1000000, 4000000, 16000000, 64000000}) {
    const std::string row = "size/" + std::to_string(count);
    addBenchmark(row + "/new/ours", [=] {
      return makeModifiedInputCase(
          makeHistogram(makeImageWithSize(count), vtkGPUFilter::DEVICE_AUTO));
    });
    addBenchmark(row + "/new/stock", [=] { return makeVtkBaselineCase(makeImageWithSize(count)); });
    for (const int device : {int{vtkGPUFilter::DEVICE_OPENGL}, kCpu}) {
      const std::string crossover =
          "crossover/" + std::to_string(count) + (device == kCpu ? "/cpu-" : "/gpu-");
      addBenchmark(crossover + "new/ours", [=] {
        return makeModifiedInputCase(makeHistogram(makeImageWithSize(count), device));
      });
      addBenchmark(crossover + "slider/ours", [=] {
        const Histogram filter = makeHistogram(makeImageWithSize(count), device);
        filter->SetHostMemoryLimit(1);  // Measures scans, not the index.
        return makeBinCountChangeCase(filter);
      });
    }
  }
}

void addIndexCases() {
  for (const int binCount : {256, 4096, 65536, 1 << 20}) {
    for (const bool isWeighted : {false, true}) {
      addBenchmark(std::string("cpu-index/") + (isWeighted ? "weighted/" : "plain/") +
                       std::to_string(binCount) + "/ours",
                   [=] {
                     const Histogram filter = makeHistogram(makeDistributionImage("normal"), kCpu);
                     filter->SetBinCount(binCount);
                     return makeIndexedCase(isWeighted ? enableWeights(filter) : filter);
                   });
    }
  }
}

/// Run these on one core too, with `taskset`.
void addCpuCases() {
  addBenchmark("cpu/plain/256/ours", [] {
    return makeModifiedInputCase(makeHistogram(makeDistributionImage("uniform"), kCpu));
  });
  addBenchmark("cpu/plain/256/stock",
               [] { return makeVtkBaselineCase(makeDistributionImage("uniform")); });
  addBenchmark("cpu/weighted/256/ours", [] {
    return makeModifiedInputCase(
        enableWeights(makeHistogram(makeDistributionImage("uniform"), kCpu)));
  });
  addBenchmark("cpu/joint/256/ours", [] {
    return makeModifiedInputCase(makeJointHistogram(makeDistributionImage("uniform"), 256, kCpu));
  });
  addBenchmark("cpu/mask/256/ours", [] {
    const Histogram filter = makeHistogram(makeDistributionImage("uniform"), kCpu);
    filter->SetMaskArray(kPoints, "w");
    return makeModifiedInputCase(filter);
  });
  for (const std::string array : {"w", "d"}) {
    const std::string suffix = array == "d" ? "double-statistics/" : "statistics/";
    for (const int binCount : {256, 1 << 18, 1 << 19, 1 << 20}) {
      addBenchmark("cpu/" + suffix + std::to_string(binCount) + "/ours", [=] {
        const Histogram filter =
            makeHistogram(makeDistributionImage("uniform", array == "d"), kCpu);
        filter->SetBinCount(binCount);
        filter->SetStatisticArrays({array});
        return makeModifiedInputCase(filter);
      });
    }
    addBenchmark("cpu/joint-" + suffix + "200/ours", [=] {
      const JointHistogram filter =
          makeJointHistogram(makeDistributionImage("uniform", array == "d"), 200, kCpu);
      filter->SetStatisticArrays({array});
      return makeModifiedInputCase(filter);
    });
  }
}

}  // namespace
}  // namespace gpuhist::bench

int main(int argc, char** argv) {
  using namespace gpuhist::bench;
  addModifiedInputCases();
  addPropertyChangeCases();
  addDistributionCases();
  addFeatureCases();
  addArrayTypeCases();
  addCpuCases();
  addIndexCases();
  return runBenchmarks(argc, argv);
}
