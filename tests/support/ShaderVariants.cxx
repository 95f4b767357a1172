#include "support/ShaderVariants.h"

namespace gpuhist::test {

std::vector<gl::KernelVariant> listShaderVariants() {
  using namespace gl;
  const BoundTypes singleAxis{ValueType::Float32};
  const BoundTypes joint{ValueType::Int8, ValueType::UInt16, ValueType::Int64, std::nullopt,
                         ValueType::UInt8};
  BoundTypes allColumns = joint;
  allColumns[kWeightBinding] = allColumns[kValueBinding] = ValueType::Float64;
  const std::vector<SumTerm> moments{{0, false, {}}, {1, true, {}}, {1, false, {}}, {2, false, {}}};
  KernelVariant computed{Kernel::Summarize, allColumns};
  computed.rules[kWeightBinding] = SeparableGrid::Operation::Product;
  computed.rules[kValueBinding] = SeparableGrid::Operation::RootOfSum;

  return {{Kernel::Count, singleAxis},
          {Kernel::Sum, allColumns, {}, MinMaxMode::LowWords},
          {Kernel::CachedSum, allColumns, moments, MinMaxMode::HighWords},
          {Kernel::Sort, allColumns},
          {Kernel::SumSorted, allColumns, moments, MinMaxMode::HighWords},
          {Kernel::Packed, joint},
          {Kernel::Partition, joint},
          {Kernel::Partition, singleAxis, {}, MinMaxMode::None, false, true, true},
          {Kernel::CountPartitions},
          {Kernel::CountPartitionWindow},
          {Kernel::Count, singleAxis, {}, MinMaxMode::None, false, true},
          {Kernel::Packed, singleAxis, {}, MinMaxMode::None, false, true},
          {Kernel::Summarize, allColumns, {}, MinMaxMode::None, true},
          {Kernel::SelectBitmask, joint},
          {Kernel::Compact},
          computed,
          {Kernel::ClearBuffer}};
}

}  // namespace gpuhist::test
