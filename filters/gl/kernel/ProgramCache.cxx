#include "gl/kernel/ProgramCache.h"

#include "gl/kernel/KernelSource.h"

namespace gpuhist::gl {

Program& ProgramCache::get(const KernelVariant& variant) {
  const std::string key = makeSignature(variant);
  if (const auto cached = programs_.find(key); cached != programs_.end()) {
    return cached->second;
  }
  return programs_.try_emplace(key, device_, makeProgramSource(variant, device_.limits()))
      .first->second;
}

bool ProgramCache::contains(const KernelVariant& variant) const {
  return programs_.contains(makeSignature(variant));
}

}  // namespace gpuhist::gl
