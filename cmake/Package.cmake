# The CMake package GPUHistogram, and the archive that `cpack` makes.

include(CMakePackageConfigHelpers)

set_target_properties(gpuhist_core PROPERTIES EXPORT_NAME Core)
set_target_properties(gpuhist_cpu PROPERTIES EXPORT_NAME CPU)
set_target_properties(gpuhist_gl PROPERTIES EXPORT_NAME GL)
target_compile_features(gpuhist_core PUBLIC cxx_std_23)
install(TARGETS gpuhist_core gpuhist_cpu gpuhist_gl EXPORT GPUHistogramGL
  INCLUDES DESTINATION ${gpuhist_header_destination})
install(EXPORT GPUHistogramGL NAMESPACE GPUHistogram:: FILE GPUHistogramGL-targets.cmake
  DESTINATION ${gpuhist_cmake_destination})
# The public headers of the GL library. Its subdirectories are private.
file(GLOB gl_headers CONFIGURE_DEPENDS filters/gl/*.h)
install(FILES ${gl_headers} DESTINATION ${gpuhist_header_destination}/gl)
install(FILES filters/core/base/Errors.h filters/core/base/TupleCounts.h filters/core/base/ValueType.h
  DESTINATION ${gpuhist_header_destination}/core/base)

configure_package_config_file(cmake/GPUHistogramConfig.cmake.in GPUHistogramConfig.cmake
  INSTALL_DESTINATION ${gpuhist_cmake_destination})
write_basic_package_version_file(GPUHistogramConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/GPUHistogramConfig.cmake
  ${PROJECT_BINARY_DIR}/GPUHistogramConfigVersion.cmake
  DESTINATION ${gpuhist_cmake_destination})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# A plugin loads only in the host that it was built for, so the archive's name says which.
set(host ${GPUHISTOGRAM_HOST}-${${GPUHISTOGRAM_HOST}_VERSION})
if(GPUHISTOGRAM_HOST STREQUAL "None")
  set(host GL)
endif()
set(CPACK_PACKAGE_FILE_NAME
  ${PROJECT_NAME}-${PROJECT_VERSION}-${host}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_GENERATOR TGZ)
include(CPack)
