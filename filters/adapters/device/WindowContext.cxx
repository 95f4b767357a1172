#include "adapters/device/WindowContext.h"

#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkObjectFactory.h>
#include <vtkTextureObject.h>

#include <utility>

#include "adapters/device/RenderWindowProvider.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

/// An empty texture that observes the release of a context. A window notifies its textures before
/// it destroys its context, and ParaView 5.11 installs no header for a more direct notification.
class vtkContextReleaseObserver : public vtkTextureObject {
public:
  static vtkContextReleaseObserver* New();
  vtkTypeMacro(vtkContextReleaseObserver, vtkTextureObject);
  void ReleaseGraphicsResources(vtkWindow* /*window*/) override { onRelease(); }

  std::function<void()> onRelease;
};
vtkStandardNewMacro(vtkContextReleaseObserver);

/// Reads a flag that has no getter in VTK 9.2. On X11, `Finalize` does not reset the public state.
struct RenderWindowAccessor : vtkOpenGLRenderWindow {
  static bool isInitialized(const vtkOpenGLRenderWindow& window) {
    return window.*(&RenderWindowAccessor::Initialized);
  }
};

/// Not null if a toolkit such as Qt owns the context. The toolkit tracks the current context, so
/// any lasting change of context must go through it.
vtkGenericOpenGLRenderWindow* asToolkitWindow(vtkRenderWindow* window) {
  return vtkGenericOpenGLRenderWindow::SafeDownCast(window);
}

vtkRenderWindow* findCurrentToolkitWindow() {
  for (vtkRenderWindow* window : listApplicationWindows()) {
    if (asToolkitWindow(window) != nullptr && WindowContext::isLive(window) &&
        window->IsCurrent()) {
      return window;
    }
  }
  return nullptr;
}

}  // namespace

bool WindowContext::isLive(vtkRenderWindow* window) {
  const auto* glWindow = vtkOpenGLRenderWindow::SafeDownCast(window);
  auto* toolkitWindow = asToolkitWindow(window);
  return glWindow != nullptr && RenderWindowAccessor::isInitialized(*glWindow) &&
         (toolkitWindow == nullptr || toolkitWindow->GetReadyForRendering());
}

WindowContext::WindowContext(vtkRenderWindow* window)
    : window_(vtkOpenGLRenderWindow::SafeDownCast(window)) {
  switchToWindow();
  native_ = gl::NativeContext::current();
  auto observer = vtkSmartPointer<vtkContextReleaseObserver>::New();
  observer->onRelease = [this] { close(); };
  observer->SetContext(window_);
  observer_ = observer;
  leave();
}

WindowContext::~WindowContext() = default;

bool WindowContext::belongsTo(const vtkRenderWindow* window) const {
  return alive() && window_.GetPointer() == window;
}

void WindowContext::setCloseCallback(std::function<void()> callback) {
  closeCallback_ = std::move(callback);
}

bool WindowContext::alive() const {
  return state_ != LifecycleState::Closed;
}

void WindowContext::enter() {
  const auto isCurrent = [this] { return gl::NativeContext::current() == native_; };
  switched_ = false;
  if (state_ == LifecycleState::Closing && isCurrent()) {
    return;  // The window may be partially destroyed.
  }
  if (state_ != LifecycleState::Open || !isLive(window_)) {
    throw DeviceError("The render window was closed.");
  }
  const bool knownToWindowSystem = !(native_ == gl::NativeContext());
  if (knownToWindowSystem && isCurrent()) {
    return;
  }
  switchToWindow();
  if (!isCurrent()) {
    leave();
    throw DeviceError("The render window lost its OpenGL context.");
  }
}

void WindowContext::switchToWindow() {
  switched_ = true;
  previousContext_ = gl::NativeContext::current();
  previousToolkitWindow_ = findCurrentToolkitWindow();
  // A GLX context cannot be made current while an EGL context is, and vice versa.
  gl::NativeContext().makeCurrent();
  window_->MakeCurrent();
  if (!window_->IsCurrent()) {
    previousContext_.makeCurrent();
    throw DeviceError("The render window's OpenGL context cannot be made current.");
  }
}

void WindowContext::leave() noexcept {
  if (!switched_) {
    return;
  }
  if (asToolkitWindow(window_) == nullptr) {
    previousContext_.makeCurrent();
  } else if (previousToolkitWindow_ != nullptr) {
    previousToolkitWindow_->MakeCurrent();
  }
}

gl::Context::Function WindowContext::function(const char* name) {
  return gl::NativeContext::function(name);
}

void WindowContext::close() {
  state_ = LifecycleState::Closing;
  if (closeCallback_) {
    closeCallback_();
  }
  state_ = LifecycleState::Closed;
}

}  // namespace gpuhist
