#include "gl/context/EglDevices.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "gl/context/WindowSystem.h"

namespace gpuhist::gl {

std::vector<EglDevice> listEglDevices() {
  const Egl* egl = Egl::load();
  std::int32_t count = 0;
  if (egl == nullptr || egl->queryDevices == nullptr || egl->queryDeviceString == nullptr ||
      egl->getPlatformDisplay == nullptr || egl->queryDevices(0, nullptr, &count) == 0) {
    return {};
  }
  std::vector<void*> handles(count);
  egl->queryDevices(count, handles.data(), &count);
  handles.resize(count);

  std::vector<EglDevice> devices;
  for (void* handle : handles) {
    const char* extensions = egl->queryDeviceString(handle, Egl::kExtensions);
    const auto hasExtension = [extensions](const char* name) {
      return extensions != nullptr && std::strstr(extensions, name) != nullptr;
    };
    const bool software = hasExtension("EGL_MESA_device_software");
    const char* file = !software && hasExtension("EGL_EXT_device_drm")
                           ? egl->queryDeviceString(handle, Egl::kDrmDeviceFile)
                           : nullptr;
    devices.push_back({handle, software, file != nullptr ? file : ""});
  }
  return devices;
}

void* openEglDisplay(const EglDevice& device) {
  const Egl& egl = *Egl::load();
  void* display = egl.getPlatformDisplay(Egl::kPlatformDevice, device.handle, nullptr);
  return display != nullptr && egl.initialize(display, nullptr, nullptr) != 0 ? display : nullptr;
}

std::vector<EglDevice> orderDevicesForRank(const std::vector<EglDevice>& devices, int rank) {
  std::vector<EglDevice> order;
  std::vector<EglDevice> duplicates;
  std::vector<EglDevice> software;
  std::set<std::string> files;
  for (const EglDevice& device : devices) {
    const bool isDuplicate = !device.file.empty() && !files.insert(device.file).second;
    (device.software ? software : isDuplicate ? duplicates : order).push_back(device);
  }
  if (!order.empty()) {
    std::rotate(order.begin(), order.begin() + std::max(rank, 0) % order.size(), order.end());
  }
  order.insert(order.end(), duplicates.begin(), duplicates.end());
  order.insert(order.end(), software.begin(), software.end());
  return order;
}

}  // namespace gpuhist::gl
