#include "gl/kernel/KernelSource.h"

#include <array>
#include <format>
#include <sstream>

#include "core/base/IntegerMath.h"

namespace gpuhist::gl {
namespace {

struct KernelDescription {
  const char* name;
  /// The shader files in dependency order, separated by spaces. The main file is last.
  std::string files;
};

KernelDescription describeKernel(Kernel kernel, bool hasSeparableGrid = false) {
  const std::string reader = std::format(
      "common/workgroup.glsl common/completion.glsl common/sample_types.glsl {} "
      "common/columns.glsl ",
      hasSeparableGrid ? "common/separable_grid.glsl" : "");
  const std::string locator =
      reader + "common/shared_memory.glsl axis/interval_axis.glsl axis/linear_bin_index.glsl ";
  const std::string binning = locator + "common/output_buffer.glsl common/rejection_counters.glsl ";
  const std::string dominant =
      binning + "common/bin_cache.glsl count/hot_bin_counts.glsl count/dominant_bin.glsl ";
  const std::string secondKernel =
      "common/workgroup.glsl common/shared_memory.glsl common/output_buffer.glsl ";
  const std::string sums =
      "common/multiword_integer.glsl sum/exact_products.glsl sum/exact_sums.glsl ";
  switch (kernel) {
    case Kernel::Count:
      return {"count", binning + "count/count_privatized.comp"};
    case Kernel::Sum:
    case Kernel::CachedSum:
      return {kernel == Kernel::Sum ? "sum" : "cached sum",
              binning + "common/bin_cache.glsl " + sums + "sum/sum.comp"};
    case Kernel::Sort:
      return {"sorted sum", locator + "sum/segment_layout.glsl sum/sort_tiles.comp"};
    case Kernel::SumSorted:
      return {"sorted sum",
              secondKernel + "common/sample_types.glsl " + sums +
                  "sum/segment_layout.glsl sum/segment_reader.glsl sum/sum_sorted.comp"};
    case Kernel::Packed:
      return {"packed count", dominant + "count/count_packed.comp"};
    case Kernel::Partition:
      return {"partitioned count",
              dominant +
                  "count/partition_layout.glsl count/partition_queues.glsl count/partition.comp"};
    case Kernel::CountPartitions:
    case Kernel::CountPartitionWindow:
      return {"partitioned count",
              secondKernel + "count/partition_layout.glsl count/count_partitions.comp"};
    case Kernel::Summarize:
      return {"summary", reader + "query/summarize.comp"};
    case Kernel::SelectBitmask:
      return {"find", locator + "query/select_bitmask.comp"};
    case Kernel::Compact:
      return {"find", "common/completion.glsl query/compact.comp"};
    default:
      return {"clear", "common/completion.glsl common/clear_buffer.comp"};
  }
}

std::string formatDefine(std::string_view name, const auto& value) {
  return std::format("#define {} {}\n", name, value);
}

std::string formatColumnDefines(const KernelVariant& variant) {
  constexpr std::array kMacros{"AXIS0", "AXIS1", "AXIS2", "WEIGHT", "STATE", "VALUE"};
  constexpr std::array kNames{"axis0", "axis1", "axis2", "weight", "state", "value"};
  constexpr std::array kQuadTypes{"uint", "uvec2", "uvec4", "PackedVec4x64"};
  std::string defines;
  std::string columns;
  std::string members;
  for (unsigned slot = 0; slot < kColumnBindingCount; ++slot) {
    if (!variant.types[slot]) {
      continue;
    }
    const ValueType type = *variant.types[slot];
    const char* words = kQuadTypes.at(bitWidth(getValueSize(type)) - 1);
    defines += formatDefine(
        kMacros.at(slot),
        std::format("SampleType({}u,{},{})", getValueSize(type), isSigned(type), isFloat(type)));
    const std::optional<SeparableGrid::Operation>& rule = variant.rules[slot];
    const char* ruleName =
        rule == SeparableGrid::Operation::Product ? "computeProduct" : "computeSqrtOfSum";
    columns += std::format("{}_COLUMN({},{},{}) ", rule ? "SEPARABLE_GRID" : "STORED",
                           kNames.at(slot), slot, rule ? ruleName : words);
    members += std::format("MEMBER({},{}) ", kNames.at(slot), words);
  }
  return defines + formatDefine("COLUMNS", columns) + formatDefine("MEMBERS", members);
}

int getMantissaBits(const std::optional<ValueType>& type) {
  if (!type) {
    return 0;
  }
  return isFloat(*type) ? getPrecision(*type) : static_cast<int>(8 * getValueSize(*type));
}

std::string formatTerms(const KernelVariant& variant) {
  std::string terms;
  for (std::size_t i = 0; i < variant.terms.size(); ++i) {
    const SumTerm& term = variant.terms[i];
    const int exactBits = getMantissaBits(variant.types[kWeightBinding]) +
                          term.power * getMantissaBits(variant.types[kValueBinding]);
    const bool rounds = term.roundToDouble && exactBits > 53;
    const std::uint64_t words = divideRoundingUp(exactBits + (rounds ? 1 : 0), 32);
    terms += std::format("ADD_TERM({},{},{},{}) ", i, term.power, rounds, words);
  }
  return terms;
}

std::string formatDefines(const KernelVariant& variant, const DeviceLimits& limits) {
  return formatDefine("QUADS", getWorkgroupConfig(variant, limits).quads) +
         formatDefine("SHARED_WORDS", limits.sharedBytes / 4) +
         formatDefine("PACKET_ENTRIES", variant.hasWideEntries ? 8 : 9) +
         formatDefine("UNIFORM_EDGES", variant.hasUniformEdges) +
         formatDefine("WEIGHT_PLANES", getWordCount(variant.types[kWeightBinding])) +
         formatDefine("VALUE_PLANES", getWordCount(variant.types[kValueBinding])) +
         formatDefine("TERMS", formatTerms(variant)) + formatColumnDefines(variant) +
         formatDefine("CACHED", variant.kernel == Kernel::CachedSum) +
         (variant.kernel == Kernel::CountPartitionWindow ? "#define WINDOWS\n" : "") +
         (variant.extremes != MinMaxMode::None ? "#define EXTREMES\n" : "") +
         (variant.extremes == MinMaxMode::LowWords ? "#define LOW_WORDS\n" : "") +
         (variant.findsLowestBit ? "#define LOWEST_BIT\n" : "");
}

}  // namespace

const char* getKernelName(Kernel kernel) {
  return describeKernel(kernel).name;
}

ProgramSource makeProgramSource(const KernelVariant& variant, const DeviceLimits& limits) {
  std::vector<ShaderSource> sources{{formatDefines(variant, limits), "defines"},
                                    getEmbeddedShader("common/constants.glsl")};
  std::istringstream files(
      describeKernel(variant.kernel, variant.countSeparableGrids() != 0).files);
  for (std::string file; files >> file;) {
    sources.push_back(getEmbeddedShader(file));
  }
  return {sources.back(),
          {sources.begin(), sources.end() - 1},
          {getWorkgroupConfig(variant, limits).threads, 1, 1}};
}

std::string makeSignature(const KernelVariant& variant) {
  const auto& [kernel, types, terms, extremes, findsLowestBit, isUniform, isWide, rules] = variant;
  std::string signature{static_cast<char>(kernel), static_cast<char>(extremes),
                        static_cast<char>(findsLowestBit), static_cast<char>(isUniform),
                        static_cast<char>(isWide)};
  for (unsigned slot = 0; slot < kColumnBindingCount; ++slot) {
    signature += types[slot] ? static_cast<char>(*types[slot]) : '-';
    signature += rules[slot] ? static_cast<char>(*rules[slot]) : '-';
  }
  return signature + formatTerms(variant);
}

}  // namespace gpuhist::gl
