// Every kernel detects dropped dispatches and miscompilation.

#include <gmock/gmock.h>

#include "gl/context/Errors.h"
#include "gl/device/DeviceResources.h"
#include "gl/pass/GlBackend.h"
#include "hosts/FaultInjection.h"
#include "support/KernelPasses.h"
#include "support/TestDevice.h"

namespace gpuhist::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class KernelGuardTest : public FaultInjectionTest, public testing::WithParamInterface<std::size_t> {
protected:
  std::vector<std::int64_t> runPass() {
    gl::GlBackend backend(*device);
    return pass.run(backend);
  }

  const KernelPass pass = makeKernelPasses().at(GetParam());
  const std::unique_ptr<gl::Context> context = createFaultInjectingContext();
  const std::unique_ptr<gl::Device> device = makeDevice("gl_tiny", *context);
};

TEST_P(KernelGuardTest, DetectsEachDroppedDispatchOrWorkgroup) {
  const std::vector<std::int64_t> expected = pass.run(*makeBackend("cpu"));
  ASSERT_EQ(runPass(), expected);
  int dispatchCount = 0;
  const auto runPassWithFault = [&](int target, bool dropsAll) {
    device->resources().releaseIdle();  // Every run then clears its outputs again.
    dispatchCount = 0;
    driver.onDispatch = [&, target, dropsAll](unsigned groupCount) {
      return dispatchCount++ != target ? groupCount : dropsAll ? 0 : groupCount - 1;
    };
    return runPass();
  };
  runPassWithFault(-1, true);
  ASSERT_GT(dispatchCount, 1);

  for (int target = dispatchCount - 1; target >= 0; --target) {
    EXPECT_THAT([&] { runPassWithFault(target, true); },
                ThrowsMessage<gl::DeviceFault>(HasSubstr("Completion check failed")))
        << "dispatch " << target;
    // The last workgroup may have no work, and then the result is correct without it.
    try {
      EXPECT_EQ(runPassWithFault(target, false), expected) << "dispatch " << target;
    } catch (const gl::DeviceFault& fault) {
      EXPECT_THAT(fault.what(), HasSubstr("Completion check failed"));
    }
  }
}

TEST_P(KernelGuardTest, RejectsTheOutputOfAnEarlierPass) {
  constexpr int kRepeatCount = 40;  // Enough to reuse every output buffer.
  for (int repeat = 0; repeat < kRepeatCount; ++repeat) {
    runPass();
  }
  driver.onDispatch = [](unsigned /*groupCount*/) { return 0; };
  for (int repeat = 0; repeat < kRepeatCount; ++repeat) {
    ASSERT_THROW(runPass(), gl::DeviceFault);
  }
}

TEST_P(KernelGuardTest, KnownAnswerTestDetectsALostTile) {
  driver.shaderEdits = {{"loadTile(first *", "loadTile((first + uIterationStride) *"}};
  EXPECT_THAT([&] { runPass(); }, ThrowsMessage<gl::DeviceFault>(
                                      AllOf(HasSubstr("The " + pass.kernel + " kernel failed"),
                                            HasSubstr("Completion check failed"))));
}

TEST_P(KernelGuardTest, KnownAnswerTestDetectsWrongValues) {
  driver.shaderEdits = {
      {"SampleVec4(uvec4(0u), words)", "SampleVec4(uvec4(0u), words ^ 0x00200000u)"}};
  EXPECT_THAT([&] { runPass(); }, ThrowsMessage<gl::DeviceFault>(
                                      AllOf(HasSubstr("The " + pass.kernel + " kernel failed"),
                                            HasSubstr("differ from the expected values"))));
}

INSTANTIATE_TEST_SUITE_P(Kernels, KernelGuardTest,
                         testing::Range<std::size_t>(0, makeKernelPasses().size()));

using DoubleRoundingTest = FaultInjectionTest;

TEST_F(DoubleRoundingTest, KnownAnswerTestDetectsGridValuesThatAreOneUlpTooLow) {
  driver.shaderEdits = {{"return unpackDouble2x32(value);",
                         "return unpackDouble2x32(value * 0.99999999999999989LF);"}};
  const std::unique_ptr<gl::Context> context = createFaultInjectingContext();
  gl::Device device(*context);
  const EdgeKeys edgeKeys = EdgeKeys::fromEdges({0, 2, 4, 6, 8}, true);
  const ColumnPtr axis =
      makeSeparableGridColumn({SeparableGrid::Operation::Product, {{{1, 3}, {1}, {1}}}});
  EXPECT_THAT(
      [&] { gl::GlBackend(device).bin(BinPass::makeCountPass({{axis}, {}, {}}, edgeKeys), {}); },
      ThrowsMessage<gl::DeviceFault>(HasSubstr("differ from the expected values")));
}

}  // namespace
}  // namespace gpuhist::test
