#pragma once

#include <cstdint>

namespace gpuhist::gl {

/// The GLSL type, for the file below.
using uint = std::uint32_t;

#include "common/constants.glsl"

}  // namespace gpuhist::gl
