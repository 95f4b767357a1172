#include "gl/kernel/KernelPlan.h"

#include <algorithm>
#include <format>
#include <optional>

#include "core/base/IntegerMath.h"
#include "gl/config/Tuning.h"

namespace gpuhist::gl {
namespace {

/// A queue and two cursors.
constexpr std::uint32_t kWordsPerPartition = kQueueEntries + 2;
/// The dummy counters, the padding between queue entries, and two trailing words.
constexpr std::uint32_t kQueueExtraWords = kSinkCount + kQueuePaddingWords * kQueueEntries + 2;
constexpr std::uint32_t kNarrowEntryBits = 14;
constexpr std::uint32_t kWideEntryBits = 16;
/// Keeps shaders/sum/segment_reader.glsl within 32-bit arithmetic.
constexpr std::uint64_t kMaxSortedTileCount = 1U << 15;

std::uint32_t floorLog2(std::uint32_t value) {
  return bitWidth(value / 2);
}

std::optional<KernelPlan> planSort(const Workload& workload, std::uint32_t words,
                                   const DeviceLimits& limits) {
  // Each segment needs a thread, and should not be much shorter than two quads.
  const std::uint32_t maxSegmentCount = limits.workgroupSize / 2;
  KernelPlan plan{Kernel::Sort};
  plan.windowBins = (limits.sharedBytes / 4 - maxSegmentCount - 1) / workload.wordsPerBin;
  if (plan.windowBins == 0 || getMaxSortedTileCount(workload.loopsPerTuple, limits) == 0) {
    return std::nullopt;
  }
  const std::uint32_t windows = divideRoundingUp(workload.binCount, plan.windowBins);
  plan.windowBins = divideRoundingUp(workload.binCount, windows);
  const std::uint32_t segmentCount = kCounterWords + windows;
  const bool fits =
      segmentCount <= maxSegmentCount && getWorkgroupConfig({Kernel::Sort}, limits).getTileSize() +
                                                 1 + kCounterCopies * segmentCount <=
                                             words;
  return fits ? std::optional(plan) : std::nullopt;
}

std::optional<KernelPlan> planWindows(const Workload& workload, std::uint32_t words,
                                      const DeviceLimits& limits) {
  KernelPlan plan{Kernel::Sum};
  plan.windowBins = words / workload.wordsPerBin;
  const auto fitsIn = [&](std::uint64_t windows) {
    return workload.binCount <= windows * plan.windowBins;
  };
  // For a single sum, sorting loses as much on contended bins as it gains on scattered ones.
  if (workload.hasMultipleStatistics && !fitsIn(kMaxUnsortedWindowCount)) {
    if (const std::optional<KernelPlan> sortPlan = planSort(workload, words, limits)) {
      return sortPlan;
    }
  }
  // Rereading the input costs less than an additional global atomic per tuple.
  return fitsIn(std::min(workload.wordsPerBin, kMaxWindowCount)) ? std::optional(plan)
                                                                 : std::nullopt;
}

/// Assigns the remaining shared words to a cache of contended bins.
KernelPlan addBinCache(KernelPlan plan, std::uint32_t usedWords, std::uint32_t words) {
  plan.cacheOffset = kCounterWords + usedWords;
  plan.slotCount = (words - usedWords) / 2;
  plan.maxProbeCount = kSmallCacheProbeCount;
  return plan;
}

std::optional<KernelPlan> planPacked(std::uint32_t binCount, std::uint32_t words) {
  const std::uint32_t fields = divideRoundingUp(binCount, words - kSinkCount - kMinCacheWords);
  if (fields > kMaxFieldsPerWord) {
    return std::nullopt;
  }
  KernelPlan plan{Kernel::Packed};
  plan.windowBins = binCount;
  plan.fieldBits = 32 / fields;
  plan.fieldWords = divideRoundingUp(binCount, fields);
  return addBinCache(plan, kSinkCount + plan.fieldWords, words);
}

std::optional<KernelPlan> planPartition(std::uint32_t binCount, std::uint32_t words,
                                        const DeviceLimits& limits) {
  const std::uint32_t queueWords =
      kWordsPerPartition * getPartitionCount(limits) + kQueueExtraWords;
  const int partitionBits = static_cast<int>(floorLog2(getPartitionCount(limits)));
  KernelPlan plan{Kernel::Partition};
  plan.entryBits = std::max(bitWidth(binCount - 1) - partitionBits, partitionBits);
  plan.windowsPerPartition = divideRoundingUp(1U << plan.entryBits, limits.sharedBytes / 4 - 1);
  if (plan.entryBits > kWideEntryBits || plan.windowsPerPartition > kMaxWindowsPerPartition ||
      queueWords + kMinCacheWords > words) {
    return std::nullopt;
  }
  return addBinCache(plan, queueWords, words);
}

/// Returns a plan in which no bin falls back to global atomics, if one fits in `words`.
std::optional<KernelPlan> planSharedMemory(const Workload& workload, std::uint32_t words,
                                           const DeviceLimits& limits) {
  // The count kernel replicates its rejection counters along with its bins.
  const std::uint32_t counterBinCount = workload.isCountOnly ? kCounterWords : 0;
  const std::uint64_t replicaWords =
      std::uint64_t{workload.binCount + counterBinCount} * workload.wordsPerBin;
  if (replicaWords <= words + counterBinCount) {
    const std::uint32_t budget =
        workload.isCountOnly ? std::min(words, kMaxReplicatedCountWords) : words;
    KernelPlan plan{workload.isCountOnly ? Kernel::Count : Kernel::Sum};
    plan.windowBins = workload.binCount;
    plan.replicaBits = floorLog2(std::min<std::uint32_t>(budget / replicaWords, kMaxReplicaCount));
    return plan;
  }
  if (!workload.isCountOnly) {
    return planWindows(workload, words, limits);
  }
  const std::optional<KernelPlan> packed = planPacked(workload.binCount, words);
  return packed ? packed : planPartition(workload.binCount, words, limits);
}

}  // namespace

KernelVariant KernelPlan::getFirstVariant(KernelVariant variant) const {
  variant.kernel = kernel;
  variant.hasWideEntries = entryBits > kNarrowEntryBits;
  return variant;
}

std::optional<KernelVariant> KernelPlan::getSecondVariant(const KernelVariant& variant) const {
  if (kernel == Kernel::Partition) {
    KernelVariant countVariant = getFirstVariant({});
    countVariant.kernel =
        windowsPerPartition > 1 ? Kernel::CountPartitionWindow : Kernel::CountPartitions;
    return countVariant;
  }
  if (kernel == Kernel::Sort) {
    KernelVariant sumVariant{Kernel::SumSorted, {}, variant.terms, variant.extremes};
    for (const BindingIndex slot : {kWeightBinding, kValueBinding}) {
      sumVariant.types[slot] = variant.types[slot];
    }
    return sumVariant;
  }
  return std::nullopt;
}

std::string KernelPlan::describe() const {
  const std::string suffix = sharedLookupTableWords != 0 ? ", shared lookup tables" : "";
  switch (kernel) {
    case Kernel::Count:
    case Kernel::Sum:
      return std::format("shared, {} copies of {} bins{}", 1U << replicaBits, windowBins, suffix);
    case Kernel::Sort:
      return std::format("sorted, windows of {} bins{}", windowBins, suffix);
    case Kernel::Packed:
      return std::format("packed, {} bits{}", fieldBits, suffix);
    case Kernel::Partition:
      return std::format("partitioned, {} bins per partition{}", 1U << entryBits, suffix);
    default:
      return std::format("cached, {} slots{}", slotCount, suffix);
  }
}

KernelPlan planBinning(const Workload& workload, const DeviceLimits& limits) {
  const std::uint32_t words = limits.sharedBytes / 4 - kCounterWords;
  const std::uint32_t lookupTableWords =
      workload.lookupTableWords <= words / 2 ? workload.lookupTableWords : 0;
  for (const std::uint32_t sharedLookupTableWords : {lookupTableWords, 0U}) {
    if (std::optional<KernelPlan> plan =
            planSharedMemory(workload, words - sharedLookupTableWords, limits)) {
      plan->sharedLookupTableWords = sharedLookupTableWords;
      return *plan;
    }
  }
  KernelPlan plan{Kernel::CachedSum};
  plan.windowBins = workload.binCount;
  plan.slotCount = words / (workload.wordsPerBin + 1);
  return plan;
}

std::uint32_t getTestBinCount(const KernelPlan& plan) {
  constexpr std::uint32_t kPackedBinCount = 216;
  constexpr std::uint32_t kDefaultBinCount = 64;
  if (plan.kernel == Kernel::Partition) {
    return 2U << plan.entryBits;
  }
  return plan.kernel == Kernel::Packed ? kPackedBinCount : kDefaultBinCount;
}

KernelPlan planTest(const KernelPlan& original, const Workload& workload,
                    const DeviceLimits& limits) {
  KernelPlan plan{.kernel = original.kernel, .windowBins = workload.binCount};
  switch (original.kernel) {
    case Kernel::Partition:
      plan = original;
      plan.sharedLookupTableWords = 0;
      return plan;
    case Kernel::Packed:
      plan =
          planPacked(workload.binCount, kSinkCount + kMinCacheWords +
                                            divideRoundingUp(workload.binCount, kMaxFieldsPerWord))
              .value();
      break;
    case Kernel::CachedSum:
      plan.slotCount = workload.binCount / 4;
      break;
    case Kernel::Sort:
      plan.windowBins = divideRoundingUp(workload.binCount, 3);
      break;
    case Kernel::Sum:
      plan.windowBins = divideRoundingUp(workload.binCount, 3);
      [[fallthrough]];
    default:
      plan.replicaBits = 1;
  }
  // All of these plans leave a third of the shared memory free.
  plan.sharedLookupTableWords =
      workload.lookupTableWords <= limits.sharedBytes / 4 / 3 ? workload.lookupTableWords : 0;
  return plan;
}

std::uint64_t getMaxSortedTileCount(std::uint32_t loopsPerTuple, const DeviceLimits& limits) {
  // A thread subgroup processes its share of the tiles for the first window, the last window and
  // those between; in the worst case, each segment fills its tile. A fourth share covers segment
  // boundaries and empty segments.
  const std::uint64_t subgroupCount = limits.workgroupSize / kStepQuads;
  const std::uint64_t stepsPerTile = 4 * subgroupCount;
  const std::uint64_t steps = limits.maxLoopIterations / 2 / (4 * loopsPerTuple);
  return std::min(subgroupCount * (steps / stepsPerTile), kMaxSortedTileCount);
}

std::uint32_t getPartitionCount(const DeviceLimits& limits) {
  const std::uint32_t words =
      limits.sharedBytes / 4 - kCounterWords - kQueueExtraWords - kMinCacheWords;
  return floorPowerOfTwo(
      std::min(limits.workgroupSize / kPacketsPerLine, words / kWordsPerPartition));
}

}  // namespace gpuhist::gl
