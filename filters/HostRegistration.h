#pragma once

#include "adapters/device/RenderWindowProvider.h"
#include "vtkGPUHistogramFiltersModule.h"

namespace gpuhist {

// Exported wrappers for the plugin, because this library hides its internal symbols.

/// Calls `setRenderWindowProvider`.
VTKGPUHISTOGRAMFILTERS_EXPORT void registerWindowProvider(const RenderWindowProvider& host);
/// Calls `gl::canCreateOpenGlWindow`.
VTKGPUHISTOGRAMFILTERS_EXPORT bool hostSupportsOpenGl();

}  // namespace gpuhist
