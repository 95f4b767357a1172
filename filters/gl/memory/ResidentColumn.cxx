#include "gl/memory/ResidentColumn.h"

#include <algorithm>

#include "gl/Device.h"
#include "gl/memory/BufferBindings.h"

namespace gpuhist::gl {

std::shared_ptr<ResidentColumn> addResidentColumn(Device& device, Cache& cache,
                                                  const ColumnPtr& column) {
  const std::uint64_t byteCount = getPaddedByteCount(column->type(), column->size());
  const auto allocate = [&] {
    ResidentColumn copy{
        floorPowerOfTwo(device.limits().storageBlockBytes / getValueSize(column->type())), {}};
    if (const auto expired = cache.takeExpired(ResidentColumnKey{}, byteCount)) {
      copy.segments = std::move(expired->segments);
      return copy;
    }
    cache.releaseExpired();
    for (std::uint64_t first = 0; first < column->size(); first += copy.segmentTuples) {
      copy.segments.emplace_back(
          device,
          getPaddedByteCount(column->type(), std::min(copy.segmentTuples, column->size() - first)));
    }
    return copy;
  };
  return cache.getOrCompute({column}, ResidentColumnKey{}, allocate, byteCount);
}

}  // namespace gpuhist::gl
