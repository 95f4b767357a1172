set(GPUHISTOGRAM_GLAD_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that can import glad 2")
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
string(JOIN , extensions GL_ARB_buffer_storage GL_ARB_get_program_binary
  GL_NV_shader_thread_group GL_NVX_gpu_memory_info GL_ATI_meminfo GL_ARB_robustness
  GL_ARB_compute_shader GL_ARB_separate_shader_objects GL_ARB_shader_image_load_store
  GL_ARB_shader_storage_buffer_object)

add_custom_command(
  OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
  COMMAND ${GPUHISTOGRAM_GLAD_PYTHON} -m glad --quiet --reproducible --out-path ${generated}
    --api gl:core=4.3
    --extensions ${extensions}
    c --mx
  VERBATIM)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
add_custom_command(
  OUTPUT ${generated}/include/EmbeddedShaders.inc
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${PROJECT_SOURCE_DIR}/shaders
    -DOUTPUT=${generated}/include/EmbeddedShaders.inc
    -P ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
  DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
  VERBATIM)

gpuhist_add_layer(gl)
target_sources(gpuhist_gl PRIVATE ${generated}/src/gl.c ${generated}/include/EmbeddedShaders.inc)
target_include_directories(gpuhist_gl SYSTEM PRIVATE $<BUILD_INTERFACE:${generated}/include>)
target_include_directories(gpuhist_gl PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shaders>)
target_link_libraries(gpuhist_gl PUBLIC gpuhist_core PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(gpuhist_gl PRIVATE gpuhist_cpu) # It computes the known answers.
