#pragma once

#include <cstdint>

#include "gl/Context.h"

namespace gpuhist::gl {

// The platform-dependent code: the EGL, GLX and WGL entry points that are used, loaded at run time.
// They are declared here so that the library builds and loads where none exists. Every handle is
// the size of a pointer.

/// The address of a function, or null. It converts to any function pointer type.
struct Symbol {
  Context::Function address;

  template <class Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address);
  }
};

/// A library that stays loaded until the process exits.
class SharedLibrary {
public:
  explicit SharedLibrary(const char* name);
  Symbol find(const char* name);
  /// Whether every call of `find` succeeded.
  bool isComplete() const { return isComplete_; }

private:
  void* handle_;
  bool isComplete_ = true;
};

struct Egl {
  static constexpr unsigned kOpenGlApi = 0x30A2;
  static constexpr unsigned kPlatformDevice = 0x313F;
  static constexpr std::int32_t kNone = 0x3038;
  static constexpr std::int32_t kConfigId = 0x3028;
  static constexpr std::int32_t kExtensions = 0x3055;
  static constexpr std::int32_t kDraw = 0x3059;
  static constexpr std::int32_t kRead = 0x305A;
  static constexpr std::int32_t kMajorVersion = 0x3098;
  static constexpr std::int32_t kMinorVersion = 0x30FB;
  static constexpr std::int32_t kResetNotification = 0x31BD;
  static constexpr std::int32_t kLoseContextOnReset = 0x31BF;
  static constexpr std::int32_t kDrmDeviceFile = 0x3233;

  /// Returns null if libEGL is unavailable.
  static const Egl* load();
  Symbol findExtension(const char* name) const {
    return {library.isComplete() ? getProcAddress(name) : nullptr};
  }

  SharedLibrary library{"libEGL.so.1"};
  Context::Function (*getProcAddress)(const char* name) = library.find("eglGetProcAddress");
  unsigned (*initialize)(void* display, std::int32_t* major,
                         std::int32_t* minor) = library.find("eglInitialize");
  unsigned (*bindApi)(unsigned api) = library.find("eglBindAPI");
  unsigned (*queryApi)() = library.find("eglQueryAPI");
  void* (*createContext)(void* display, void* config, void* share,
                         const std::int32_t* attributes) = library.find("eglCreateContext");
  unsigned (*destroyContext)(void* display, void* context) = library.find("eglDestroyContext");
  unsigned (*queryContext)(void* display, void* context, std::int32_t name,
                           std::int32_t* value) = library.find("eglQueryContext");
  unsigned (*makeCurrent)(void* display, void* draw, void* read,
                          void* context) = library.find("eglMakeCurrent");
  void* (*getCurrentContext)() = library.find("eglGetCurrentContext");
  void* (*getCurrentDisplay)() = library.find("eglGetCurrentDisplay");
  void* (*getCurrentSurface)(std::int32_t which) = library.find("eglGetCurrentSurface");
  // Extensions, which may be null.
  unsigned (*queryDevices)(std::int32_t capacity, void** devices,
                           std::int32_t* count) = findExtension("eglQueryDevicesEXT");
  const char* (*queryDeviceString)(void* device,
                                   std::int32_t name) = findExtension("eglQueryDeviceStringEXT");
  void* (*getPlatformDisplay)(unsigned platform, void* device, const std::int32_t* attributes) =
      findExtension("eglGetPlatformDisplayEXT");
};

struct Glx {
  /// Returns null if libGLX is unavailable.
  static const Glx* load();

  SharedLibrary library{"libGLX.so.0"};
  Context::Function (*getProcAddress)(const char* name) = library.find("glXGetProcAddressARB");
  int (*makeContextCurrent)(void* display, void* draw, void* read,
                            void* context) = library.find("glXMakeContextCurrent");
  void* (*getCurrentContext)() = library.find("glXGetCurrentContext");
  void* (*getCurrentDisplay)() = library.find("glXGetCurrentDisplay");
  void* (*getCurrentDrawable)() = library.find("glXGetCurrentDrawable");
  void* (*getCurrentReadDrawable)() = library.find("glXGetCurrentReadDrawable");
  void* (*getConfigs)(void* display, int screen, int* count) = library.find("glXGetFBConfigs");
};

struct Wgl {
  /// Returns null except on Windows.
  static const Wgl* load();
  /// Looks up a function of the current context. `getProcAddress` lacks those of OpenGL 1.1.
  Symbol findFunction(const char* name) const;

  SharedLibrary library{"opengl32.dll"};
  Context::Function (*getProcAddress)(const char* name) = library.find("wglGetProcAddress");
  void* (*createContext)(void* deviceContext) = library.find("wglCreateContext");
  int (*deleteContext)(void* context) = library.find("wglDeleteContext");
  int (*makeCurrent)(void* deviceContext, void* context) = library.find("wglMakeCurrent");
  void* (*getCurrentContext)() = library.find("wglGetCurrentContext");
  void* (*getCurrentDeviceContext)() = library.find("wglGetCurrentDC");
};

/// Whether a window can get an OpenGL context: from the X display if one is open, else from EGL.
bool canCreateOpenGlWindow();

/// Looks up a GL function of an OSMesa context.
Context::Function getFallbackProcAddress(const char* name);

}  // namespace gpuhist::gl
