#include "adapters/device/WindowDevices.h"

#include <vtkRenderWindow.h>
#include <vtkWeakPointer.h>

#include <algorithm>
#include <format>

#include "adapters/device/RenderWindowProvider.h"
#include "adapters/device/WindowContext.h"

namespace gpuhist {

DeviceQuery::HostDeviceFinder WindowDevices::makeFinder(vtkRenderWindow* window) {
  return [this, preferred = vtkWeakPointer<vtkRenderWindow>(window)](const DeviceQuery& query,
                                                                     std::string& rejections) {
    return find(preferred, query, rejections);
  };
}

std::shared_ptr<SharedDevice> WindowDevices::find(vtkRenderWindow* preferred,
                                                  const DeviceQuery& query,
                                                  std::string& rejections) {
  if (!isMainThread()) {
    rejections += "\nRender windows: They are used only from the main thread.";
    return nullptr;
  }
  std::erase_if(windowDevices_, [](const WindowDevice& entry) { return !entry.device->alive(); });
  const auto tryWindow = [&](vtkRenderWindow* window, const char* role) {
    try {
      return query.requireUsable(getWindowDevice(window));
    } catch (const DeviceError& error) {
      rejections += std::format("\n{}: {}", role, error.what());
      return std::shared_ptr<SharedDevice>();
    }
  };

  if (auto device = preferred ? tryWindow(preferred, "RenderWindow") : nullptr) {
    return device;
  }
  prepareApplicationWindows(query.mayCreate);
  std::vector<vtkRenderWindow*> windows = listApplicationWindows();
  std::erase(windows, nullptr);
  // Each view has its own context. Prefer the one used first, which holds the resident columns.
  const auto getUseOrder = [&](vtkRenderWindow* window) {
    return std::ranges::find_if(windowDevices_, [&](const WindowDevice& entry) {
      return entry.context->belongsTo(window);
    });
  };
  std::ranges::stable_sort(windows, {}, getUseOrder);
  for (vtkRenderWindow* window : windows) {
    const bool isFirstUse = getUseOrder(window) == windowDevices_.end();
    if (auto device = tryWindow(window, "Window of the application")) {
      // Later updates use this window, so the private context's buffers are no longer needed.
      if (const auto privateDevice = isFirstUse ? pool_.getPrivateDevice() : nullptr) {
        privateDevice->releaseAll();
      }
      return device;
    }
  }
  return nullptr;
}

std::shared_ptr<SharedDevice> WindowDevices::getWindowDevice(vtkRenderWindow* window) {
  if (!WindowContext::isLive(window)) {
    throw DeviceError("The window has no OpenGL context. It gets one when it first renders.");
  }
  for (const WindowDevice& entry : windowDevices_) {
    if (entry.context->belongsTo(window)) {
      return entry.device;
    }
  }
  auto newContext = std::make_unique<WindowContext>(window);
  WindowContext* context = newContext.get();
  auto device = std::make_shared<SharedDevice>(std::move(newContext), "host context");
  context->setCloseCallback([owner = device.get()] { owner->releaseAll(); });
  windowDevices_.push_back({context, device});
  return device;
}

void WindowDevices::releaseExpired() noexcept {
  if (isMainThread()) {
    for (const WindowDevice& entry : windowDevices_) {
      entry.device->releaseExpired();
    }
  }
}

}  // namespace gpuhist
