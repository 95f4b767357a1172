#include "gl/context/SavedGlState.h"

#include "gl/context/GlFunctions.h"

namespace gpuhist::gl {

void SavedGlState::save(const GlFunctions& gl) {
  gl.GetIntegerv(GL_CURRENT_PROGRAM, &program_);
  gl.GetIntegerv(GL_COPY_READ_BUFFER_BINDING, &readBuffer_);
  gl.GetIntegerv(GL_COPY_WRITE_BUFFER_BINDING, &writeBuffer_);
  gl.GetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &storageBuffer_);
  for (GLuint i = 0; i < kBindingCount; ++i) {
    Binding& binding = bindings_[i] = {};
    gl.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, i, &binding.buffer);
    if (binding.buffer != 0) {
      gl.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, i, &binding.start);
      gl.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &binding.size);
    }
  }
}

void SavedGlState::restore(const GlFunctions& gl) const {
  gl.UseProgram(program_);
  gl.BindBuffer(GL_COPY_READ_BUFFER, readBuffer_);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, writeBuffer_);
  for (GLuint i = 0; i < kBindingCount; ++i) {
    const Binding& binding = bindings_[i];
    if (binding.size == 0) {
      gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, binding.buffer);
    } else {
      gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, i, binding.buffer, binding.start, binding.size);
    }
  }
  // Restored last, because an indexed binding also sets the generic binding point.
  gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, storageBuffer_);
}

}  // namespace gpuhist::gl
