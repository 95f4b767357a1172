#pragma once

#include <cstdint>

#include "gl/kernel/CompletionCheck.h"
#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// The assignment of a dispatch's tiles to workgroups.
class DispatchSchedule {
public:
  /// `loopsPerTuple` bounds the loop iterations that the kernel spends on one tuple.
  DispatchSchedule(Device& device, const KernelVariant& variant, std::uint32_t loopsPerTuple);

  /// The maximum tuple count of one dispatch; a power of two.
  std::uint64_t getMaxChunkSize() const;
  std::uint32_t countTiles(std::uint32_t tupleCount) const;
  std::uint32_t countWorkgroups(std::uint32_t tupleCount) const;
  /// The maximum number of tiles that a workgroup processes.
  std::uint32_t countIterations(std::uint32_t tupleCount) const;
  std::uint32_t getTileSize() const { return workgroup_.getTileSize(); }
  /// Starts `program` on `chunk`, and adds that dispatch to `completion`.
  void dispatch(Program& program, const Chunk& chunk, CompletionCheck& completion) const;

private:
  Device& device_;
  WorkgroupConfig workgroup_;
  std::uint32_t maxTilesPerWorkgroup_;
};

}  // namespace gpuhist::gl
