# gpuhist_add_python_package(DESTINATION): the Python sources and the C library as one directory, in
# the build tree and in the installation.
function(gpuhist_add_python_package destination)
  set(source ${PROJECT_SOURCE_DIR}/python/gpuhistogram)
  file(GLOB files CONFIGURE_DEPENDS ${source}/*.py ${source}/py.typed)
  list(APPEND files ${PROJECT_SOURCE_DIR}/filters/capi/gpuhistogram.h)
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${destination}/${name} COPYONLY)
  endforeach()
  set_target_properties(gpuhistogram PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${destination})
  install(FILES ${files} DESTINATION ${destination} COMPONENT python)
  install(TARGETS gpuhistogram LIBRARY DESTINATION ${destination} COMPONENT python)
endfunction()
