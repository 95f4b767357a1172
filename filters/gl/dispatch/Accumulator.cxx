#include "gl/dispatch/Accumulator.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "core/base/IntegerMath.h"
#include "gl/config/Tuning.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {
namespace {

/// Scratch buffers are written in cache lines.
constexpr std::uint64_t kLineBytes = 128;
/// The minimum number of tuples per round and partition.
constexpr std::uint64_t kTuplesPerLine = 64;
/// Bucket entries have two bytes. This bound includes the bucket headers and padding.
constexpr std::uint64_t kMaxBucketBytesPerTuple = 8;

/// The words per sorted tuple; see shaders/sum/segment_layout.glsl.
std::uint64_t countPlanes(const BoundTypes& types) {
  return 1 + getWordCount(types[kWeightBinding]) + getWordCount(types[kValueBinding]);
}

/// Includes padding, so that the counters can be downloaded in units of one bin.
std::uint64_t computeOutputBytes(std::uint64_t binCount, std::uint32_t wordsPerBin) {
  return 4 * ((binCount + 1) * wordsPerBin + kCounterWords);
}

}  // namespace

struct Accumulator::BatchCounters {
  std::uint32_t overflow;
  std::uint32_t underflow;
  std::uint32_t nan;
  std::uint32_t skipped;
  std::uint32_t duplicates;
  CompletionCounters completion;
};

bool Accumulator::fits(const BinMapping& binning, const KernelVariant& variant,
                       const DeviceLimits& limits) {
  const std::uint64_t binCount = binning.binCount();
  const std::uint64_t extraWords = variant.extremes != MinMaxMode::None ? 2 * binCount : 0;
  return computeOutputBytes(binCount, BinLayout(variant).wordsPerBin()) <=
             limits.storageBlockBytes &&
         AxisTables::fitInStorageBlock(binning.edgeKeys, variant.types, extraWords, limits);
}

Accumulator::Accumulator(Device& device, const BinMapping& binning, KernelVariant variant,
                         const std::vector<std::uint32_t>& knownExtremes,
                         const KernelPlan* testedPlan)
    : device_(device),
      variant_(std::move(variant)),
      binCount_(binning.binCount()),
      layout_(variant_),
      tables_(device, binning.edgeKeys, variant_.types, binning.clampOutliers, knownExtremes),
      plan_(testedPlan != nullptr ? planTest(*testedPlan, makeWorkload(), device.limits())
                                  : planBinning(makeWorkload(), device.limits())),
      schedule_(device, plan_.getFirstVariant(variant_),
                tables_.loopsPerTuple() + layout_.loopsPerTuple()) {
  variant_ = plan_.getFirstVariant(variant_);
  // One or two bins can be uniform on any scale. Reuse the non-uniform variant if it is cached, so
  // that changing the bin count does not trigger a compilation.
  variant_.hasUniformEdges = tables_.lookupTableWords() == 0 &&
                             (binCount_ > 2 || !device.resources().kernels.contains(variant_));
}

Workload Accumulator::makeWorkload() const {
  return {binCount_,
          layout_.wordsPerBin(),
          layout_.isCountOnly() && !variant_.types[kValueBinding],
          tables_.lookupTableWords(),
          layout_.loopsPerTuple(),
          variant_.terms.size() + (variant_.extremes != MinMaxMode::None ? 2 : 0) > 1};
}

std::uint64_t Accumulator::getMaxChunkSize(std::uint64_t memoryLimit) const {
  const DeviceLimits& limits = device_.limits();
  std::uint64_t tuples =
      std::min<std::uint64_t>(schedule_.getMaxChunkSize(), limits.maxTuplesBetweenReads);
  if (plan_.kernel == Kernel::Partition) {
    tuples = std::min({tuples, (limits.storageBlockBytes + 1) / kMaxBucketBytesPerTuple,
                       memoryLimit / kMemoryPerTuple});
  } else if (!layout_.isCountOnly()) {
    tuples /= kSumCostFactor;
  }
  if (plan_.kernel == Kernel::Sort) {
    const std::uint64_t scratchBytes =
        std::min({limits.storageBlockBytes, memoryLimit / kMemoryPerScratch, kMaxScratchBytes});
    // The per-segment counters and spans are smaller than one additional plane.
    tuples = std::min(
        {tuples, scratchBytes / (4 * (countPlanes(variant_.types) + 1)),
         getMaxSortedTileCount(layout_.loopsPerTuple(), limits) * schedule_.getTileSize()});
  }
  return floorPowerOfTwo(tuples);
}

void Accumulator::clear() {
  binsAreStale_ = true;
  output_ = {};
}

