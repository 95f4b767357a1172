#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/Device.h"

namespace gpuhist::test {

/// Returns the process-wide GL context. Throws if OpenGL 4.3 is unavailable.
gl::Context& getContext();

/// Returns a process-wide device: "gl" has the driver's limits, "gl_minimum" the minimum limits of
/// OpenGL 4.3, and "gl_tiny" limits that small inputs exceed.
gl::Device& getDevice(const std::string& name = "gl");

/// Creates a device with the limits of "gl", "gl_minimum" or "gl_tiny".
std::unique_ptr<gl::Device> makeDevice(const std::string& name, gl::Context& context);

/// Returns "cpu", "index" and the device names.
std::vector<std::string> getBackendNames();
std::unique_ptr<Backend> makeBackend(const std::string& name);

}  // namespace gpuhist::test
