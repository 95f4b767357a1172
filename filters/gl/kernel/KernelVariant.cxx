#include "gl/kernel/KernelVariant.h"

#include <algorithm>

#include "core/base/IntegerMath.h"
#include "gl/kernel/KernelPlan.h"

namespace gpuhist::gl {

std::uint32_t KernelVariant::countSeparableGrids() const {
  return kColumnBindingCount - std::count(rules.begin(), rules.end(), std::nullopt);
}

std::uint32_t getWordCount(const std::optional<ValueType>& type) {
  return type ? divideRoundingUp(getValueSize(*type), 4) : 0;
}

bool isCount(const SumTerm& term, const BoundTypes& types) {
  return term.power == 0 && !types[kWeightBinding];
}

WorkgroupConfig getWorkgroupConfig(const KernelVariant& variant, const DeviceLimits& limits) {
  std::size_t tupleBytes = 0;
  for (const std::optional<ValueType>& type : variant.types) {
    tupleBytes += type ? getValueSize(*type) : 0;
  }
  // Enough outstanding loads to saturate memory bandwidth, and few enough to fit in registers.
  const bool hasSmallTuples = tupleBytes <= 5 && variant.terms.size() <= 1;
  if (variant.kernel == Kernel::Partition || variant.kernel == Kernel::CountPartitions ||
      variant.kernel == Kernel::CountPartitionWindow) {
    return {kPacketsPerLine * getPartitionCount(limits), hasSmallTuples ? 2U : 1U};
  }
  if (variant.kernel == Kernel::Sort) {
    return {limits.workgroupSize, 1, false};
  }
  std::uint32_t quads = 2;
  if (tupleBytes <= 4 && (variant.kernel == Kernel::Count || variant.kernel == Kernel::Packed)) {
    quads = variant.kernel == Kernel::Count ? 4 : 3;
  }
  return {limits.workgroupSize, hasSmallTuples ? quads : 1U, hasSmallTuples};
}

}  // namespace gpuhist::gl
