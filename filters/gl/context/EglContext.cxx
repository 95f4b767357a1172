#include "gl/EglContext.h"

#include <algorithm>
#include <array>
#include <format>
#include <string>

#include "core/base/Errors.h"
#include "gl/context/EglDevices.h"
#include "gl/context/WindowSystem.h"

namespace gpuhist::gl {
namespace {

/// Creates a core profile context, which is EGL's default, with no framebuffer configuration.
void* createContext(const Egl& egl, void* display) {
  std::array attributes{
      Egl::kMajorVersion,       4,         Egl::kMinorVersion, 3, Egl::kResetNotification,
      Egl::kLoseContextOnReset, Egl::kNone};
  const unsigned previousApi = egl.queryApi();
  egl.bindApi(Egl::kOpenGlApi);
  void* context = egl.createContext(display, nullptr, nullptr, attributes.data());
  if (context == nullptr) {
    attributes[4] = Egl::kNone;  // Not every driver can report a reset of the GPU.
    context = egl.createContext(display, nullptr, nullptr, attributes.data());
  }
  egl.bindApi(previousApi);
  return context;
}

}  // namespace

EglContext::EglContext(int rank) {
  std::string reasons;
  for (const EglDevice& device : orderDevicesForRank(listEglDevices(), rank)) {
    const Egl& egl = *Egl::load();
    display_ = openEglDisplay(device);
    context_ = display_ != nullptr ? createContext(egl, display_) : nullptr;
    if (context_ != nullptr) {
      egl.queryContext(display_, context_, Egl::kConfigId, &configId_);
      return;
    }
    reasons +=
        std::format(" The {} {}.", device.software ? "software device" : "GPU " + device.file,
                    display_ == nullptr ? "failed in eglInitialize" : "has no OpenGL 4.3 context");
  }
  throw DeviceError(reasons.empty() ? "libEGL is not installed, or it lists no device."
                                    : "No EGL device is usable." + reasons);
}

// The display stays initialized: terminating it would also destroy the application's contexts.
EglContext::~EglContext() {
  if (EglContext::alive()) {
    Egl::load()->destroyContext(display_, context_);
  }
}

bool EglContext::mayFindGpu() {
  return !std::ranges::all_of(listEglDevices(), &EglDevice::software);
}

// A later application context may reuse the handle, but its configuration ID will differ.
bool EglContext::alive() const {
  std::int32_t configId = 0;
  if (Egl::load()->queryContext(display_, context_, Egl::kConfigId, &configId) == 0 ||
      configId != configId_) {
    lost_ = true;
  }
  return !lost_;
}

void EglContext::enter() {
  previous_ = NativeContext::current();
  if (!alive() || !NativeContext::fromEgl(display_, context_).makeCurrent()) {
    previous_.makeCurrent();
    throw DeviceError("The EGL context is lost.");
  }
}

void EglContext::leave() noexcept {
  previous_.makeCurrent();
}

Context::Function EglContext::function(const char* name) {
  return Egl::load()->getProcAddress(name);
}

}  // namespace gpuhist::gl
