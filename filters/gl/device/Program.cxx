#include "gl/Program.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <stdexcept>

#include "core/base/IntegerMath.h"
#include "gl/context/GlFunctions.h"
#include "gl/context/SavedGlState.h"
#include "gl/device/DeviceResources.h"
#include "gl/kernel/ProgramBinaries.h"

namespace gpuhist::gl {

void barrier(Device& device, Barrier kind) {
  constexpr std::array<GLbitfield, 5> kBits{GL_SHADER_STORAGE_BARRIER_BIT, GL_UNIFORM_BARRIER_BIT,
                                            GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
                                            GL_BUFFER_UPDATE_BARRIER_BIT, GL_ALL_BARRIER_BITS};
  const Device::Scope scope(device);
  device.functions().MemoryBarrier(kBits.at(static_cast<std::size_t>(kind)));
}

void flush(Device& device) {
  const Device::Scope scope(device);
  device.functions().Flush();
}

namespace {

/// Deletes `program` if it throws.
void compileAndLink(const GlFunctions& gl, GLuint program, const ProgramSource& source,
                    const std::string& text) {
  const char* characters = text.c_str();
  const GLuint shader = gl.CreateShader(GL_COMPUTE_SHADER);
  gl.ShaderSource(shader, 1, &characters, nullptr);
  gl.CompileShader(shader);
  gl.AttachShader(program, shader);
  gl.LinkProgram(program);
  gl.DeleteShader(shader);  // Deletion is deferred until the program is deleted.
  GLint isLinked = GL_FALSE;
  gl.GetProgramiv(program, GL_LINK_STATUS, &isLinked);
  if (isLinked == GL_FALSE) {
    std::array<char, 4096> log{};
    GLint isCompiled = GL_FALSE;
    gl.GetShaderiv(shader, GL_COMPILE_STATUS, &isCompiled);
    if (isCompiled == GL_FALSE) {
      gl.GetShaderInfoLog(shader, log.size(), nullptr, log.data());
    } else {
      gl.GetProgramInfoLog(program, log.size(), nullptr, log.data());
    }
    gl.DeleteProgram(program);
    throw DeviceFault("A compute shader did not compile:\n" + source.mapLogLineNumbers(log.data()));
  }
}

}  // namespace

Program::Program(Device& device, const ProgramSource& source) : device_(device) {
  const Device::Scope scope(device);
  const GlFunctions& gl = device.functions();
  const DeviceResources& resources = device.resources();
  const std::string text = source.assemble();
  name_ = gl.CreateProgram();
  if (resources.binarySource == nullptr || !resources.binarySource->load(device, text, name_)) {
    compileAndLink(gl, name_, source, text);
  }
  if (resources.binaryDestination != nullptr) {
    resources.binaryDestination->save(device, text, name_);
  }
  std::array<GLint, 3> localSize{1, 1, 1};
  gl.GetProgramiv(name_, GL_COMPUTE_WORK_GROUP_SIZE, localSize.data());
  std::ranges::copy(localSize, localSize_.begin());
}

Program::~Program() {
  device_.deleteGlObjects([this] { device_.functions().DeleteProgram(name_); });
}

template <class Value, class Setter>
void Program::updateUniform(std::string_view name, const Value& value, const Setter& setter) {
  auto entry = uniforms_.find(name);
  if (entry == uniforms_.end()) {
    const Device::Scope scope(device_);
    const std::string text(name);
    entry = uniforms_
                .emplace(text, Uniform{device_.functions().GetUniformLocation(name_, text.c_str())})
                .first;
  }
  auto& [location, cachedWords] = entry->second;
  std::array<std::uint32_t, 3> words{};
  std::memcpy(words.data(), &value, sizeof(value));
  if (location >= 0 && cachedWords != words) {
    const Device::Scope scope(device_);
    setter(device_.functions(), location);
    cachedWords = words;
  }
}

void Program::set(std::string_view uniform, std::uint32_t value) {
  updateUniform(uniform, value, [&](const GlFunctions& gl, int uniformLocation) {
    gl.ProgramUniform1ui(name_, uniformLocation, value);
  });
}

void Program::set(std::string_view uniform, std::int32_t value) {
  updateUniform(uniform, value, [&](const GlFunctions& gl, int uniformLocation) {
    gl.ProgramUniform1i(name_, uniformLocation, value);
  });
}

void Program::set(std::string_view uniform, float value) {
  updateUniform(uniform, value, [&](const GlFunctions& gl, int uniformLocation) {
    gl.ProgramUniform1f(name_, uniformLocation, value);
  });
}

void Program::set(std::string_view uniform, const std::array<std::uint32_t, 2>& value) {
  updateUniform(uniform, value, [&](const GlFunctions& gl, int uniformLocation) {
    gl.ProgramUniform2uiv(name_, uniformLocation, 1, value.data());
  });
}

void Program::set(std::string_view uniform, const std::array<std::uint32_t, 3>& value) {
  updateUniform(uniform, value, [&](const GlFunctions& gl, int uniformLocation) {
    gl.ProgramUniform3uiv(name_, uniformLocation, 1, value.data());
  });
}

void Program::dispatch(const std::vector<BufferRange>& buffers, std::int64_t x, std::int64_t y,
                       std::int64_t z) {
  if (std::min({x, y, z}) <= 0) {
    return;
  }
  // Invocation indices in the last workgroup must not overflow 32 bits.
  const std::int64_t maxInvocationCount = (std::int64_t{1} << 32) - 1024;
  if (std::max({x, y, z}) > maxInvocationCount || buffers.size() > kBindingCount) {
    throw std::out_of_range(std::format(
        "The dispatch has {} x {} x {} invocations and {} buffers, but the limits are {} "
        "invocations per axis and {} buffers.",
        x, y, z, buffers.size(), maxInvocationCount, kBindingCount));
  }
  const Device::Scope scope(device_);
  const GlFunctions& gl = device_.functions();
  gl.UseProgram(name_);
  for (GLuint binding = 0; binding < buffers.size(); ++binding) {
    if (const BufferRange& range = buffers[binding]; range.buffer != 0) {
      gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, range.buffer,
                         static_cast<GLintptr>(range.offset), static_cast<GLsizeiptr>(range.size));
    }
  }
  using Uvec3 = std::array<std::uint32_t, 3>;
  const auto makeUvec3 = [](std::int64_t i, std::int64_t j, std::int64_t k) {
    return Uvec3{static_cast<GLuint>(i), static_cast<GLuint>(j), static_cast<GLuint>(k)};
  };
  const auto step = [&](int axis) {
    return std::int64_t{device_.limits().maxWorkgroupsPerAxis} * localSize_[axis];
  };
  const auto countWorkgroups = [&](int axis, std::int64_t remainingCount) {
    return static_cast<GLuint>(
        divideRoundingUp(std::min(remainingCount, step(axis)), localSize_[axis]));
  };
  set("uInvocationCount", makeUvec3(x, y, z));
  for (std::int64_t k = 0; k < z; k += step(2)) {
    for (std::int64_t j = 0; j < y; j += step(1)) {
      for (std::int64_t i = 0; i < x; i += step(0)) {
        set("uInvocationOffset", makeUvec3(i, j, k));
        gl.DispatchCompute(countWorkgroups(0, x - i), countWorkgroups(1, y - j),
                           countWorkgroups(2, z - k));
      }
    }
  }
  throwIfFailed(gl);
}

}  // namespace gpuhist::gl
