#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gpuhist::gl {

/// GLSL text and its origin, for compiler messages. For text in a C++ file, pass `__FILE__` and
/// `__LINE__`.
struct ShaderSource {
  std::string text;
  std::string file = "source";  ///< The file name that compiler messages show.
  int firstLine = 1;            ///< The line number in `file` at which `text` starts.
};

/// The source of a compute shader. The `#version` directive and the local size are prepended, and
/// must not be in the text.
struct ProgramSource {
  ShaderSource body;
  std::vector<ShaderSource> preamble{};               ///< Inserted in order before `body`.
  std::array<std::uint32_t, 3> localSize{256, 1, 1};  ///< The workgroup size.

  /// Returns the complete text that is compiled.
  std::string assemble() const;
  /// Returns the driver's `log` for that text, with each line number replaced by "file:line".
  std::string mapLogLineNumbers(const std::string& log) const;
};

/// Returns the file `name` of the shaders directory, which is embedded at build time.
/// @throws std::out_of_range if there is no such file.
ShaderSource getEmbeddedShader(const std::string& name);

}  // namespace gpuhist::gl
