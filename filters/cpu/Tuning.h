#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "core/column/Tiles.h"

// The constants of the CPU back end that affect only speed and memory use, never a result. Times
// are for a whole update on one core of an AMD EPYC (Zen 3, AVX2, 32 KiB L1, 512 KiB L2), with
// log-normal weights and values, and with 2^24 floats in 200 bins unless stated. They vary by about
// 5%, or 20% for tables beyond the L2 cache. A constant without a time was not measured alone.

namespace gpuhist::cpu {

// Threads

/// Smaller inputs do not amortize the cost of waking other threads.
constexpr std::uint64_t kMinParallelSize = 1U << 16;
/// Small chunks of work balance the load, and large ones amortize the start of a chunk.
constexpr std::uint64_t kChunksPerThread = 16;
constexpr std::uint64_t kMinTilesPerChunk = 16;
constexpr std::uint64_t kMaxTilesPerChunk = 256;
/// Each progress report joins all threads.
constexpr std::chrono::milliseconds kProgressInterval{200};
/// The result has one mutex for each group of bins. Small groups do not amortize their locking.
constexpr std::uint32_t kMaxGroupCount = 64;
constexpr std::uint32_t kMinGroupSize = 1024;

// Reading the input

/// In tuples. The first exceeds the latency of memory, and the second that of the L2 cache. Double
/// weights take 42 ms, or 49 without prefetching between batches.
constexpr std::size_t kL2PrefetchDistance = 2 * kTileSize;
constexpr std::size_t kL1PrefetchDistance = kTileSize / 4;
/// After a tile that needs its mask to be summarized, this many are not tried without it. If the
/// masked values are outliers, new data takes 23 ms, or 26 with 0.
constexpr std::uint64_t kSummaryBackoffTileCount = 16;

// Lookup tables for non-uniform edges

/// With this many cells, few contain several edges and need a search.
constexpr std::uint64_t kCellsPerBin = 8;
/// The cells that fit in half of the L1 cache, and in the L2 cache.
constexpr std::uint64_t kL1CellCount = 1U << 12;
constexpr std::uint64_t kL2CellCount = 1U << 17;
/// With fewer tuples, building a larger table costs more than the searches that it avoids.
constexpr std::uint64_t kMinTuplesPerCell = 64;

// Private tables

/// The memory limit for the direct-mapped tables of all threads is the larger of these two.
/// Statistics of 10^7 doubles in 2^19 bins take 400 ms with such a table, and 610 without.
constexpr std::uint64_t kTableBytes = std::uint64_t{72} << 20;
constexpr std::uint64_t kTableBytesPerTuple = 1;
/// A table that assigns slots on demand. From 64 KiB to 1 MiB, the time changes by 4%.
constexpr std::size_t kPartialTableBytes = std::size_t{256} << 10;
constexpr int kHashBits = 12;
/// With this many tuples for each bin, such tables are merged in shared rows. For statistics of
/// doubles, that takes 1.06, 0.83 and 0.42 times as long with 1, 2 and 10 tuples for each bin.
constexpr std::uint64_t kMinTuplesPerSharedRow = 2;

/// Replication is faster if the replicas fit in the L1 cache, or if they fit in the L2 cache and
/// the bin indices have runs. Statistics of a smooth field take 65 ms, or 185 without replicas.
constexpr std::size_t kL1BudgetBytes = std::size_t{26} << 10;
constexpr std::size_t kL2BudgetBytes = std::size_t{512} << 10;
constexpr std::size_t kMinReplicaCount = 4;
constexpr std::size_t kMaxReplicaCount = 8;
/// Fewer tuples do not amortize clearing and flushing the replicas.
constexpr std::size_t kMinTuplesPerReplicatedSlot = 16;

// Sums

/// The tuples whose rows stay in the L1 cache for all terms. Statistics take 67, 63, 63 and 68 ms
/// with 64, 128, 256 and 1,024.
constexpr std::size_t kBatchSize = 128;
/// Prefetching rows changes the time by up to +8% at 1 MB if few rows are hot, and by -13% at 640
/// kB if all are.
constexpr std::size_t kMaxUnprefetchedTableBytes = std::size_t{512} << 10;
/// In tuples. Statistics of 10^7 doubles in 2^18 bins take 490, 320, 270 and 260 ms with 0, 16, 32
/// and 64.
constexpr std::size_t kRowPrefetchDistance = 64;

}  // namespace gpuhist::cpu
