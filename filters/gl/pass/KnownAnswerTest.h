#pragma once

#include <exception>

#include "gl/kernel/KernelPlan.h"
#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// Ends a pass before it reads any tuple, if it may not wait for the compiler.
struct CompilationRequired : std::exception {};

/// Runs a kernel variant on a few tiles of synthetic tuples, unless it has already passed on this
/// device, and compares its output with that of the CPU back end. Call it inside a
/// `Device::Scope`, before using the variant's results.
///
/// @param plan For a binning kernel, the plan that selected it. Its second kernel is tested too.
/// @throws DeviceFault if the variant does not compile, drops work or gives a wrong result.
/// @throws CompilationRequired if the test is due, but `DeviceResources::mayCompile` is false.
void verifyKernel(Device& device, const KernelVariant& variant, const KernelPlan& plan = {});

}  // namespace gpuhist::gl
