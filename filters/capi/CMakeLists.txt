# The C interface, which the Python package loads.

file(GLOB sources CONFIGURE_DEPENDS *.cxx)
add_library(gpuhistogram SHARED ${sources})
target_link_libraries(gpuhistogram PRIVATE gpuhist_runtime)
target_include_directories(gpuhistogram INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# With its own C++ runtime, it loads into a Python that brings an older one. It is never unloaded,
# because worker threads hold on to its code.
target_link_options(gpuhistogram PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(gpuhistogram PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
