#include "gl/NativeContext.h"

#include "gl/context/WindowSystem.h"

namespace gpuhist::gl {

NativeContext NativeContext::current() {
  if (const Glx* glx = Glx::load(); glx != nullptr && glx->getCurrentContext() != nullptr) {
    return {System::Glx, glx->getCurrentDisplay(), glx->getCurrentDrawable(),
            glx->getCurrentReadDrawable(), glx->getCurrentContext()};
  }
  if (const Egl* egl = Egl::load(); egl != nullptr && egl->getCurrentContext() != nullptr) {
    return {System::Egl, egl->getCurrentDisplay(), egl->getCurrentSurface(Egl::kDraw),
            egl->getCurrentSurface(Egl::kRead), egl->getCurrentContext()};
  }
  if (const Wgl* wgl = Wgl::load(); wgl != nullptr && wgl->getCurrentContext() != nullptr) {
    return fromWgl(wgl->getCurrentDeviceContext(), wgl->getCurrentContext());
  }
  return {};
}

NativeContext NativeContext::fromEgl(void* display, void* context) {
  return {System::Egl, display, nullptr, nullptr, context};
}

NativeContext NativeContext::fromWgl(void* deviceContext, void* context) {
  return {System::Wgl, nullptr, deviceContext, deviceContext, context};
}

bool NativeContext::makeCurrent() const noexcept {
  const NativeContext before = current();
  if (before == *this && before.draw_ == draw_) {
    return true;
  }
  if (before.system_ != system_) {
    NativeContext(before.system_, before.display_, nullptr, nullptr, nullptr).bind();
  }
  return bind();
}

bool NativeContext::bind() const noexcept {
  switch (system_) {
    case System::Glx:
      return Glx::load()->makeContextCurrent(display_, draw_, read_, context_) != 0;
    case System::Egl:
      return Egl::load()->makeCurrent(display_, draw_, read_, context_) != 0;
    case System::Wgl:
      return Wgl::load()->makeCurrent(draw_, context_) != 0;
    default:
      return true;
  }
}

Context::Function NativeContext::function(const char* name) {
  switch (current().system_) {
    case System::Glx:
      return Glx::load()->getProcAddress(name);
    case System::Egl:
      return Egl::load()->getProcAddress(name);
    case System::Wgl:
      return Wgl::load()->findFunction(name).address;
    default:
      return getFallbackProcAddress(name);
  }
}

}  // namespace gpuhist::gl
