#include <gmock/gmock.h>

#include <cstdlib>
#include <format>

#include "support/TestDevice.h"

namespace gpuhist::test {
namespace {

// A run that selects a driver through the environment must not silently use a different one.
TEST(DriverTest, MatchesTheExpectedDriverPattern) {
  constexpr unsigned kGlVersion = 0x1F02;
  const gl::Device::Scope scope(getDevice());
  const auto getString =
      reinterpret_cast<const char* (*)(unsigned)>(getContext().function("glGetString"));
  const char* pattern = std::getenv("GPUHISTOGRAM_EXPECTED_DRIVER");
  EXPECT_THAT(std::format("{}, {}", getDevice().renderer(), getString(kGlVersion)),
              testing::ContainsRegex(pattern != nullptr ? pattern : ", 4\\.[3-6]"));
}

}  // namespace
}  // namespace gpuhist::test
