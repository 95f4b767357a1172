#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gl/DeviceLimits.h"
#include "gl/config/ShaderConstants.h"
#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// The properties of a bin pass that determine its plan.
struct Workload {
  std::uint32_t binCount = 1;
  std::uint32_t wordsPerBin = 1;
  bool isCountOnly = true;
  std::uint32_t lookupTableWords = 0;
  /// An upper bound on the loop iterations needed to add one tuple to its bin.
  std::uint32_t loopsPerTuple = 1;
  /// Whether a tuple updates more than one sum, or the extremes.
  bool hasMultipleStatistics = false;
};

/// A binning kernel and its layout of a workgroup's shared memory.
struct KernelPlan {
  /// `Count`, `Sum`, `CachedSum`, `Sort`, `Packed` or `Partition`.
  Kernel kernel = Kernel::Count;
  std::uint32_t sharedLookupTableWords = 0;  ///< 0 if the lookup tables stay in global memory.
  std::uint32_t windowBins = 0;              ///< All except Partition: bins accumulated at a time.
  std::uint32_t replicaBits = 0;             ///< Count, Sum: each bin has 2^copyBits replicas.
  std::uint32_t slotCount = 0;               ///< CachedSum, Packed, Partition: bin cache capacity.
  std::uint32_t cacheOffset = 0;             ///< Packed, Partition: word offset of the bin cache.
  std::uint32_t maxProbeCount = 1;        ///< The maximum number of cache slots probed for a bin.
  std::uint32_t fieldWords = 0;           ///< Packed: the number of counter words.
  std::uint32_t fieldBits = 0;            ///< Packed: the width of each counter.
  std::uint32_t entryBits = 0;            ///< Partition: each partition has 2^entryBits bins.
  std::uint32_t windowsPerPartition = 0;  ///< Partition: the windows that cover one partition.

  /// Returns `variant` with this plan's kernel.
  KernelVariant getFirstVariant(KernelVariant variant) const;
  /// Returns the second kernel of a `Kernel::Partition` or `Kernel::Sort` plan.
  std::optional<KernelVariant> getSecondVariant(const KernelVariant& variant) const;
  std::string describe() const;
};

KernelPlan planBinning(const Workload& workload, const DeviceLimits& limits);

/// The number of bins that a known-answer test of the kernels of `plan` needs.
std::uint32_t getTestBinCount(const KernelPlan& plan);
/// A plan with the kernels of `original`, for a workload of at most `getTestBinCount` bins. Its
/// windows, caches and counters are so small that a few tiles of tuples overflow them.
KernelPlan planTest(const KernelPlan& original, const Workload& workload,
                    const DeviceLimits& limits);

std::uint32_t getPartitionCount(const DeviceLimits& limits);

/// The maximum tile count per sort for which no invocation exceeds `maxLoopIterations`.
std::uint64_t getMaxSortedTileCount(std::uint32_t loopsPerTuple, const DeviceLimits& limits);

}  // namespace gpuhist::gl
