#pragma once

#include <vtkSmartPointer.h>
#include <vtkWeakPointer.h>

#include <functional>

#include "gl/Context.h"
#include "gl/NativeContext.h"

class vtkOpenGLRenderWindow;
class vtkRenderWindow;
class vtkTextureObject;

namespace gpuhist {

/// The present context of a render window. If the window recreates its context, that needs a new
/// object. For the main thread only. Must not be destroyed while `alive` returns true.
class WindowContext final : public gl::Context {
public:
  /// Whether `window` has a context. A window gets one when it first renders.
  static bool isLive(vtkRenderWindow* window);

  /// `window` must satisfy `isLive`. Throws `DeviceError` if its context cannot be made current.
  explicit WindowContext(vtkRenderWindow* window);
  ~WindowContext() override;
  WindowContext(const WindowContext&) = delete;
  WindowContext& operator=(const WindowContext&) = delete;

  bool belongsTo(const vtkRenderWindow* window) const;
  /// Sets a callback that runs just before the window releases its context. It may still enter it.
  void setCloseCallback(std::function<void()> callback);

  bool alive() const override;
  void enter() override;
  void leave() noexcept override;
  Function function(const char* name) override;

private:
  enum class LifecycleState { Open, Closing, Closed };

  void switchToWindow();
  void close();

  vtkWeakPointer<vtkOpenGLRenderWindow> window_;
  vtkSmartPointer<vtkTextureObject> observer_;
  std::function<void()> closeCallback_;
  LifecycleState state_ = LifecycleState::Open;
  gl::NativeContext native_;

  bool switched_ = false;
  gl::NativeContext previousContext_;
  vtkWeakPointer<vtkRenderWindow> previousToolkitWindow_;
};

}  // namespace gpuhist
