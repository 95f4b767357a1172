#pragma once

#ifdef _WIN32

#include <memory>

#include "gl/Context.h"
#include "gl/NativeContext.h"

namespace gpuhist::gl {

/// A private OpenGL 4.3 context on a hidden window. Any thread may enter it, but only one at a
/// time.
class WglContext : public Context {
public:
  /// @param rank Ignored, because Windows selects the GPU.
  /// @throws DeviceError if the driver does not support OpenGL 4.3.
  explicit WglContext(int rank = 0);
  ~WglContext() override;
  WglContext(const WglContext&) = delete;
  WglContext& operator=(const WglContext&) = delete;

  /// Returns true: WGL identifies the renderer only once a context exists.
  static bool mayFindGpu() { return true; }

  void enter() override;
  void leave() noexcept override;
  Function function(const char* name) override;

private:
  class HiddenWindow;

  std::unique_ptr<HiddenWindow> window_;
  void* context_ = nullptr;
  NativeContext previous_;
};

}  // namespace gpuhist::gl

#endif
