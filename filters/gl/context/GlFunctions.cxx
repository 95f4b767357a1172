#include "gl/context/GlFunctions.h"

#include <algorithm>
#include <format>
#include <limits>
#include <string>

#include "core/base/IntegerMath.h"

namespace gpuhist::gl {
namespace {

std::uint32_t queryInteger(const GlFunctions& gl, GLenum name) {
  GLint values[4] = {};  // Some queries return several values.
  gl.GetIntegerv(name, values);
  return static_cast<std::uint32_t>(values[0]);
}

/// 60% of the free GPU memory. The remainder is left for the application's rendering.
std::uint64_t queryMemoryBudget(const GlFunctions& gl, std::uint64_t defaultBytes) {
  std::uint64_t freeKiB = 0;
  if (gl.NVX_gpu_memory_info != 0) {
    freeKiB = queryInteger(gl, GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX);
  } else if (gl.ATI_meminfo != 0) {
    freeKiB = queryInteger(gl, GL_VBO_FREE_MEMORY_ATI);
  }
  return freeKiB != 0 ? freeKiB * 1024 / 5 * 3 : defaultBytes;
}

}  // namespace

void throwIfFailed(const GlFunctions& gl) {
  const GLenum error = gl.GetError();
  if (error == GL_NO_ERROR) {
    return;
  }
  discardErrors(gl);
  if (error == GL_OUT_OF_MEMORY) {
    throw OutOfMemory();
  }
  constexpr GLenum kContextLost = 0x0507;  // Defined by OpenGL 4.5.
  throw DeviceFault(error == kContextLost
                        ? "The OpenGL context was reset: glGetError returned GL_CONTEXT_LOST."
                        : std::format("glGetError returned {:#06x}.", error));
}

void discardErrors(const GlFunctions& gl) {
  constexpr int kMaxErrorCount = 8;  // A lost context may report errors indefinitely.
  for (int i = 0; i < kMaxErrorCount && gl.GetError() != GL_NO_ERROR; ++i) {
  }
}

void requireComputeShaders(const GlFunctions& gl) {
  if (gl.VERSION_4_3 != 0) {
    return;
  }
  if (gl.VERSION_3_2 == 0) {
    throw DeviceError("The context is lost, or its OpenGL version is below 3.2.");
  }
  const std::string version =
      std::format("The context has OpenGL {}.{}", queryInteger(gl, GL_MAJOR_VERSION),
                  queryInteger(gl, GL_MINOR_VERSION));
  std::string missing;
  for (const auto& [name, isSupported] :
       {std::pair{"GL_ARB_compute_shader", gl.ARB_compute_shader},
        {"GL_ARB_separate_shader_objects", gl.ARB_separate_shader_objects},
        {"GL_ARB_shader_image_load_store", gl.ARB_shader_image_load_store},
        {"GL_ARB_shader_storage_buffer_object", gl.ARB_shader_storage_buffer_object}}) {
    if (isSupported == 0) {
      missing += std::format("{}{}", missing.empty() ? "" : ", ", name);
    }
  }
  if (!missing.empty()) {
    throw DeviceError(std::format("{} without {}.", version, missing));
  }

  const char* const source = "#version 430 core\nlayout(local_size_x = 1) in;\nvoid main() {}\n";
  const GLuint shader = gl.CreateShader(GL_COMPUTE_SHADER);
  gl.ShaderSource(shader, 1, &source, nullptr);
  gl.CompileShader(shader);
  GLint isCompiled = GL_FALSE;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &isCompiled);
  gl.DeleteShader(shader);
  discardErrors(gl);
  if (isCompiled == GL_FALSE) {
    throw DeviceError(version + " and does not compile GLSL 4.30.");
  }
}

DeviceLimits queryLimits(const GlFunctions& gl, bool isSoftware) {
  DeviceLimits limits;
  GLint64 blockBytes = 0;
  gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &blockBytes);
  // Some drivers index a block with signed 32-bit byte offsets, regardless of the reported size.
  limits.storageBlockBytes = std::min<GLint64>(blockBytes, std::numeric_limits<GLint>::max());
  limits.storageAlignment =
      std::max(queryInteger(gl, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), 16U);
  limits.sharedBytes = std::min(queryInteger(gl, GL_MAX_COMPUTE_SHARED_MEMORY_SIZE), 64U << 10);
  limits.persistentMapping = gl.ARB_buffer_storage != 0;
  if (isSoftware) {
    limits.workgroupSize = 256;
    limits.concurrentWorkgroups = 16;
    limits.maxDispatchTuples = 1U << 24;
    return limits;
  }
  limits.maxLoopIterations = std::numeric_limits<std::uint32_t>::max();
  limits.memoryBytes = queryMemoryBudget(gl, limits.memoryBytes);
  if (gl.NV_shader_thread_group != 0) {
    const std::uint32_t multiprocessors = queryInteger(gl, GL_SM_COUNT_NV);
    limits.concurrentWorkgroups = multiprocessors;
    limits.maxDispatchTuples = floorPowerOfTwo(std::min(multiprocessors, 128U)) << 21;
  }
  return limits;
}

}  // namespace gpuhist::gl
