# Finds ParaView or VTK.

# The CMake modules of ParaView 5.11 pass empty arguments, and expect them to be unset.
set(CMAKE_POLICY_DEFAULT_CMP0174 OLD)

# What the adapters and the filters link, which filters/vtk.module repeats.
set(gpuhist_vtk_modules
  VTK::CommonCore VTK::CommonDataModel VTK::CommonExecutionModel VTK::FiltersCore
  VTK::FiltersExtraction VTK::FiltersGeneral VTK::FiltersVerdict VTK::ParallelCore
  VTK::RenderingOpenGL2)
set(gpuhist_vtk_test_modules
  VTK::FiltersHyperTree VTK::FiltersSources VTK::FiltersStatistics VTK::ImagingCore)

if(GPUHISTOGRAM_HOST STREQUAL "ParaView")
  # Without components, ParaView asks for Qt's development files.
  set(gpuhist_host_components RemotingViews RemotingServerManager protobuf)
  find_package(ParaView REQUIRED COMPONENTS ${gpuhist_host_components})
  message(STATUS "Building for ParaView ${ParaView_VERSION} in ${ParaView_DIR}")
elseif(GPUHISTOGRAM_HOST STREQUAL "VTK")
  string(REPLACE "VTK::" "" gpuhist_host_components "${gpuhist_vtk_modules}")
  set(components ${gpuhist_host_components})
  if(GPUHISTOGRAM_TESTS)
    list(APPEND components ${gpuhist_vtk_test_modules})
  endif()
  if(GPUHISTOGRAM_PYTHON)
    list(APPEND components VTK::Python VTK::WrappingPythonCore)
  endif()
  list(TRANSFORM components REPLACE "VTK::" "")
  find_package(VTK REQUIRED COMPONENTS ${components})
  message(STATUS "Building for VTK ${VTK_VERSION} in ${VTK_DIR}")
elseif(NOT GPUHISTOGRAM_HOST STREQUAL "None")
  message(FATAL_ERROR "GPUHISTOGRAM_HOST is '${GPUHISTOGRAM_HOST}', not ParaView, VTK or None.")
endif()
