#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/backend/Backend.h"

namespace gpuhist::test {

/// A pass over a few thousand seeded tuples.
struct KernelPass {
  /// The name of the kernel that the pass selects on the device "gl_tiny".
  std::string kernel;
  /// Runs the pass and returns its result flattened to integers.
  std::function<std::vector<std::int64_t>(Backend&)> run;
};

/// Returns one pass for each kernel and for each second-stage kernel.
std::vector<KernelPass> makeKernelPasses();

}  // namespace gpuhist::test
