#include "gl/pass/KnownAnswerInput.h"

#include <gtest/gtest.h>

#include "gl/dispatch/AxisTables.h"
#include "support/TestDevice.h"

namespace gpuhist::gl {
namespace {

TEST(KnownAnswerInputTest, NeedsALookupTableOnlyForANonUniformVariant) {
  Device& device = test::getDevice();
  const Device::Scope scope(device);
  for (int type = 0; type <= std::to_underlying(ValueType::Float64); ++type) {
    for (const int axisCount : {1, 2, 3}) {
      for (const std::uint32_t binCount : {64U, 216U, 1U << 11, 1U << 15, 1U << 17}) {
        for (const bool isUniform : {false, true}) {
          KernelVariant variant{.kernel = Kernel::Count, .hasUniformEdges = isUniform};
          std::fill_n(variant.types.begin(), axisCount, static_cast<ValueType>(type));
          const KnownAnswerInput input(variant, binCount, 1);
          EXPECT_LE(input.binning.binCount(), binCount);
          EXPECT_EQ(AxisTables(device, input.binning.edgeKeys, variant.types, false, {})
                            .lookupTableWords() == 0,
                    isUniform)
              << "type " << type << ", " << axisCount << " axes, " << binCount << " bins";
        }
      }
    }
  }
}

}  // namespace
}  // namespace gpuhist::gl
