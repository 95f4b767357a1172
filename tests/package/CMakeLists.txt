find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(archives ${CMAKE_CURRENT_BINARY_DIR}/archives)
add_test(NAME package.clean COMMAND ${CMAKE_COMMAND} -E rm -rf ${archives})
add_test(NAME package.archive
  COMMAND ${CMAKE_CPACK_COMMAND} --config ${PROJECT_BINARY_DIR}/CPackConfig.cmake -B ${archives})
set_tests_properties(package.archive PROPERTIES DEPENDS package.clean)
set_tests_properties(package.clean package.archive PROPERTIES FIXTURES_SETUP archive)

set(configure "'${CMAKE_COMMAND}' -G '${CMAKE_GENERATOR}'")
foreach(variable
    GPUHISTOGRAM_HOST ${GPUHISTOGRAM_HOST}_DIR CMAKE_PREFIX_PATH CMAKE_EXE_LINKER_FLAGS Python3_EXECUTABLE)
  string(APPEND configure " '-D${variable}=${${variable}}'")
endforeach()
set(run ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/run_unittest.py)
add_test(NAME package.use COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py)
add_test(NAME package.wrappers COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/test_wrappers.py)
set_tests_properties(package.use PROPERTIES FIXTURES_REQUIRED archive)
set_tests_properties(package.use package.wrappers PROPERTIES ENVIRONMENT
  "GPUHISTOGRAM_BUILD=${PROJECT_BINARY_DIR};GPUHISTOGRAM_PACKAGE=${archives};GPUHISTOGRAM_HOST_BIN=${host_bin};GPUHISTOGRAM_CMAKE=${configure}")

# Also compiled here, so that the warnings and the linters reach them.
add_library(package_users OBJECT
  consumer/Consumer.cxx ${PROJECT_SOURCE_DIR}/examples/streaming/Streaming.cxx)
target_link_libraries(package_users PRIVATE gpuhist_gl GPUHistogram::Filters)
