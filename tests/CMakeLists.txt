find_package(GTest REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
# Without -noreset, the server restarts when its last client leaves, and the next one aborts.
set(on_display ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1200x24 -noreset")

file(GLOB sources CONFIGURE_DEPENDS support/*.cxx)
add_library(gpuhist_test_support STATIC ${sources})
target_include_directories(gpuhist_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gpuhist_test_support PUBLIC gpuhist_core gpuhist_gl gpuhist_cpu GTest::gmock)

add_custom_target(cxx_tests)

# The sources of DIRECTORY as the program DIRECTORY_tests. Further arguments are its launcher.
function(gpuhist_add_cxx_tests directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cxx)
  add_executable(${directory}_tests ${sources})
  target_link_libraries(${directory}_tests PRIVATE gpuhist_test_support GTest::gmock_main)
  add_dependencies(cxx_tests ${directory}_tests)
  add_test(NAME ${directory} COMMAND ${ARGN} $<TARGET_FILE:${directory}_tests>)
  set_tests_properties(${directory} PROPERTIES LABELS cxx TIMEOUT 2400)
endfunction()

function(gpuhist_add_vtk_tests directory)
  gpuhist_add_cxx_tests(${directory} ${ARGN})
  set(modules ${gpuhist_vtk_modules} ${gpuhist_vtk_test_modules})
  target_link_libraries(${directory}_tests PRIVATE gpuhist_adapters ${modules})
  vtk_module_autoinit(TARGETS ${directory}_tests MODULES ${modules})
  if(NOT directory STREQUAL "adapters")
    # The module's objects, not its library, so that tests and filters share the layers below.
    target_sources(${directory}_tests PRIVATE $<TARGET_OBJECTS:GPUHistogram::Filters>)
    target_include_directories(${directory}_tests PRIVATE ${PROJECT_BINARY_DIR}/filters)
  endif()
endfunction()

# Each DIRECTORY/test_NAME.py as the test DIRECTORY.NAME, run by pvpython on a display of its own.
function(gpuhist_add_python_tests directory)
  set(environment
    GPUHISTOGRAM_PLUGIN=$<TARGET_FILE:GPUHistogram>
    GPUHISTOGRAM_HOST_BIN=${host_bin}
    GPUHISTOGRAM_HOST_VERSION=${ParaView_VERSION}
    GPUHISTOGRAM_TEST_GUI=$<BOOL:${GPUHISTOGRAM_TEST_GUI}>
    GPUHISTOGRAM_MPIEXEC=${MPIEXEC_EXECUTABLE})
  file(GLOB scripts CONFIGURE_DEPENDS ${directory}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "${directory}.\\1" name ${script})
    add_test(NAME ${name}
      COMMAND ${on_display} ${pvpython} --dr ${CMAKE_CURRENT_SOURCE_DIR}/run_unittest.py ${script})
    set_tests_properties(${name} PROPERTIES LABELS ${directory} TIMEOUT 2400 ENVIRONMENT "${environment}")
  endforeach()
endfunction()

add_subdirectory(shaders)
gpuhist_add_cxx_tests(core)
gpuhist_add_cxx_tests(gl)
target_include_directories(gl_tests SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/filters/gl/generated/include)
gpuhist_add_cxx_tests(runtime)
target_link_libraries(runtime_tests PRIVATE gpuhist_runtime)
gpuhist_add_cxx_tests(capi)
target_link_libraries(capi_tests PRIVATE gpuhistogram)
gpuhist_add_cxx_tests(engine)
find_package(TBB 2021 REQUIRED)
target_link_libraries(engine_tests PRIVATE TBB::tbb)
# Two shards, because most of the time is spent in the driver's compiler, on one core.
add_test(NAME engine.second_shard COMMAND engine_tests)
set_tests_properties(engine.second_shard PROPERTIES LABELS cxx TIMEOUT 2400
  ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1")
set_tests_properties(engine PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0")
# Not a CTest test, since it needs the driver that scripts/test-drivers provides.
add_executable(radeonsi_tests radeonsi/NoOpDriverTest.cxx)
target_link_libraries(radeonsi_tests PRIVATE gpuhist_test_support GTest::gmock_main)
if(NOT GPUHISTOGRAM_HOST STREQUAL "None")
  gpuhist_add_vtk_tests(adapters)
  gpuhist_add_vtk_tests(filters)
  gpuhist_add_vtk_tests(hosts ${on_display})
endif()
if(GPUHISTOGRAM_HOST STREQUAL "ParaView")
  get_target_property(pvpython ParaView::pvpython LOCATION)
  cmake_path(GET pvpython PARENT_PATH host_bin)
  gpuhist_add_python_tests(python)
  gpuhist_add_python_tests(hosts)
  if(GPUHISTOGRAM_TEST_GUI)
    gpuhist_add_python_tests(gui)
  endif()
  if(PARAVIEW_USE_MPI)
    gpuhist_add_python_tests(mpi)
  endif()
endif()
if(GPUHISTOGRAM_PYTHON AND NOT GPUHISTOGRAM_HOST STREQUAL "None")
  add_subdirectory(package)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  foreach(name functions runtime)
    add_test(NAME arrays.${name} COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run_unittest.py
      ${CMAKE_CURRENT_SOURCE_DIR}/arrays/test_${name}.py)
    set_tests_properties(arrays.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION
      PYTHONPATH=path_list_prepend:$<TARGET_FILE_DIR:gpuhistogram>/..)
  endforeach()
endif()
