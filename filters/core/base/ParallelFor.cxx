#include "core/base/ParallelFor.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

namespace gpuhist {

void parallelFor(std::uint64_t size, std::uint64_t grainSize,
                 const std::function<void(std::uint64_t, std::uint64_t)>& body) {
  if (size <= grainSize) {
    body(0, size);
    return;
  }
  using Range = tbb::blocked_range<std::uint64_t>;
  tbb::parallel_for(Range(0, size, grainSize),
                    [&body](const Range& range) { body(range.begin(), range.end()); });
}

}  // namespace gpuhist
