#pragma once

#include <functional>

namespace gpuhist {

/// The number of logical processors in the affinity mask of this process.
int getProcessorCount();

/// Runs `body` on the calling thread and propagates its exceptions. Each `parallelFor` inside it
/// uses at most `maxThreadCount` threads, including the calling one. `maxThreadCount` is positive.
void runInThreadArena(int maxThreadCount, const std::function<void()>& body);

}  // namespace gpuhist
