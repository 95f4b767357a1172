#pragma once

#include "gl/Context.h"

namespace gpuhist::gl {

/// A handle to a GLX, EGL or WGL context and its surfaces. On other window systems it is always
/// null.
class NativeContext {
public:
  /// Creates a null handle.
  NativeContext() = default;
  static NativeContext current();
  /// An EGL context without surfaces.
  static NativeContext fromEgl(void* display, void* context);
  static NativeContext fromWgl(void* deviceContext, void* context);

  /// Makes this context current, and returns whether that succeeded. GLX and EGL are mutually
  /// exclusive on a thread, so a context of the other system is released first.
  bool makeCurrent() const noexcept;
  bool operator==(const NativeContext& other) const { return context_ == other.context_; }

  /// Looks up a GL function of the current context.
  static Context::Function function(const char* name);

private:
  enum class System { None, Glx, Egl, Wgl };

  NativeContext(System system, void* display, void* draw, void* read, void* context)
      : system_(system), display_(display), draw_(draw), read_(read), context_(context) {}
  bool bind() const noexcept;

  System system_ = System::None;
  void* display_ = nullptr;
  void* draw_ = nullptr;
  void* read_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace gpuhist::gl
