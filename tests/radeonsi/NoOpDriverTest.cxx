// Runs on Mesa's radeonsi driver with a kernel interface that executes nothing; see
// scripts/test-drivers.

#include <gmock/gmock.h>

#include "gl/context/Errors.h"
#include "gl/kernel/KernelSource.h"
#include "gl/pass/GlBackend.h"
#include "support/KernelPasses.h"
#include "support/ShaderVariants.h"
#include "support/TestDevice.h"

namespace gpuhist::test {
namespace {

using testing::HasSubstr;

// With AMD_DEBUG=cs,stats, the driver prints the register use of each shader that it compiles.
TEST(NoOpDriverTest, CompilesEveryVariantToMachineCode) {
  ASSERT_THAT(getDevice().renderer(), HasSubstr("radeonsi"));
  for (const gl::KernelVariant& variant : listShaderVariants()) {
    testing::internal::CaptureStderr();
    {
      gl::Program program(getDevice(), makeProgramSource(variant, getDevice().limits()));
      program.dispatch({}, 1);
    }
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("VGPRS"))
        << getKernelName(variant.kernel);
  }
}

TEST(NoOpDriverTest, EveryPassFailsItsKnownAnswerTest) {
  for (const KernelPass& pass : makeKernelPasses()) {
    gl::GlBackend backend(getDevice("gl_tiny"));
    EXPECT_THAT([&] { pass.run(backend); },
                testing::ThrowsMessage<gl::DeviceFault>(
                    HasSubstr("The " + pass.kernel + " kernel failed its known-answer test")));
  }
}

}  // namespace
}  // namespace gpuhist::test
