#pragma once

#include <array>
#include <cstdint>

struct GladGLContext;

namespace gpuhist::gl {

/// The number of storage blocks that OpenGL 4.3 guarantees per compute shader. No other is bound.
constexpr unsigned kBindingCount = 8;

/// Saves and restores all context state that this layer modifies.
class SavedGlState {
public:
  void save(const GladGLContext& gl);
  void restore(const GladGLContext& gl) const;

private:
  struct Binding {
    std::int32_t buffer = 0;
    std::int64_t start = 0;
    std::int64_t size = 0;
  };

  std::int32_t program_ = 0;
  std::int32_t readBuffer_ = 0;
  std::int32_t writeBuffer_ = 0;
  std::int32_t storageBuffer_ = 0;
  std::array<Binding, kBindingCount> bindings_;
};

}  // namespace gpuhist::gl
