#include "gl/pass/KnownAnswerTest.h"

#include <algorithm>
#include <format>
#include <stdexcept>
#include <utility>

#include "core/backend/TermBounds.h"
#include "cpu/CpuBackend.h"
#include "gl/context/Errors.h"
#include "gl/device/DeviceResources.h"
#include "gl/dispatch/Accumulator.h"
#include "gl/kernel/KernelSource.h"
#include "gl/pass/GlPasses.h"
#include "gl/pass/KnownAnswerInput.h"

namespace gpuhist::gl {
namespace {

/// Each workgroup processes several tiles, and they process unequal numbers of them.
constexpr std::uint32_t kWorkgroupCount = 2;
constexpr std::uint32_t kTileCount = 6;

void expectMatch(bool isMatch, const char* output) {
  if (!isMatch) {
    throw DeviceFault(std::format("The {} differ from the expected values.", output));
  }
}

TermBounds computeTermBounds(const ColumnPtr& column) {
  return column ? TermBounds(cpu::CpuBackend().summarize({{{column}, {}, {}}, column, true}, {}),
                             column->type())
                : TermBounds();
}

/// Sets the bit ranges of `terms` for `input`, and returns its bins with normalized digits.
BinAccumulators computeExpectedBins(const KnownAnswerInput& input, std::vector<SumTerm>& terms) {
  const ColumnPtr& values = input.columns[kValueBinding];
  const TermBounds weight = computeTermBounds(input.columns[kWeightBinding]);
  const TermBounds value = computeTermBounds(values);
  const std::array boundsByPower{weight, weight * value, weight * value * value};
  for (SumTerm& term : terms) {
    term.bits = boundsByPower.at(term.power).bits().value();
  }
  // A pass of the back end needs at least one term.
  const std::vector<SumTerm> weightTerm{{.bits = weight.bits().value()}};
  BinAccumulators bins = cpu::CpuBackend().bin(
      {input.binning, values, terms.empty() ? weightTerm : terms, values != nullptr}, {});
  bins.sums.resize(terms.size());
  for (auto& [bits, digits] : bins.sums) {
    for (std::size_t first = 0; first < digits.size(); first += bits.digitCount()) {
      propagateCarries(&digits[first], bits.digitCount());
    }
  }
  return bins;
}

void testBinning(Device& device, ColumnStreamer& streamer, const KnownAnswerInput& input,
                 KernelVariant variant, const KernelPlan& plan) {
  const BinAccumulators expected = computeExpectedBins(input, variant.terms);
  // The kernels find one 32-bit word of each extreme at a time.
  const bool isWide = getWordCount(variant.types[kValueBinding]) == 2;
  const auto getHighWord = [&](OrderedKey key) {
    return static_cast<std::uint32_t>(isWide ? key >> 32U : key);
  };
  const auto getFoundWord = [&](OrderedKey key) -> OrderedKey {
    return variant.extremes == MinMaxMode::LowWords ? static_cast<std::uint32_t>(key)
                                                    : getHighWord(key);
  };
  std::vector<std::uint32_t> highWords;
  for (std::size_t bin = 0; bin < expected.minimum.size(); ++bin) {
    highWords.insert(highWords.end(),
                     {getHighWord(expected.minimum[bin]), getHighWord(expected.maximum[bin])});
  }

  Accumulator accumulator(device, input.binning, variant, highWords, &plan);
  if (makeSignature(accumulator.getVariant()) != makeSignature(variant)) {
    throw std::logic_error("The known-answer input selected another kernel variant.");
  }
  const BinAccumulators& bins = accumulator.addAndRead(streamer);
  expectMatch(bins.tupleCounts == expected.tupleCounts, "tuple counts");
  expectMatch(
      std::ranges::equal(bins.sums, expected.sums, {}, &ExactSums::digits, &ExactSums::digits),
      "bin sums");
  expectMatch(variant.extremes == MinMaxMode::None ||
                  (std::ranges::equal(bins.minimum, expected.minimum, {}, {}, getFoundWord) &&
                   std::ranges::equal(bins.maximum, expected.maximum, {}, {}, getFoundWord)),
              "bin extremes");
}

void runTest(Device& device, const KernelVariant& variant, const KernelPlan& plan) try {
  const KnownAnswerInput input(
      variant, getTestBinCount(plan),
      kTileCount * getWorkgroupConfig(variant, device.limits()).getTileSize());
  const ProgressCallback progress;
  std::uint64_t uploadedBytes = 0;
  ColumnStreamer streamer(device, input.columns, device.limits().memoryBytes, progress,
                          uploadedBytes, ColumnStreamer::Storage::Transient);
  if (variant.kernel == Kernel::Summarize) {
    const SummaryPass pass{input.binning.tuples, input.columns[kValueBinding],
                           variant.findsLowestBit};
    expectMatch(runSummaryPass(device, streamer, pass) == cpu::CpuBackend().summarize(pass, {}),
                "extremes");
  } else if (variant.kernel == Kernel::SelectBitmask) {
    std::vector<std::uint32_t> chosenBins;
    for (std::uint32_t bin = 0; bin < input.binning.binCount(); bin += 3) {
      chosenBins.push_back(bin);
    }
    expectMatch(runFindPass(device, streamer, input.binning, chosenBins) ==
                    cpu::CpuBackend().find(input.binning, chosenBins, {}),
                "indices");
  } else {
    testBinning(device, streamer, input, variant, plan);
  }
} catch (const DeviceFault& fault) {
  throw DeviceFault(std::format("The {} kernel failed its known-answer test. {}",
                                getKernelName(variant.kernel), fault.what()));
}

}  // namespace

void verifyKernel(Device& device, const KernelVariant& variant, const KernelPlan& plan) {
  const std::optional<KernelVariant> second = plan.getSecondVariant(variant);
  // The kernel counts as verified during its test, which runs the passes that call this function.
  const auto [entry, isNew] = device.resources().verifiedKernels.insert(
      makeSignature(variant) + (second ? makeSignature(*second) : ""));
  if (!isNew) {
    return;
  }
  std::uint32_t& workgroupCount = device.limits().concurrentWorkgroups;
  const std::uint32_t savedWorkgroupCount = std::exchange(workgroupCount, kWorkgroupCount);
  try {
    if (!device.resources().mayCompile) {
      throw CompilationRequired();
    }
    runTest(device, variant, plan);
  } catch (...) {
    workgroupCount = savedWorkgroupCount;
    device.resources().verifiedKernels.erase(entry);
    throw;
  }
  workgroupCount = savedWorkgroupCount;
}

}  // namespace gpuhist::gl
