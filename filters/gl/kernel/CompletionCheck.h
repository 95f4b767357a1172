#pragma once

#include <cstdint>

#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// The counters that shaders/common/completion.glsl describes.
struct CompletionCounters {
  std::uint32_t consumedCount = 0;
  std::uint32_t tokenSum = 0;

  bool operator==(const CompletionCounters&) const = default;
};

/// Verifies that a series of dispatches ran completely, and that their output is not stale.
class CompletionCheck {
public:
  /// Call before each dispatch of `program`, which must consume `tupleCount` tuples.
  void expectDispatch(Program& program, std::uint32_t tupleCount);
  const CompletionCounters& getExpectedCounters() const { return expected_; }

  /// Throws `DeviceFault` if the context was reset, or if `reported` differs from the expected
  /// counters. Call it inside a `Device::Scope`, after reading the output of `kernel`.
  void verify(Device& device, Kernel kernel, const CompletionCounters& reported) const;

private:
  CompletionCounters expected_;
};

}  // namespace gpuhist::gl
