#include "core/base/HugePages.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <memory>

namespace gpuhist {

void requestHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePageSize = std::size_t{2} << 20;
  if (std::align(kHugePageSize, kHugePageSize, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePageSize * kHugePageSize, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace gpuhist
