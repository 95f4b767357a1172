#pragma once

#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>

#include "core/base/ParallelFor.h"

namespace gpuhist::cpu {

/// A parallel loop that can pause between iterations.
class ResumableLoop {
public:
  /// Calls `body` for the remaining indices below `count` until `shouldPause` returns true. Returns
  /// whether the loop has ended, in which case the next call starts a new one.
  bool run(std::uint64_t count, const std::function<bool()>& shouldPause,
           const std::function<void(std::uint64_t)>& body) {
    const std::uint64_t threadCount = tbb::this_task_arena::max_concurrency();
    parallelFor(std::min(threadCount, count), 1,
                [&](std::uint64_t /*first*/, std::uint64_t /*end*/) {
                  for (std::uint64_t index = 0; !shouldPause() && (index = next_++) < count;) {
                    body(index);
                  }
                });
    const bool hasEnded = next_ >= count;
    next_ = hasEnded ? 0 : next_.load();
    return hasEnded;
  }

private:
  std::atomic<std::uint64_t> next_ = 0;
};

}  // namespace gpuhist::cpu
