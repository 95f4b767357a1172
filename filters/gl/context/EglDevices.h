#pragma once

#include <string>
#include <vector>

namespace gpuhist::gl {

struct EglDevice {
  void* handle = nullptr;
  bool software = false;
  std::string file;  ///< The DRM device file, or empty if the driver does not report one.
};

/// Returns an empty list if EGL is unavailable.
std::vector<EglDevice> listEglDevices();

/// Initializes and returns the process-wide display of `device`. Returns null on failure.
void* openEglDisplay(const EglDevice& device);

/// The order in which `rank` tries `devices`: the GPUs, rotated by `rank`, then software devices. A
/// GPU that two drivers list occurs only once in the rotation.
std::vector<EglDevice> orderDevicesForRank(const std::vector<EglDevice>& devices, int rank);

}  // namespace gpuhist::gl
