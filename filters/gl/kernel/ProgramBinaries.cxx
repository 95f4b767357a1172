#include "gl/kernel/ProgramBinaries.h"

#include "gl/context/GlFunctions.h"

namespace gpuhist::gl {

void ProgramBinaries::save(Device& device, const std::string& text, unsigned program) {
  const GlFunctions& gl = device.functions();
  GLint length = 0;
  if (gl.ARB_get_program_binary != 0) {
    gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
  }
  if (length > 0) {
    Binary binary{0, std::vector<char>(length)};
    gl.GetProgramBinary(program, length, nullptr, &binary.format, binary.bytes.data());
    const std::lock_guard lock(mutex_);
    binaries_[device.renderer() + text] = std::move(binary);
  }
}

bool ProgramBinaries::load(Device& device, const std::string& text, unsigned program) {
  const GlFunctions& gl = device.functions();
  const std::lock_guard lock(mutex_);
  const auto entry = binaries_.find(device.renderer() + text);
  if (entry == binaries_.end() || gl.ARB_get_program_binary == 0) {
    return false;
  }
  const Binary& binary = entry->second;
  gl.ProgramBinary(program, binary.format, binary.bytes.data(),
                   static_cast<GLsizei>(binary.bytes.size()));
  GLint isLinked = GL_FALSE;
  gl.GetProgramiv(program, GL_LINK_STATUS, &isLinked);
  discardErrors(gl);  // An unknown format is an error.
  return isLinked != GL_FALSE;
}

}  // namespace gpuhist::gl
