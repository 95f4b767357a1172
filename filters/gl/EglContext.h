#pragma once

#include <atomic>
#include <cstdint>

#include "gl/Context.h"
#include "gl/NativeContext.h"

namespace gpuhist::gl {

/// A private, headless OpenGL 4.3 context. Any thread may enter it, but only one at a time.
class EglContext : public Context {
public:
  /// Creates the context on a GPU, or on a software renderer if no GPU is usable.
  /// @param rank Selects the GPU that is tried first, modulo the GPU count. The default is 0.
  /// @throws DeviceError if libEGL is missing or no device supports OpenGL 4.3.
  explicit EglContext(int rank = 0);
  ~EglContext() override;
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

  /// Whether EGL lists a device that is not a software renderer.
  static bool mayFindGpu();

  /// Returns false after any `eglTerminate` call on the display, which is process-wide.
  bool alive() const override;

  void enter() override;
  void leave() noexcept override;
  Function function(const char* name) override;

private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  std::int32_t configId_ = 0;
  mutable std::atomic<bool> lost_{false};
  NativeContext previous_;
};

}  // namespace gpuhist::gl
