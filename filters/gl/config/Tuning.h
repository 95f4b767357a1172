#pragma once

#include <cstddef>
#include <cstdint>

// The constants of the GL layer that affect only speed and memory use, never a result. They were
// chosen on an NVIDIA H100; docs/performance.md has the times that they give.

namespace gpuhist::gl {

// Kernel selection

/// The most replicas of the bins in shared memory: one for each thread of a warp.
constexpr std::uint32_t kMaxReplicaCount = 32;
/// Beyond this size, clearing and reducing replicated counters costs as much as they save.
constexpr std::uint32_t kMaxReplicatedCountWords = 2048;
/// With narrower counters, overflow handling costs more than partitioning.
constexpr std::uint32_t kMaxFieldsPerWord = 8;
/// The most times that a sum rereads its input, or a partitioned count its buckets, before global
/// atomics are used instead.
constexpr std::uint32_t kMaxWindowCount = 10;
constexpr std::uint32_t kMaxWindowsPerPartition = 6;
/// With more windows, sorting the tuples is faster than rereading them.
constexpr std::uint32_t kMaxUnsortedWindowCount = 2;
/// The smallest cache of contended bins, and the slots that a bin tries in it.
constexpr std::uint32_t kMinCacheWords = 128;
constexpr std::uint32_t kSmallCacheProbeCount = 4;

// Lookup tables for non-uniform edges

constexpr std::uint64_t kCellsPerBin = 16;
/// Above this ratio, a lookup table in shared memory is too coarse to be worth evaluating.
constexpr std::uint64_t kMaxBinsPerSharedCell = 16;
constexpr std::uint64_t kMaxLookupCellCount = 1U << 22;

// Chunks and transfers

/// Sums need several atomics per tuple, so their chunks are smaller by this factor.
constexpr std::uint32_t kSumCostFactor = 4;
/// Large enough that the fixed cost of a dispatch is small relative to the transfer time.
constexpr std::uint64_t kStreamedChunkSize = 1U << 24;
/// The bytes that one thread copies to or from a staging buffer at a time.
constexpr std::uint64_t kBytesPerTask = 256U << 10;

// Scratch memory

/// The bytes of memory budget for each tuple of a partitioned chunk.
constexpr std::uint64_t kMemoryPerTuple = 64;
/// The minimum ratio of the memory budget to the scratch memory of a sorted sum, and its maximum.
constexpr std::uint64_t kMemoryPerScratch = 16;
constexpr std::uint64_t kMaxScratchBytes = 1U << 29;
/// Outputs are allocated from blocks that are cleared at once.
constexpr std::uint64_t kOutputsPerBlock = 8;
constexpr std::uint64_t kMinBlockBytes = 2U << 20;
constexpr std::uint64_t kMaxBlockBytes = 32U << 20;
/// The minimum ratio of the memory budget to the size of such a block.
constexpr std::uint64_t kMemoryPerBlock = 64;
/// The pool of scratch buffers.
constexpr std::size_t kMaxIdleBufferCount = 10;
constexpr std::uint64_t kMinBufferBytes = 64U << 10;

}  // namespace gpuhist::gl
