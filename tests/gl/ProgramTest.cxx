#include "gl/Program.h"

#include <gmock/gmock.h>

#include <numeric>

#include "core/base/Errors.h"
#include "support/TestDevice.h"

namespace gpuhist::gl {
namespace {

using testing::HasSubstr;

class ProgramTest : public testing::TestWithParam<std::string> {
protected:
  Device& device = test::getDevice(GetParam());

  std::vector<std::uint32_t> countInvocations(const std::array<std::uint32_t, 3>& localSize,
                                              std::int64_t x, std::int64_t y, std::int64_t z,
                                              std::size_t cells) {
    const ShaderSource preamble{"layout(std430, binding = 0) buffer Cells { uint cells[]; };"};
    const ShaderSource body{R"(void main() {
      uvec3 at = invocation();
      if (isInvocationInRange()) {
        atomicAdd(cells[at.x + uInvocationCount.x * (at.y + uInvocationCount.y * at.z)], 1u);
      }
    })"};
    Program program(device, {body, {preamble}, localSize});
    EXPECT_EQ(program.localSize(), localSize);
    Buffer buffer(device, 4 * cells);
    std::vector<std::uint32_t> counts(cells);
    buffer.write(counts.data(), buffer.size());
    program.dispatch({buffer.whole()}, x, y, z);
    for (const Barrier kind : {Barrier::Storage, Barrier::Uniform, Barrier::Image, Barrier::All}) {
      barrier(device, kind);
    }
    buffer.read(counts.data(), buffer.size());
    return counts;
  }
};

TEST_P(ProgramTest, RunsEachInvocationOnceWithPartialWorkgroups) {
  EXPECT_THAT(countInvocations({4, 3, 2}, 37, 29, 19, 37 * 29 * 19), testing::Each(1U));
  EXPECT_THAT(countInvocations({8, 8, 1}, 65, 7, 1, 65 * 7), testing::Each(1U));
}

TEST_P(ProgramTest, SupportsCountsBeyondTheWorkgroupCountLimit) {
  EXPECT_THAT(countInvocations({2, 1, 1}, 140001, 1, 1, 140001), testing::Each(1U));
  EXPECT_THAT(countInvocations({1, 1, 1}, 1, 70001, 1, 70001), testing::Each(1U));
}

TEST_P(ProgramTest, RunsNoInvocationForANonPositiveCount) {
  EXPECT_THAT(countInvocations({4, 1, 1}, 0, 1, 1, 4), testing::Each(0U));
  EXPECT_THAT(countInvocations({4, 1, 1}, 4, -1, 1, 4), testing::Each(0U));
}

TEST_P(ProgramTest, BufferWritesRoundTrip) {
  std::vector<std::uint32_t> written(100001);
  std::iota(written.begin(), written.end(), 7U);
  Buffer buffer(device, 4 * written.size() + 12);
  buffer.write(written.data(), 4 * written.size(), 12);
  const Buffer moved = std::move(buffer);
  std::vector<std::uint32_t> read(written.size());
  moved.read(read.data(), 4 * read.size(), 12);
  EXPECT_EQ(read, written);
  EXPECT_THROW(moved.read(read.data(), 4 * read.size(), 16), std::out_of_range);
}

INSTANTIATE_TEST_SUITE_P(Devices, ProgramTest, testing::Values("gl", "gl_tiny"));

std::string captureCompileError(const ProgramSource& source) {
  try {
    const Program program(test::getDevice(), source);
  } catch (const DeviceError& error) {
    return error.what();
  }
  return "compiled";
}

TEST(CompileErrorTest, ReportsTheSourceFileAndLine) {
  const ShaderSource valid{"#extension GL_ARB_compute_shader : enable\nuint one() { return 1u; }",
                           "fine.glsl"};
  const ShaderSource invalid{"\n\nuint two() { return missing; }", "Caller.cxx", 40};
  EXPECT_THAT(captureCompileError({{"void main() {}"}, {valid, invalid}}),
              HasSubstr("Caller.cxx:42"));
  EXPECT_THAT(captureCompileError({{"void main() {\n  missing = one();\n}", "body.comp"}, {valid}}),
              HasSubstr("body.comp:2"));
  EXPECT_EQ(captureCompileError({{"void main() { one(); }"}, {valid}}), "compiled");
}

}  // namespace
}  // namespace gpuhist::gl
