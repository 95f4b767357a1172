cmake_minimum_required(VERSION 4.4)
project(GPUHistogram VERSION 0.2.0 LANGUAGES C CXX)

set(GPUHISTOGRAM_HOST ParaView CACHE STRING
  "ParaView: the plugin. VTK: a plain VTK module. None: the libraries that need no VTK.")
set_property(CACHE GPUHISTOGRAM_HOST PROPERTY STRINGS ParaView VTK None)
option(GPUHISTOGRAM_PYTHON "Wrap the VTK module for Python" ON)
option(GPUHISTOGRAM_TESTS "Build the tests" OFF)
option(GPUHISTOGRAM_TEST_GUI "Include the tests that start ParaView's GUI" ON)
option(GPUHISTOGRAM_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}. "
    "Install GCC 16 (13 is the minimum), and configure a new build directory with it.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Fused multiply-adds would change the bits of edges and magnitudes.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)

set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where libraries are installed")
include(GNUInstallDirs)
# The plugin and its module share one directory, which can be copied anywhere.
set(gpuhist_module_destination ${CMAKE_INSTALL_LIBDIR}/GPUHistogram)
set(gpuhist_header_destination ${CMAKE_INSTALL_INCLUDEDIR}/GPUHistogram)
set(gpuhist_cmake_destination ${CMAKE_INSTALL_LIBDIR}/cmake/GPUHistogram)
set(CMAKE_INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# The libraries have the same layout in the build tree. A separate build RPATH would be padded with
# empty entries, which make the loader search the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

include(cmake/Layers.cmake)
include(cmake/Host.cmake)
include(cmake/PythonPackage.cmake)

add_subdirectory(filters/core)
add_subdirectory(filters/cpu)
add_subdirectory(filters/gl)
add_subdirectory(filters/runtime)
add_subdirectory(filters/capi)
if(NOT GPUHISTOGRAM_HOST STREQUAL "None")
  add_subdirectory(filters/adapters)
  include(cmake/Module.cmake)
  if(GPUHISTOGRAM_PYTHON)
    include(cmake/Python.cmake)
  endif()
else()
  gpuhist_add_python_package(gpuhistogram)
endif()
if(GPUHISTOGRAM_HOST STREQUAL "ParaView")
  include(cmake/Plugin.cmake)
endif()
include(cmake/Package.cmake)

set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)  # The tests and benchmarks are not installed.
if(GPUHISTOGRAM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GPUHISTOGRAM_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
