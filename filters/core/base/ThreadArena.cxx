#include "core/base/ThreadArena.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <map>

namespace gpuhist {

int getProcessorCount() {
  return tbb::info::default_concurrency();
}

void runInThreadArena(int maxThreadCount, const std::function<void()>& body) {
  if (maxThreadCount >= tbb::this_task_arena::max_concurrency()) {
    body();
    return;
  }
  // An arena without a free slot would delegate `body` to another thread, which has no OpenGL
  // context. Each calling thread therefore owns its arenas, and reuses them across updates.
  thread_local std::map<int, tbb::task_arena> arenas;
  arenas.try_emplace(maxThreadCount, maxThreadCount).first->second.execute(body);
}

}  // namespace gpuhist
