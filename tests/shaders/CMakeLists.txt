# Shaders are put together at run time, so the validator is given the assembled ones.
add_executable(write_shader_variants WriteVariants.cxx)
target_link_libraries(write_shader_variants PRIVATE gpuhist_test_support)
add_custom_target(check_shaders
  COMMAND write_shader_variants .
  COMMAND sh -c "for shader in *.comp; do glslangValidator $shader || exit; done"
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  VERBATIM)
