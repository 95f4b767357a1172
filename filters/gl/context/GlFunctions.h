#pragma once

// The only header that includes glad, which conflicts with VTK's GL loader in one translation unit.
// Do not include it from other headers.
#include <glad/gl.h>

#include "gl/DeviceLimits.h"
#include "gl/context/Errors.h"

namespace gpuhist::gl {

using GlFunctions = GladGLContext;

/// Throws `OutOfMemory` or `DeviceFault` if any call has failed since the last check.
void throwIfFailed(const GlFunctions& gl);
void discardErrors(const GlFunctions& gl);

/// Throws `DeviceError` unless the context runs GLSL 4.30 compute shaders. Some drivers report
/// exactly the version that the application requested, such as 3.2, and offer the rest as
/// extensions.
void requireComputeShaders(const GlFunctions& gl);

DeviceLimits queryLimits(const GlFunctions& gl, bool isSoftware);

}  // namespace gpuhist::gl
