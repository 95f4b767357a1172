#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>

#include "core/backend/Backend.h"
#include "cpu/BinIndexer.h"
#include "cpu/ExactSumTable.h"
#include "cpu/PrivateBinTable.h"

namespace gpuhist::cpu {

/// The state that the threads of a bin pass share. A thread locks one group of bins at a time to
/// add to the result.
struct SharedBins {
  SharedBins(const BinPass& pass, std::size_t threadCount);

  /// Returns the result. All threads must have been flushed.
  BinAccumulators takeResult();

  const BinPass& pass;
  const BinIndexer indexer;
  const RowLayout rowLayout;
  /// Each thread uses a copy.
  const PrivateBinTable binTable;

  BinAccumulators bins;
  /// If private rows are flushed often, they are merged here, and converted to `bins` only once.
  std::optional<ExactSumTable> sumTable;
  std::uint32_t groupSize;
  std::array<std::mutex, kMaxGroupCount> groupMutexes;
  std::array<std::atomic<std::int64_t>, RejectionTypeCount> rejections{};
};

/// The thread-private state of a bin pass.
class ThreadAccumulator {
public:
  explicit ThreadAccumulator(SharedBins& shared);

  void add(std::uint64_t first, std::uint64_t end);
  /// Adds the private results to the shared bins and clears them.
  void flush();

private:
  /// Stores the tile's slots in `binIndices_`. They are counted while the next tile is binned.
  void startCounting(Tile tile);
  void finishCounting();
  /// Fills `binIndices_`, `weights` and `values` with the tuples of `tile` that contribute to the
  /// sums, and returns their number.
  std::size_t readValidTuples(Tile tile, double* weights, double* values);
  void addSums(Tile tile);
  void drain(std::uint32_t firstBin, std::uint32_t endBin);

  SharedBins& shared_;
  const Kernels& kernels_ = getKernels();
  PrivateBinTable binTable_;

  std::uint64_t tupleCount_ = 0;
  std::size_t pendingCount_ = 0;
  RejectionCounts rejections_{};
  /// A count-only pass uses `counts_`, which ends with `kLanes` dummy slots that are never read.
  PooledVector<std::uint32_t> counts_;
  std::optional<ExactSumTable> sumTable_;

  TileReader reader_;
  alignas(64) std::array<std::uint32_t, kTileSize + kRowPrefetchDistance> binIndices_{};
  alignas(64) TileBuffer<double> weights_;
  alignas(64) TileBuffer<double> values_;
};

}  // namespace gpuhist::cpu
