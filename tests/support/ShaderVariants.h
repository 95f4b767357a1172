#pragma once

#include <vector>

#include "gl/kernel/KernelVariant.h"

namespace gpuhist::test {

/// Returns variants that cover each kernel and each preprocessor switch.
std::vector<gl::KernelVariant> listShaderVariants();

}  // namespace gpuhist::test
