#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/axis/BinLocator.h"
#include "gl/Program.h"
#include "gl/memory/BufferBindings.h"
#include "gl/memory/BufferPool.h"

namespace gpuhist::gl {

/// The bin locators of a pass in device memory, as shaders/axis/interval_axis.glsl reads them.
class AxisTables {
public:
  /// Whether the tables for `edgeKeys`, plus `extraWords`, fit in a storage block.
  static bool fitInStorageBlock(const std::vector<const EdgeKeys*>& edgeKeys,
                                const BoundTypes& types, std::uint64_t extraWords,
                                const DeviceLimits& limits);

  /// `extra` holds kernel-specific words, which are stored after the tables.
  AxisTables(Device& device, const std::vector<const EdgeKeys*>& edgeKeys, const BoundTypes& types,
             bool clampOutliers, const std::vector<std::uint32_t>& extra);

  std::uint32_t lookupTableWords() const { return lookupTableWords_; }
  std::uint32_t extraOffset() const { return extraOffset_; }
  /// The maximum number of loop iterations needed to locate one tuple.
  std::uint32_t loopsPerTuple() const;

  BufferRange range() const { return buffer_->range(); }
  void setUniforms(Program& program, std::uint32_t sharedLookupTableWords) const;

private:
  struct LocatorWithOffsets {
    BinLocator locator;
    std::uint32_t lookupTableOffset = 0;
    std::uint32_t thresholdsOffset = 0;
  };

  std::vector<LocatorWithOffsets> axes_;
  bool clampOutliers_;
  std::uint32_t lookupTableWords_ = 0;
  std::uint32_t extraOffset_ = 0;
  std::optional<BufferPool::PooledBuffer> buffer_;
};

}  // namespace gpuhist::gl
