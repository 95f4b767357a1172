#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/Program.h"
#include "gl/memory/BufferBindings.h"

namespace gpuhist::gl {

/// Each has a file in shaders/, except that `CachedSum` and `CountPartitionWindow` are compile-time
/// variants.
enum class Kernel {
  Count,
  Sum,
  CachedSum,
  Sort,
  SumSorted,
  Packed,
  Partition,
  CountPartitions,
  CountPartitionWindow,
  Summarize,
  SelectBitmask,
  Compact,
  ClearBuffer
};

/// Which word of the value column's keys a sum kernel reduces to a minimum and a maximum.
enum class MinMaxMode { None, HighWords, LowWords };

/// The compile-time parameters of a program. Ranges and bin counts are uniforms, so changing them
/// needs no recompilation.
struct KernelVariant {
  Kernel kernel = Kernel::Sum;
  BoundTypes types{};
  std::vector<SumTerm> terms{};
  MinMaxMode extremes = MinMaxMode::None;
  bool findsLowestBit = false;
  bool hasUniformEdges = false;
  bool hasWideEntries = false;  ///< 16-bit bucket entries; see shaders/count/partition_layout.glsl.
  BoundGridOperations rules{};

  std::uint32_t countSeparableGrids() const;
};

/// The number of 32-bit words per sample of `type` in a kernel, or 0 if `type` is empty.
std::uint32_t getWordCount(const std::optional<ValueType>& type);

/// Whether a term is always 1, and so needs a single word.
bool isCount(const SumTerm& term, const BoundTypes& types);

/// The size and the tile assignment of a kernel's workgroups.
struct WorkgroupConfig {
  std::uint32_t threads = 0;
  std::uint32_t quads = 1;  ///< The number of outstanding four-tuple loads per thread.
  /// If true, tiles are assigned round-robin, which balances the load. Otherwise each workgroup has
  /// a contiguous range, which reads several columns 25% faster on an H100.
  bool interleaves = true;

  std::uint32_t getTileSize() const { return 4 * quads * threads; }
};

WorkgroupConfig getWorkgroupConfig(const KernelVariant& variant, const DeviceLimits& limits);

}  // namespace gpuhist::gl