void Accumulator::openBatch() {
  if (!output_.block) {
    output_ = device_.resources().outputArena.allocate(
        computeOutputBytes(binCount_, layout_.wordsPerBin()));
    batchTuples_ = 0;
    completion_ = {};
  }
}

Program& Accumulator::getProgram(const KernelVariant& variant) const {
  Program& program = device_.resources().kernels.get(variant);
  if (!program.exchangeUniformOwner(uniformOwner_)) {
    return program;
  }
  tables_.setUniforms(program, plan_.sharedLookupTableWords);
  program.set("uBinCount", binCount_);
  program.set("uCountersOffset", binCount_ * layout_.wordsPerBin());
  program.set("uSlotCount", plan_.slotCount);
  program.set("uCacheOffset", plan_.cacheOffset);
  program.set("uMaxProbeCount", plan_.maxProbeCount);
  if (plan_.kernel == Kernel::Packed) {
    program.set("uReservedOffset", plan_.fieldWords);
    program.set("uFieldWords", plan_.fieldWords);
    program.set("uFieldWordsInverse", static_cast<std::uint32_t>(divideRoundingUp(
                                          std::uint64_t{1} << 32, plan_.fieldWords)));
    program.set("uFieldBits", plan_.fieldBits);
  }
  program.set("uWordsPerBin", layout_.wordsPerBin());
  program.set("uSharedBinCount",
              plan_.kernel == Kernel::CachedSum ? plan_.slotCount : plan_.windowBins);
  program.set("uCopyBits", plan_.replicaBits);
  program.set("uHighWordMinMaxOffset", tables_.extraOffset());
  program.set("uSumCount", static_cast<std::uint32_t>(variant_.terms.size()));
  for (std::size_t sum = 0; sum < layout_.sumOffsets().size(); ++sum) {
    program.set("uSumStarts[" + std::to_string(sum) + "]", layout_.sumOffsets()[sum]);
  }
  for (std::size_t sum = 0; sum < variant_.terms.size(); ++sum) {
    program.set("uSumLowBits[" + std::to_string(sum) + "]", variant_.terms[sum].bits.low);
  }
  return program;
}

void Accumulator::add(Chunk chunk) {
  if (output_.block && chunk.count > device_.limits().maxTuplesBetweenReads - batchTuples_) {
    mergeBatch();
  }
  openBatch();
  chunk.bindings[kTablesBinding] = tables_.range();
  chunk.bindings[kOutputBinding] = output_;
  if (plan_.kernel == Kernel::Partition) {
    partitionAndCount(chunk);
  } else if (plan_.kernel == Kernel::Sort) {
    sortAndSum(chunk);
  } else {
    Program& program = getProgram(variant_);
    for (std::uint32_t start = 0; start < binCount_; start += plan_.windowBins) {
      program.set("uWindowStart", start);
      program.set("uWindowBins", std::min(plan_.windowBins, binCount_ - start));
      schedule_.dispatch(program, chunk, completion_);
    }
  }
  batchTuples_ += chunk.count;
}

void Accumulator::partitionAndCount(Chunk& chunk) {
  Program& partition = getProgram(variant_);
  Program& count = getProgram(plan_.getSecondVariant(variant_).value());
  const std::uint32_t partitionCount = getPartitionCount(device_.limits());
  const std::uint32_t producerCount = schedule_.countWorkgroups(chunk.count);
  const std::uint64_t tuplesPerProducer =
      std::uint64_t{schedule_.countIterations(chunk.count)} * schedule_.getTileSize();
  // One line per round, one for the final flush of the queue, and one for the header.
  const std::uint64_t linesPerBucket =
      divideRoundingUp(tuplesPerProducer, partitionCount * kTuplesPerLine) + 2;
  const BufferPool::PooledBuffer buckets = device_.resources().pool.acquire(
      linesPerBucket * producerCount * partitionCount * kLineBytes);
  chunk.bindings[kBucketsBinding] = buckets.range();
  for (Program* program : {&partition, &count}) {
    program->set("uProducerCount", producerCount);
    program->set("uEntryBits", plan_.entryBits);
  }

  schedule_.dispatch(partition, chunk, completion_);
  barrier(device_, Barrier::Storage);
  count.dispatch(chunk.bindings, std::int64_t{partitionCount} * count.localSize()[0],
                 std::max(producerCount / partitionCount, 1U), plan_.windowsPerPartition);
}

