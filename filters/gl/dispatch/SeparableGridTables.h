#pragma once

#include <cstdint>

#include "core/column/Column.h"
#include "gl/Program.h"
#include "gl/memory/BufferPool.h"

namespace gpuhist::gl {

/// The tables from which kernels compute a separable grid's values; see
/// shaders/common/separable_grid.glsl.
class SeparableGridTables {
public:
  /// False if the tables exceed a storage block, or if a result could depend on the device's
  /// handling of denormals or infinities.
  static bool isSupported(const SeparableGrid& separableGrid, const DeviceLimits& limits);

  SeparableGridTables(Device& device, const SeparableGrid& separableGrid);

  BufferRange range() const { return entries_.range(); }
  /// Sets the uniforms for a chunk that starts at tuple `first`.
  void setUniforms(Program& program, unsigned slot, std::uint64_t first) const;

private:
  std::uint32_t width_;
  std::uint32_t height_;
  BufferPool::PooledBuffer entries_;
};

}  // namespace gpuhist::gl
