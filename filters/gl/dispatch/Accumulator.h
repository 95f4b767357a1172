#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/device/ZeroedBufferArena.h"
#include "gl/dispatch/AxisTables.h"
#include "gl/dispatch/ColumnStreamer.h"
#include "gl/dispatch/DispatchSchedule.h"
#include "gl/kernel/BinLayout.h"
#include "gl/kernel/KernelPlan.h"
#include "gl/memory/MappedBuffer.h"

namespace gpuhist::gl {

/// Accumulates any number of chunks into bins in device memory. Use it inside a `Device::Scope`.
class Accumulator {
public:
  /// Whether the bins and the axis tables each fit in a storage block.
  static bool fits(const BinMapping& binning, const KernelVariant& variant,
                   const DeviceLimits& limits);

  /// Selects the kernel of `variant` with `planBinning`, or with `planTest` if `testedPlan` is not
  /// null. For `MinMaxMode::LowWords`, `knownExtremes` holds the high words of each bin's minimum
  /// and maximum key.
  Accumulator(Device& device, const BinMapping& binning, KernelVariant variant,
              const std::vector<std::uint32_t>& knownExtremes = {},
              const KernelPlan* testedPlan = nullptr);

  const KernelPlan& plan() const { return plan_; }
  const KernelVariant& getVariant() const { return variant_; }
  /// The maximum tuple count that `add` accepts; a power of two.
  std::uint64_t getMaxChunkSize(std::uint64_t memoryLimit) const;

  void clear();
  void add(Chunk chunk);
  /// Adds all chunks of `streamer`, and returns the totals since `clear`. Throws `DeviceFault` if a
  /// dispatch did not complete.
  BinAccumulators& addAndRead(ColumnStreamer& streamer);

  /// The 32-bit counts that are not yet merged into the 64-bit bins.
  struct PendingCounts {
    const std::uint32_t* counts;
    const BinAccumulators* merged;  ///< The bins merged so far, or null if there are none.
    TupleCounts tupleCounts;        ///< The totals for `counts` and `merged`.
  };
  /// For counts only. The pointers are valid until the next call.
  PendingCounts readPendingCounts();

private:
  struct BatchCounters;

  Workload makeWorkload() const;
  /// Returns the program of `variant`, with this accumulator's uniforms set.
  Program& getProgram(const KernelVariant& variant) const;
  void openBatch();
  void partitionAndCount(Chunk& chunk);
  void sortAndSum(Chunk& chunk);
  /// Merges the batch into `bins_`, and closes it.
  void mergeBatch();
  TupleCounts computeTupleCounts(const BatchCounters& batch) const;

  Device& device_;
  std::shared_ptr<void> uniformOwner_ = std::make_shared<char>();
  KernelVariant variant_;
  std::uint32_t binCount_;
  BinLayout layout_;
  AxisTables tables_;
  KernelPlan plan_;
  DispatchSchedule schedule_;
  /// Empty between batches.
  ZeroedBufferArena::Range output_;
  std::optional<MappedBuffer> readback_;

  /// The bins read back so far. Empty before the first read, and stale after `clear`.
  std::optional<BinAccumulators> bins_;
  bool binsAreStale_ = true;
  std::uint32_t batchTuples_ = 0;
  CompletionCheck completion_;
};

}  // namespace gpuhist::gl
