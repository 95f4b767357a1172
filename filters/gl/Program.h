#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gl/Buffer.h"
#include "gl/ShaderSource.h"

namespace gpuhist::gl {

/// The kind of later access that must observe earlier shader writes; see `glMemoryBarrier`.
enum class Barrier { Storage, Uniform, Image, BufferUpdate, All };

/// Makes earlier shader writes on `device` visible to later accesses of the given `kind`.
void barrier(Device& device, Barrier kind);
/// Submits the queued commands of `device`, without waiting for their completion.
void flush(Device& device);

/// Owns a compute program. Its GLSL may call `uvec3 invocation()`, which returns the global
/// invocation index, and `bool isInvocationInRange()`, which compares it with the counts that were
/// passed to `dispatch`.
class Program {
public:
  /// Compiles and links a program.
  /// @param device Must outlive the program.
  /// @param source The GLSL source and the workgroup size.
  /// @throws DeviceError with the compiler's log, which refers to the files and lines of `source`.
  Program(Device& device, const ProgramSource& source);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// The workgroup size, as the driver reports it.
  const std::array<std::uint32_t, 3>& localSize() const { return localSize_; }

  /// Sets `uniform` to `value`, whose type must match. Inactive or unknown uniforms are ignored.
  void set(std::string_view uniform, std::uint32_t value);
  void set(std::string_view uniform, std::int32_t value);
  void set(std::string_view uniform, float value);
  void set(std::string_view uniform, const std::array<std::uint32_t, 2>& value);
  void set(std::string_view uniform, const std::array<std::uint32_t, 3>& value);

  /// Records `owner` as the owner of the uniform values of a shared program.
  /// @return True if the owner changed, in which case `owner` must set its uniforms again.
  bool exchangeUniformOwner(const std::shared_ptr<void>& owner) {
    return std::exchange(uniformOwner_, owner).lock() != owner;
  }

  /// Starts x * y * z invocations, rounded up to whole workgroups. Counts that exceed the device's
  /// workgroup limit are split into several dispatches; `invocation()` accounts for that.
  /// @param buffers At most 8 ranges. `buffers[i]` is bound to storage binding i, unless its buffer
  /// is 0.
  /// @param x,y,z The invocation counts, each at most 2^32 - 1024. `y` and `z` default to 1.
  /// Nothing runs if a count is not positive.
  /// @throws std::out_of_range if a count or the size of `buffers` exceeds its limit.
  /// @throws DeviceError if OpenGL reports an error.
  void dispatch(const std::vector<BufferRange>& buffers, std::int64_t x, std::int64_t y = 1,
                std::int64_t z = 1);

private:
  struct Uniform {
    int location;
    std::optional<std::array<std::uint32_t, 3>> words{};
  };

  /// Calls `send(functions, location)` unless the uniform is unused or already has the value.
  template <class Value, class Setter>
  void updateUniform(std::string_view name, const Value& value, const Setter& setter);

  Device& device_;
  std::weak_ptr<void> uniformOwner_;
  unsigned name_ = 0;
  std::array<std::uint32_t, 3> localSize_{};
  std::map<std::string, Uniform, std::less<>> uniforms_;
};

}  // namespace gpuhist::gl
