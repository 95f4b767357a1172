#include "gl/context/WindowSystem.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <algorithm>

#include "gl/context/EglDevices.h"

namespace gpuhist::gl {

#ifdef _WIN32
SharedLibrary::SharedLibrary(const char* name) : handle_(LoadLibraryA(name)) {}
#else
SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {}
#endif

Symbol SharedLibrary::find(const char* name) {
#ifdef _WIN32
  const FARPROC address =
      handle_ != nullptr ? GetProcAddress(static_cast<HMODULE>(handle_), name) : nullptr;
#else
  void* address = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
#endif
  isComplete_ = isComplete_ && address != nullptr;
  return {reinterpret_cast<Context::Function>(address)};
}

const Egl* Egl::load() {
  static const Egl egl;
  return egl.library.isComplete() ? &egl : nullptr;
}

const Glx* Glx::load() {
  static const Glx glx;
  return glx.library.isComplete() ? &glx : nullptr;
}

const Wgl* Wgl::load() {
#ifdef _WIN32
  static const Wgl wgl;
  return wgl.library.isComplete() ? &wgl : nullptr;
#else
  return nullptr;
#endif
}

Symbol Wgl::findFunction(const char* name) const {
  const Context::Function function = getProcAddress(name);
  return function != nullptr ? Symbol{function} : SharedLibrary(library).find(name);
}

bool canCreateOpenGlWindow() {
#if defined(_WIN32)
  return true;
#elif defined(__APPLE__)
  return false;  // macOS has no OpenGL 4.3.
#else
  SharedLibrary xlib("libX11.so.6");
  void* (*openDisplay)(const char*) = xlib.find("XOpenDisplay");
  int (*release)(void*) = xlib.find("XFree");
  // Never closed: an X server resets when its last client disconnects, and rejects connections
  // during the reset.
  static void* const display = xlib.isComplete() ? openDisplay(nullptr) : nullptr;
  if (display == nullptr) {
    return std::ranges::any_of(listEglDevices(), [](const EglDevice& device) {
      return openEglDisplay(device) != nullptr;
    });
  }
  int count = 0;
  if (Glx::load() != nullptr) {
    release(Glx::load()->getConfigs(display, 0, &count));
  }
  return count > 0;
#endif
}

Context::Function getFallbackProcAddress(const char* name) {
#ifdef _WIN32
  SharedLibrary library("osmesa.dll");
#else
  SharedLibrary library(nullptr);
#endif
  Context::Function (*loader)(const char*) = library.find("OSMesaGetProcAddress");
  const Context::Function function = loader != nullptr ? loader(name) : nullptr;
  return function != nullptr ? function : library.find(name).address;
}

}  // namespace gpuhist::gl
