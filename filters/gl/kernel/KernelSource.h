#pragma once

#include <string>

#include "gl/ShaderSource.h"
#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// For error messages.
const char* getKernelName(Kernel kernel);
ProgramSource makeProgramSource(const KernelVariant& variant, const DeviceLimits& limits);
/// A cache key that is equal for variants with equal sources.
std::string makeSignature(const KernelVariant& variant);

}  // namespace gpuhist::gl
