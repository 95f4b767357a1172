#pragma once

namespace gpuhist::gl {

/// The interface through which a `Device` uses an OpenGL context. Implement it to run on the
/// application's context, or use `PrivateContext`.
class Context {
public:
  using Function = void (*)();

  virtual ~Context() = default;

  /// @return False, permanently, once the context is known to be destroyed. The default
  /// implementation returns true. An override must not make the context current.
  virtual bool alive() const { return true; }

  /// Makes the context current on the calling thread. Calls are never nested.
  /// @throws DeviceError if the context was destroyed.
  virtual void enter() = 0;

  /// Restores the context that was current before `enter`.
  virtual void leave() noexcept = 0;

  /// Returns the address of the GL function `name`. Called only between `enter` and `leave`.
  virtual Function function(const char* name) = 0;
};

}  // namespace gpuhist::gl
