#include "Distributions.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <stdexcept>

#include "core/base/ParallelFor.h"

namespace gpuhist::bench {
namespace {

/// Returns a value in [0, 1) with 24 random bits.
double generateUniform(std::uint64_t index, std::uint64_t stream) {
  std::uint64_t bits = (index * 64 + stream + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return static_cast<double>(bits >> 40U) * 0x1p-24;
}

std::map<std::string, std::filesystem::path> listDataFiles() {
  std::map<std::string, std::filesystem::path> files;
  if (const char* directory = std::getenv("GPUHISTOGRAM_BENCH_FILES")) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(directory)) {
      files["file-" + file.stem().string()] = file;
    }
  }
  return files;
}

/// The finite values of a raw float32 file, scaled to [0, 1] and repeated.
std::function<double(std::uint64_t)> makeFileGenerator(const std::filesystem::path& path) {
  std::vector<float> values;
  std::ifstream file(path, std::ios::binary);
  for (float value = 0; file.read(reinterpret_cast<char*>(&value), sizeof(value));) {
    if (std::isfinite(value)) {
      values.push_back(value);
    }
  }
  const auto [minElement, maxElement] = std::minmax_element(values.begin(), values.end());
  if (values.empty() || *minElement == *maxElement) {
    throw std::runtime_error(path.string() + " has no two different finite values.");
  }
  return [values, low = double{*minElement}, high = double{*maxElement}](std::uint64_t i) {
    return (values[i % values.size()] - low) / (high - low);
  };
}

std::function<double(std::uint64_t)> makeGenerator(const std::string& name, int stream) {
  const auto first = [stream](std::uint64_t i) { return generateUniform(i, 2 * stream); };
  const auto second = [stream](std::uint64_t i) { return generateUniform(i, 2 * stream + 1); };
  const auto gaussian = [=](std::uint64_t i) {
    return std::sqrt(-2 * std::log(1 - first(i))) * std::cos(2 * M_PI * second(i));
  };
  const auto wave = [stream](std::uint64_t step, double rate) {
    return std::sin(static_cast<float>(static_cast<double>(step) * rate * (1 + 0.37 * stream))) /
           6.1;
  };
  const auto count = static_cast<double>(getValueCount());
  const std::map<std::string, std::function<double(std::uint64_t)>> generators{
      {"uniform", first},
      {"normal", [=](std::uint64_t i) { return 0.5 + 0.08 * gaussian(i); }},
      {"smooth",
       [=](std::uint64_t i) {
         return 0.5 + wave(i % 512, 0.021) + wave(i / 512 % 512, 0.017) + wave(i >> 18U, 0.013);
       }},
      {"background", [=](std::uint64_t i) { return second(i) < 0.9 ? 0 : first(i); }},
      {"constant", [](std::uint64_t) { return 0.5; }},
      {"sorted", [=](std::uint64_t i) { return static_cast<double>(i) / count; }},
      {"heavy", [=](std::uint64_t i) { return 1e-4 / (1 - first(i) + 1e-4); }},
      {"lognormal", [=](std::uint64_t i) { return 0.01 * std::exp(gaussian(i)); }},
      {"levels", [=](std::uint64_t i) { return std::floor(20 * first(i)) / 20; }}};
  return generators.count(name) != 0 ? generators.at(name)
                                     : makeFileGenerator(listDataFiles().at(name));
}

}  // namespace

const std::vector<std::string>& getMainDistributions() {
  static const std::vector<std::string> names{"uniform", "normal", "smooth", "background",
                                              "constant"};
  return names;
}

std::vector<std::string> getExtraDistributions() {
  std::vector<std::string> names{"sorted", "heavy", "levels", "lognormal"};
  for (const auto& [name, path] : listDataFiles()) {
    names.push_back(name);
  }
  return names;
}

std::int64_t getValueCount() {
  const char* power = std::getenv("GPUHISTOGRAM_BENCH_LOG2");
  return std::int64_t{1} << (power != nullptr ? std::stoi(power) : 28);
}

const std::vector<float>& getSamples(std::string_view nameView, int stream) {
  const std::string name(nameView);
  static std::map<std::pair<std::string, int>, std::vector<float>> cache;
  std::vector<float>& values = cache[{name, stream}];
  if (values.empty()) {
    const auto generator = makeGenerator(name, stream);
    const bool isMain =
        std::count(getMainDistributions().begin(), getMainDistributions().end(), name) != 0;
    values.resize(isMain ? getValueCount() : (getValueCount() - getValueCount() / 1000) | 1);
    parallelFor(values.size(), 1U << 16, [&](std::uint64_t i, std::uint64_t end) {
      for (; i < end; ++i) {
        values[i] = static_cast<float>(std::clamp(generator(i), 0.0, 1 - 0x1p-24));
      }
    });
  }
  return values;
}

std::vector<std::int64_t> computeReferenceCounts(const float* values, std::int64_t count,
                                                 const std::vector<double>& edges) {
  const auto binCount = static_cast<std::int64_t>(edges.size() - 1);
  const double binsPerUnit = static_cast<double>(binCount) / (edges.back() - edges.front());
  std::vector<std::int64_t> counts(binCount);
  std::mutex mutex;
  parallelFor(count, 1U << 24, [&](std::uint64_t i, std::uint64_t end) {
    std::vector<std::int64_t> localCounts(binCount);
    for (; i < end; ++i) {
      const double value = values[i];
      if (edges.front() <= value && value <= edges.back()) {
        auto bin = std::min(static_cast<std::int64_t>((value - edges.front()) * binsPerUnit),
                            binCount - 1);
        if (value < edges[bin] || value >= edges[bin + 1]) {
          bin = std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1;
        }
        ++localCounts[bin];
      }
    }
    const std::lock_guard lock(mutex);
    std::transform(localCounts.begin(), localCounts.end(), counts.begin(), counts.begin(),
                   std::plus<>());
  });
  return counts;
}

}  // namespace gpuhist::bench
