#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/column/Cache.h"
#include "gl/Buffer.h"

namespace gpuhist::gl {

/// A column in device memory, in segments that each fit in a storage block. Only its first
/// `uploadedTuples` tuples are valid.
struct ResidentColumn {
  std::uint64_t segmentTuples = 0;
  std::vector<Buffer> segments;
  std::uint64_t uploadedTuples = 0;
};

/// The key of a column's copy in the `Cache` of a device.
struct ResidentColumnKey {
  using Value = ResidentColumn;
  bool operator==(const ResidentColumnKey&) const = default;
};

/// Allocates a copy of `column` in `cache`. It reuses an expired copy of the same size, because
/// freeing memory and touching new memory takes longer than an upload. If there is none, it
/// releases the expired copies first.
std::shared_ptr<ResidentColumn> addResidentColumn(Device& device, Cache& cache,
                                                  const ColumnPtr& column);

}  // namespace gpuhist::gl
