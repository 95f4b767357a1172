#pragma once

#include "gl/EglContext.h"
#include "gl/WglContext.h"

namespace gpuhist::gl {

/// This platform's context that needs no window of the application. On macOS, which has neither EGL
/// nor compute shaders, its constructor throws `DeviceError`.
#ifdef _WIN32
using PrivateContext = WglContext;
#else
using PrivateContext = EglContext;
#endif

}  // namespace gpuhist::gl
