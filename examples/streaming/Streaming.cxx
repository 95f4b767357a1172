// Rolls two dice in a compute shader, a batch at a time, and bins their sums. Only the eleven
// counts leave the GPU.

#include <cstdint>
#include <iomanip>
#include <iostream>
#include <string>

#include "gl/Buffer.h"
#include "gl/PrivateContext.h"
#include "gl/Program.h"
#include "gl/StreamingHistogram.h"

namespace {

namespace gl = gpuhist::gl;

constexpr std::uint32_t kBatchSize = 1U << 20;
constexpr std::uint32_t kBatchCount = 16;

// With its place in this file, so that a compile error points here.
constexpr int kShaderLine = __LINE__ + 1;
constexpr const char* kShader = R"(
layout(std430, binding = 0) writeonly buffer Samples { float samples[]; };
uniform uint uFirstRoll;

uint die(uint seed) {
  for (int i = 0; i < 3; ++i) {
    seed = (seed ^ (seed >> 15)) * 0x9E3779B1u + 1u;
  }
  return (seed >> 8) % 6u + 1u;
}

void main() {
  if (isInvocationInRange()) {
    uint roll = uFirstRoll + invocation().x;
    samples[invocation().x] = float(die(2u * roll) + die(2u * roll + 1u));
  }
})";

void rollDice() {
  // A program with a context of its own implements gl::Context instead.
  gl::PrivateContext context;
  gl::Device device(context);
  const gl::Device::Scope current(device);

  gl::Program roll(device, {{kShader, __FILE__, kShaderLine}});
  const gl::Buffer samples(device, kBatchSize * sizeof(float));
  gl::StreamingHistogram histogram(device, 11, 2, 13);
  for (std::uint32_t batch = 0; batch < kBatchCount; ++batch) {
    roll.set("uFirstRoll", batch * kBatchSize);
    roll.dispatch({samples.whole()}, kBatchSize);
    histogram.accumulate(samples.name(), kBatchSize);
  }

  const auto counts = histogram.read();
  int sum = 2;
  for (const std::int64_t count : counts.toVector()) {
    std::cout << std::setw(2) << sum++ << std::setw(9) << count << ' '
              << std::string(count >> 16, '#') << '\n';
  }
  std::cout << counts.tallies().binned << " samples binned on " << device.renderer() << '\n';
}

}  // namespace

int main() {
  try {
    rollDice();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
