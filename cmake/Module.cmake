# The VTK module GPUHistogram::Filters.

set(BUILD_SHARED_LIBS ON)
# Observers, render windows and worker threads hold on to our libraries' code. ParaView unloads them
# at exit, and also while it searches PV_PLUGIN_PATH, where it opens and closes each of them.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-z,nodelete")
  # Looking symbols up among ParaView's hundreds of libraries would double a small first update.
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-z,now")
  # Nor are our own functions looked up there, which shortens loading.
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-Bsymbolic-functions")
endif()

function(gpuhist_build_module)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${gpuhist_module_destination})
  vtk_module_scan(
    MODULE_FILES ${PROJECT_SOURCE_DIR}/filters/vtk.module
    REQUEST_MODULES GPUHistogram::Filters
    PROVIDES_MODULES modules
    ENABLE_TESTS OFF
    HIDE_MODULES_FROM_CACHE ON)
  vtk_module_build(
    MODULES ${modules}
    PACKAGE GPUHistogram
    INSTALL_EXPORT GPUHistogram
    HEADERS_DESTINATION ${gpuhist_header_destination}
    LIBRARY_DESTINATION ${gpuhist_module_destination}
    CMAKE_DESTINATION ${gpuhist_cmake_destination})
endfunction()

gpuhist_build_module()
