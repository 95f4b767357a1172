#include "gl/dispatch/DispatchSchedule.h"

#include <algorithm>

#include "core/base/IntegerMath.h"
#include "gl/dispatch/SeparableGridTables.h"

namespace gpuhist::gl {
namespace {

constexpr std::uint32_t kLoopsPerGridSample = 8;

}  // namespace

DispatchSchedule::DispatchSchedule(Device& device, const KernelVariant& variant,
                                   std::uint32_t loopsPerTuple)
    : device_(device), workgroup_(getWorkgroupConfig(variant, device.limits())) {
  loopsPerTuple += kLoopsPerGridSample * variant.countSeparableGrids();
  // Half of the iterations are reserved for clearing and flushing the shared memory.
  maxTilesPerWorkgroup_ =
      std::max(device.limits().maxLoopIterations / 2 / (4 * workgroup_.quads * loopsPerTuple), 1U);
}

std::uint64_t DispatchSchedule::getMaxChunkSize() const {
  const DeviceLimits& limits = device_.limits();
  const std::uint64_t maxTileCount = std::min<std::uint64_t>(
      std::uint64_t{limits.maxWorkgroupsPerAxis} * maxTilesPerWorkgroup_, limits.maxDispatchTuples);
  return floorPowerOfTwo(
      std::min<std::uint64_t>(maxTileCount * getTileSize(), limits.maxDispatchTuples));
}

std::uint32_t DispatchSchedule::countTiles(std::uint32_t tupleCount) const {
  return divideRoundingUp(tupleCount, getTileSize());
}

std::uint32_t DispatchSchedule::countWorkgroups(std::uint32_t tupleCount) const {
  const DeviceLimits& limits = device_.limits();
  const std::uint32_t minWorkgroupCount =
      divideRoundingUp(countTiles(tupleCount), maxTilesPerWorkgroup_);
  return std::max(
      std::min({countTiles(tupleCount), limits.concurrentWorkgroups, limits.maxWorkgroupsPerAxis}),
      minWorkgroupCount);
}

std::uint32_t DispatchSchedule::countIterations(std::uint32_t tupleCount) const {
  return divideRoundingUp(countTiles(tupleCount), countWorkgroups(tupleCount));
}

void DispatchSchedule::dispatch(Program& program, const Chunk& chunk,
                                CompletionCheck& completion) const {
  completion.expectDispatch(program, chunk.count);
  const std::uint32_t workgroupCount = countWorkgroups(chunk.count);
  program.set("uTupleCount", chunk.count);
  program.set("uIterationCount", countIterations(chunk.count));
  program.set("uWorkgroupStride", workgroup_.interleaves ? 1 : countIterations(chunk.count));
  program.set("uIterationStride", workgroup_.interleaves ? workgroupCount : 1);
  program.set("uTileCount", countTiles(chunk.count));
  for (unsigned slot = 0; slot < kColumnBindingCount; ++slot) {
    if (const SeparableGridTables* separableGrid = chunk.gridTables[slot]) {
      separableGrid->setUniforms(program, slot, chunk.first);
    }
  }
  // Required after writes to the inputs, and faster than letting two dispatches overlap.
  barrier(device_, Barrier::Storage);
  program.dispatch(chunk.bindings, std::int64_t{workgroupCount} * workgroup_.threads);
}

}  // namespace gpuhist::gl
