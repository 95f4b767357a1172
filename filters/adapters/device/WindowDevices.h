#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/DevicePool.h"

class vtkRenderWindow;

namespace gpuhist {

class WindowContext;

/// One device for each render window that was used. Off the main thread, there are none.
class WindowDevices {
public:
  explicit WindowDevices(DevicePool& pool) : pool_(pool) {}

  /// Tries `window`, unless it is null or has been deleted, and then the application's windows.
  DeviceQuery::HostDeviceFinder makeFinder(vtkRenderWindow* window);
  void releaseExpired() noexcept;

private:
  struct WindowDevice {
    const WindowContext* context;
    std::shared_ptr<SharedDevice> device;
  };

  std::shared_ptr<SharedDevice> find(vtkRenderWindow* preferred, const DeviceQuery& query,
                                     std::string& rejections);
  /// Throws `DeviceError` if the window has no context that can be made current.
  std::shared_ptr<SharedDevice> getWindowDevice(vtkRenderWindow* window);

  DevicePool& pool_;
  std::vector<WindowDevice> windowDevices_;
};

}  // namespace gpuhist