void Accumulator::sortAndSum(Chunk& chunk) {
  Program& sort = getProgram(variant_);
  Program& sum = getProgram(plan_.getSecondVariant(variant_).value());
  const std::uint32_t windows = divideRoundingUp(binCount_, plan_.windowBins);
  const std::uint32_t segmentCount = kCounterWords + windows;
  const std::uint32_t sortWorkgroupCount = schedule_.countWorkgroups(chunk.count);
  const std::uint32_t tiles = schedule_.countTiles(chunk.count);
  const std::uint32_t planesOffset =
      roundUp((sortWorkgroupCount + tiles) * segmentCount, kLineBytes / 4);
  const BufferPool::PooledBuffer scratch = device_.resources().pool.acquire(
      4 * (planesOffset + tiles * countPlanes(variant_.types) * schedule_.getTileSize()));
  for (Program* program : {&sort, &sum}) {
    program->set("uWindowBins", plan_.windowBins);
    program->set("uSegmentCount", segmentCount);
    program->set("uSpansOffset", sortWorkgroupCount * segmentCount);
    program->set("uPlanesOffset", planesOffset);
  }
  sum.set("uSortWorkgroupCount", sortWorkgroupCount);
  sum.set("uTileCount", tiles);

  std::vector<BufferRange> bindings = chunk.bindings;
  bindings[0] = bindings[1] = chunk.bindings[kOutputBinding] = scratch.range();
  schedule_.dispatch(sort, chunk, completion_);
  barrier(device_, Barrier::Storage);
  // At least one workgroup per window, so that each workgroup processes only a few windows.
  const std::uint32_t workgroupCount = roundUp(windows, device_.limits().concurrentWorkgroups);
  sum.dispatch(bindings, std::int64_t{workgroupCount} * sum.localSize()[0]);
}

TupleCounts Accumulator::computeTupleCounts(const BatchCounters& batch) const {
  device_.resources().outputArena.verifyClear(output_);
  completion_.verify(device_, plan_.kernel, batch.completion);
  TupleCounts tupleCounts = binsAreStale_ ? TupleCounts{} : bins_->tupleCounts;
  tupleCounts.skipped += batch.skipped;
  tupleCounts.nan += batch.nan;
  tupleCounts.underflow += batch.underflow;
  tupleCounts.overflow += batch.overflow;
  tupleCounts.binned += batchTuples_ - batch.duplicates - batch.skipped - batch.nan -
                        batch.underflow - batch.overflow;
  return tupleCounts;
}

BinAccumulators& Accumulator::addAndRead(ColumnStreamer& streamer) {
  streamer.forEachChunk(getMaxChunkSize(streamer.memoryLimit()), [&](Chunk& chunk) { add(chunk); });
  mergeBatch();
  return *bins_;
}

Accumulator::PendingCounts Accumulator::readPendingCounts() {
  openBatch();
  const std::uint64_t byteCount = std::uint64_t{4} * binCount_ + sizeof(BatchCounters);
  if (!readback_) {
    readback_.emplace(device_, byteCount);
  }
  barrier(device_, Barrier::BufferUpdate);
  readback_->startDownload(output_.front(byteCount));
  const auto* counts = reinterpret_cast<const std::uint32_t*>(readback_->waitAndMap(byteCount));
  BatchCounters batch{};
  std::memcpy(static_cast<void*>(&batch), counts + binCount_, sizeof(batch));
  return {counts, binsAreStale_ ? nullptr : &*bins_, computeTupleCounts(batch)};
}

void Accumulator::mergeBatch() {
  openBatch();
  if (!bins_) {
    flush(device_);  // Overlaps the dispatches with the host allocation.
    bins_ = layout_.makeBins(binCount_);
  }
  const std::size_t binBytes = 4 * layout_.wordsPerBin();
  const std::uint64_t itemCount = binCount_ + divideRoundingUp(sizeof(BatchCounters), binBytes);
  std::vector<std::byte> tail((itemCount - binCount_) * binBytes);
  device_.resources().staging.download(
      output_.front(itemCount * binBytes), binBytes,
      [&](std::uint64_t first, std::size_t count, const void* words) {
        const std::size_t bins = std::clamp<std::uint64_t>(binCount_, first, first + count) - first;
        if (bins != 0) {
          layout_.merge(static_cast<const std::uint32_t*>(words), first, bins, binsAreStale_,
                        *bins_);
        }
        if (bins != count) {
          std::memcpy(&tail[(first + bins - binCount_) * binBytes],
                      static_cast<const std::byte*>(words) + bins * binBytes,
                      (count - bins) * binBytes);
        }
      });
  BatchCounters batch{};
  std::memcpy(static_cast<void*>(&batch), tail.data(), sizeof(batch));
  bins_->tupleCounts = computeTupleCounts(batch);
  binsAreStale_ = false;
  output_ = {};
}

}  // namespace gpuhist::gl
