#include "gl/pass/GlPasses.h"

#include <algorithm>
#include <bit>
#include <format>
#include <numeric>
#include <utility>

#include "core/base/IntegerMath.h"
#include "gl/context/Errors.h"
#include "gl/device/DeviceResources.h"
#include "gl/dispatch/Accumulator.h"
#include "gl/pass/BinRangeSplit.h"
#include "gl/pass/KnownAnswerTest.h"

namespace gpuhist::gl {
namespace {

/// The maxima that shaders/query/summarize.comp describes.
using WorkgroupSummary = std::array<std::uint64_t, kStatisticCount>;
constexpr std::uint32_t kLoopsPerTuple = 4;

ColumnSummary decodeSummary(const WorkgroupSummary& maxima, ValueType type) {
  const unsigned shift = getValueSize(type) == 8 ? 0 : 32;
  ColumnSummary summary;
  if (~maxima[0] >> shift <= maxima[1] >> shift) {
    summary.minimum = ~maxima[0] >> shift;
    summary.maximum = maxima[1] >> shift;
    summary.minPositive = ~maxima[2] >> shift;
  }
  if (maxima[3] != 0) {
    summary.lowestBit = kBitBias - static_cast<int>(maxima[3] >> 32U);
  }
  return summary;
}

BinAccumulators accumulate(Device& device, ColumnStreamer& streamer, const BinPass& pass,
                           const KernelVariant& variant,
                           const std::vector<std::uint32_t>& knownExtremes = {}) {
  Accumulator accumulator(device, pass.binning, variant, knownExtremes);
  verifyKernel(device, accumulator.getVariant(), accumulator.plan());
  return std::move(accumulator.addAndRead(streamer));
}

/// Atomics are 32 bits wide, so the low words of 64-bit extremes need a second pass.
void completeExtremes(Device& device, ColumnStreamer& streamer, const BinPass& pass,
                      BinAccumulators& bins) {
  std::vector<std::uint32_t> highWords;
  highWords.reserve(2 * bins.minimum.size());
  for (std::size_t bin = 0; bin < bins.minimum.size(); ++bin) {
    highWords.push_back(static_cast<std::uint32_t>(bins.minimum[bin]));
    highWords.push_back(static_cast<std::uint32_t>(bins.maximum[bin]));
  }
  KernelVariant variant = streamer.makeVariant(Kernel::Sum);
  variant.extremes = MinMaxMode::LowWords;
  const BinAccumulators lowWords = accumulate(device, streamer, pass, variant, highWords);
  for (std::size_t bin = 0; bin < bins.minimum.size(); ++bin) {
    bins.minimum[bin] = bins.minimum[bin] << 32U | lowWords.minimum[bin];
    bins.maximum[bin] = bins.maximum[bin] << 32U | lowWords.maximum[bin];
  }
}

/// Appends to `found` the index of each set bit of `bitmask`, offset by `first`.
void appendSelectedIndices(Device& device, const BufferRange& bitmask, std::uint64_t first,
                           const BufferRange& counters, CompletionCheck& completion,
                           TupleIndices& found) {
  DeviceResources& resources = device.resources();
  Program& compact = resources.kernels.get({Kernel::Compact});
  const auto wordCount = static_cast<std::int64_t>(bitmask.size / 4);
  std::vector<std::uint32_t> workgroupOffsets(divideRoundingUp(wordCount, compact.localSize()[0]) +
                                              1);
  const std::uint64_t offsetBytes = 4 * (workgroupOffsets.size() - 1);
  const BufferPool::PooledBuffer offsetBuffer = resources.pool.acquire(offsetBytes);

  barrier(device, Barrier::Storage);
  compact.set("uWritesIndices", 0U);
  completion.expectDispatch(compact, 0);
  compact.dispatch({bitmask, offsetBuffer.range(), offsetBuffer.range(), counters}, wordCount);
  offsetBuffer->read(workgroupOffsets.data(), offsetBytes);
  std::exclusive_scan(workgroupOffsets.begin(), workgroupOffsets.end(), workgroupOffsets.begin(),
                      0U);
  const std::uint32_t total = workgroupOffsets.back();
  if (total > 8 * bitmask.size) {
    throw DeviceFault(
        std::format("Completion check failed: the find kernel selected {} of at most {} tuples.",
                    total, 8 * bitmask.size));
  }
  if (total == 0) {
    return;
  }

  offsetBuffer->write(workgroupOffsets.data(), offsetBytes);
  const BufferPool::PooledBuffer indices = resources.pool.acquire(std::uint64_t{4} * total);
  compact.set("uWritesIndices", 1U);
  completion.expectDispatch(compact, 0);
  compact.dispatch({bitmask, offsetBuffer.range(), indices.range(), counters}, wordCount);
  flush(device);
  found.resize(found.size() + total);
  std::int64_t* out = found.data() + found.size() - total;
  resources.staging.download(
      indices.range(), 4, [&](std::uint64_t firstItem, std::size_t count, const void* bytes) {
        const auto* chunkIndices = static_cast<const std::uint32_t*>(bytes);
        std::transform(
            chunkIndices, chunkIndices + count, out + firstItem,
            [first](std::uint32_t index) { return static_cast<std::int64_t>(first + index); });
      });
}

TupleIndices findInHalves(Device& device, ColumnStreamer& streamer, const BinMapping& binning,
                          const std::vector<std::uint32_t>& chosenBins) {
  const BinRangeSplit halves(binning);
  TupleIndices found;
  for (const int half : {0, 1}) {
    std::vector<std::uint32_t> selectedInHalf;
    for (const std::uint32_t bin : chosenBins) {
      if (const std::optional<std::uint32_t> binInHalf = halves.mapBinToHalf(half, bin)) {
        selectedInHalf.push_back(*binInHalf);
      }
    }
    const TupleIndices halfIndices =
        runFindPass(device, streamer, halves.getHalfBinning(half), selectedInHalf);
    const auto middle = found.insert(found.end(), halfIndices.begin(), halfIndices.end());
    std::inplace_merge(found.begin(), middle, found.end());
  }
  return found;
}

}  // namespace

ColumnSummary runSummaryPass(Device& device, ColumnStreamer& streamer, const SummaryPass& pass) {
  KernelVariant variant = streamer.makeVariant(Kernel::Summarize);
  variant.findsLowestBit = pass.findLowestBit;
  verifyKernel(device, variant);
  const DispatchSchedule schedule(device, variant, kLoopsPerTuple);
  const auto maxChunkSize =
      static_cast<std::uint32_t>(std::min(schedule.getMaxChunkSize(), pass.tuples.size()));
  // The completion counters are the first element, followed by the summary of each workgroup.
  std::vector<std::uint64_t> words(1 + std::max(schedule.countWorkgroups(maxChunkSize), 1U) *
                                           WorkgroupSummary().size());
  ZeroedBufferArena& arena = device.resources().outputArena;
  const ZeroedBufferArena::Range output = arena.allocate(words.size() * sizeof(words.front()));
  Program& program = device.resources().kernels.get(variant);
  CompletionCheck completion;
  streamer.forEachChunk(schedule.getMaxChunkSize(), [&](Chunk& chunk) {
    chunk.bindings[kOutputBinding] = output;
    schedule.dispatch(program, chunk, completion);
  });
  arena.read(output, words.data());
  completion.verify(device, variant.kernel, std::bit_cast<CompletionCounters>(words.front()));

  WorkgroupSummary maxima{};
  for (std::size_t index = 1; index < words.size(); ++index) {
    std::uint64_t& maximum = maxima[(index - 1) % maxima.size()];
    maximum = std::max(maximum, words[index]);
  }
  return decodeSummary(maxima, pass.valueColumn->type());
}

BinAccumulators runBinPass(Device& device, ColumnStreamer& streamer, const BinPass& pass) {
  KernelVariant variant = streamer.makeVariant(Kernel::Sum);
  variant.terms = pass.terms;
  variant.extremes = pass.findMinMax ? MinMaxMode::HighWords : MinMaxMode::None;
  if (!Accumulator::fits(pass.binning, variant, device.limits())) {
    const BinRangeSplit halves(pass.binning);
    const auto binHalf = [&](int half) {
      return runBinPass(
          device, streamer,
          {halves.getHalfBinning(half), pass.valueColumn, pass.terms, pass.findMinMax});
    };
    return halves.join({binHalf(0), binHalf(1)});
  }
  BinAccumulators bins = accumulate(device, streamer, pass, variant);
  if (pass.isCountOnly()) {
    if (const std::int64_t total = sumAllBins(bins.sums.front()).digits.front();
        total != bins.tupleCounts.binned) {
      throw DeviceFault(
          std::format("Completion check failed: the bins hold {} tuples, expected {}.", total,
                      bins.tupleCounts.binned));
    }
  }
  if (pass.findMinMax && getValueSize(pass.valueColumn->type()) == 8) {
    completeExtremes(device, streamer, pass, bins);
  }
  return bins;
}

TupleIndices runFindPass(Device& device, ColumnStreamer& streamer, const BinMapping& binning,
                         const std::vector<std::uint32_t>& chosenBins) {
  const DeviceLimits& limits = device.limits();
  const std::uint64_t maskWordCount = divideRoundingUp(binning.binCount(), 32);
  if (chosenBins.empty()) {
    return {};
  }
  KernelVariant variant = streamer.makeVariant(Kernel::SelectBitmask);
  if (!AxisTables::fitInStorageBlock(binning.edgeKeys, variant.types, maskWordCount, limits)) {
    return findInHalves(device, streamer, binning, chosenBins);
  }
  std::vector<std::uint32_t> selectedBinMask(maskWordCount);
  for (const std::uint32_t bin : chosenBins) {
    selectedBinMask[bin / 32] |= 1U << (bin % 32);
  }
  const AxisTables tables(device, binning.edgeKeys, variant.types, binning.clampOutliers,
                          selectedBinMask);
  variant.hasUniformEdges = tables.lookupTableWords() == 0;
  verifyKernel(device, variant);
  const DispatchSchedule schedule(device, variant, tables.loopsPerTuple());
  const std::uint32_t sharedLookupTableWords =
      tables.lookupTableWords() <= limits.sharedBytes / 8 ? tables.lookupTableWords() : 0;

  ZeroedBufferArena& arena = device.resources().outputArena;
  const ZeroedBufferArena::Range counters = arena.allocate(sizeof(CompletionCounters));
  CompletionCheck completion;
  TupleIndices found;
  // In the worst case, every tuple of a chunk is selected and needs a four-byte index.
  const std::uint64_t maxChunkSize =
      std::min(schedule.getMaxChunkSize(), floorPowerOfTwo(limits.storageBlockBytes / 4));
  streamer.forEachChunk(maxChunkSize, [&](Chunk& chunk) {
    const ZeroedBufferArena::Range bitmask = arena.allocate(4 * divideRoundingUp(chunk.count, 32));
    Program& selectProgram = device.resources().kernels.get(variant);
    tables.setUniforms(selectProgram, sharedLookupTableWords);
    chunk.bindings[kTablesBinding] = tables.range();
    selectProgram.set("uSelectedBinsOffset", tables.extraOffset());
    chunk.bindings[kOutputBinding] = bitmask;
    chunk.bindings[kCountersBinding] = counters;
    schedule.dispatch(selectProgram, chunk, completion);
    appendSelectedIndices(device, bitmask, chunk.first, counters, completion, found);
    arena.verifyClear(bitmask);
  });
  CompletionCounters reported;
  arena.read(counters, &reported);
  completion.verify(device, variant.kernel, reported);
  return found;
}

}  // namespace gpuhist::gl
