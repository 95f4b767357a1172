#include "cpu/CpuBackend.h"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>

#include "core/base/IntegerMath.h"
#include "core/base/ParallelFor.h"
#include "cpu/ThreadAccumulator.h"

namespace gpuhist::cpu {
namespace {

std::size_t getThreadCount(std::uint64_t size) {
  return size < kMinParallelSize ? 1 : tbb::this_task_arena::max_concurrency();
}

/// Calls `body(worker, first, end)` on tile-aligned ranges, where `worker` is less than the result
/// of `getThreadCount`. Workers synchronize only when the calling thread reports progress.
void runOnWorkers(std::uint64_t size, const ProgressCallback& progress,
                  const std::function<void(std::size_t, std::uint64_t, std::uint64_t)>& body) {
  using Clock = std::chrono::steady_clock;
  if (size < kMinParallelSize) {
    body(0, 0, size);
    return;
  }
  const std::uint64_t threadCount = getThreadCount(size);
  const std::uint64_t chunkSize =
      kTileSize * std::clamp(size / kTileSize / threadCount / kChunksPerThread, kMinTilesPerChunk,
                             kMaxTilesPerChunk);
  for (std::atomic<std::uint64_t> next{0}; next < size;) {
    const Clock::time_point reportTime = Clock::now() + kProgressInterval;
    const auto processChunks = [&](std::uint64_t worker, std::uint64_t /*endWorker*/) {
      for (std::uint64_t first = 0;
           Clock::now() < reportTime && (first = next.fetch_add(chunkSize)) < size;) {
        body(worker, first, std::min(first + chunkSize, size));
      }
    };
    parallelFor(std::min(threadCount, divideRoundingUp(size, chunkSize)), 1, processChunks);
    if (progress && next < size) {
      progress(static_cast<double>(next) / static_cast<double>(size));
    }
  }
}

/// Merges the tuples [first, end) into `summary`.
///
/// Most tiles cannot change the summary even if none of their tuples is rejected. The other columns
/// are not read for those tiles.
ColumnSummary extendSummary(ColumnSummary summary, const SummaryPass& pass, std::uint64_t first,
                            std::uint64_t end) {
  const Kernels& kernels = getKernels();
  const auto& [axes, weight, state] = pass.tuples;
  // `summarizeValues` itself excludes the non-finite values of the value column.
  const auto canReject = [&](const ColumnPtr& column) {
    return column && isFloat(column->type()) && column != pass.valueColumn;
  };
  const bool hasRejections = state || canReject(weight) || std::ranges::any_of(axes, canReject);
  TileReader valueReader;
  TileReader reader;
  TileBuffer<std::uint32_t> binIndices;
  std::uint64_t nextAttempt = first;
  forEachTile(first, end, [&](Tile tile) {
    const std::size_t count = padToVectorSize(tile.count);
    const void* values = valueReader.read(*pass.valueColumn, tile);
    const auto extend = [&](const std::uint32_t* rejections) {
      ColumnSummary extended = kernels.summarizeValues(pass.valueColumn->type(), values, rejections,
                                                       count, pass.findLowestBit);
      extended.merge(summary);
      return extended;
    };
    if (!hasRejections) {
      summary = extend(nullptr);
      return;
    }
    if (tile.first >= nextAttempt) {
      if (extend(nullptr) == summary) {
        return;
      }
      nextAttempt = tile.first + kSummaryBackoffTileCount * kTileSize;
    }
    // These are the bin indices for a bin count of 1.
    std::fill_n(binIndices.begin(), count, 0);
    const auto rejectNan = [&](const ColumnPtr& column, bool includeInfinity) {
      if (canReject(column)) {
        kernels.rejectNan(column->type(), reader.read(*column, tile), count, includeInfinity, 1,
                          binIndices.data());
      }
    };
    for (const ColumnPtr& axis : axes) {
      rejectNan(axis, false);
    }
    rejectNan(weight, true);
    if (state) {
      kernels.rejectByState(reader.read(*state, tile), count, 1, binIndices.data());
    }
    summary = extend(binIndices.data());
  });
  return summary;
}

}  // namespace

ColumnSummary CpuBackend::summarize(const SummaryPass& pass, const ProgressCallback& progress) {
  std::vector<ColumnSummary> summaries(getThreadCount(pass.tuples.size()));
  runOnWorkers(pass.tuples.size(), progress,
               [&](std::size_t worker, std::uint64_t first, std::uint64_t end) {
                 summaries[worker] = extendSummary(summaries[worker], pass, first, end);
               });
  ColumnSummary total;
  for (const ColumnSummary& summary : summaries) {
    total.merge(summary);
  }
  return total;
}

BinAccumulators CpuBackend::bin(const BinPass& pass, const ProgressCallback& progress) {
  const std::uint64_t size = pass.binning.tuples.size();
  const std::size_t threadCount = getThreadCount(size);
  SharedBins shared(pass, threadCount);
  std::vector<std::unique_ptr<ThreadAccumulator>> accumulators(threadCount);
  runOnWorkers(size, progress, [&](std::size_t worker, std::uint64_t first, std::uint64_t end) {
    if (!accumulators[worker]) {
      accumulators[worker] = std::make_unique<ThreadAccumulator>(shared);
    }
    accumulators[worker]->add(first, end);
  });
  std::erase(accumulators, nullptr);
  parallelFor(accumulators.size(), 1, [&](std::uint64_t first, std::uint64_t end) {
    std::for_each(accumulators.begin() + first, accumulators.begin() + end,
                  std::mem_fn(&ThreadAccumulator::flush));
  });
  return shared.takeResult();
}

TupleIndices CpuBackend::find(const BinMapping& binning,
                              const std::vector<std::uint32_t>& selectedBins,
                              const ProgressCallback& progress) {
  const BinIndexer indexer(binning);
  std::vector<std::uint8_t> isSelected(indexer.binCount() + RejectionTypeCount);
  for (const std::uint32_t bin : selectedBins) {
    isSelected[bin] = 1;
  }
  constexpr std::uint64_t kMinChunkSize = kMinTilesPerChunk * kTileSize;
  std::vector<std::vector<std::int64_t>> chunks(binning.tuples.size() / kMinChunkSize + 1);
  runOnWorkers(binning.tuples.size(), progress,
               [&](std::size_t /*worker*/, std::uint64_t first, std::uint64_t end) {
                 std::vector<std::int64_t> local;
                 TileReader reader;
                 TileBuffer<std::uint32_t> binIndices;
                 TileBuffer<std::int64_t> indices;
                 forEachTile(first, end, [&](Tile tile) {
                   indexer.classifyTuples(tile, reader, binIndices.data());
                   std::size_t outputCount = 0;
                   for (std::size_t i = 0; i < tile.count; ++i) {
                     indices[outputCount] = static_cast<std::int64_t>(tile.first + i);
                     outputCount += isSelected[binIndices[i]];
                   }
                   local.insert(local.end(), indices.begin(), indices.begin() + outputCount);
                 });
                 chunks[first / kMinChunkSize] = std::move(local);
               });

  std::vector<std::size_t> starts{0};
  for (const std::vector<std::int64_t>& chunk : chunks) {
    starts.push_back(starts.back() + chunk.size());
  }
  TupleIndices found(starts.back());
  parallelFor(chunks.size(), kMinParallelSize / kMinChunkSize,
              [&](std::size_t chunk, std::size_t end) {
                for (; chunk < end; ++chunk) {
                  const std::vector<std::int64_t> local = std::move(chunks[chunk]);
                  std::ranges::copy(local, found.data() + starts[chunk]);
                }
              });
  return found;
}

}  // namespace gpuhist::cpu
