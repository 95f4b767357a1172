find_package(benchmark REQUIRED)

add_library(gpuhist_bench_support STATIC Cases.cxx Distributions.cxx)
target_link_libraries(gpuhist_bench_support PUBLIC gpuhist_core benchmark::benchmark)

add_executable(kernel_benchmarks KernelBenchmarks.cxx)
target_link_libraries(kernel_benchmarks PRIVATE gpuhist_bench_support gpuhist_gl gpuhist_cpu)

if(NOT GPUHISTOGRAM_HOST STREQUAL "None")
  find_package(VTK REQUIRED COMPONENTS FiltersStatistics)
  add_executable(filter_benchmarks FilterBenchmarks.cxx FilterCases.cxx Inputs.cxx)
  target_link_libraries(filter_benchmarks PRIVATE
    gpuhist_bench_support GPUHistogram::Filters VTK::FiltersStatistics ${gpuhist_vtk_modules})
  vtk_module_autoinit(TARGETS filter_benchmarks MODULES VTK::RenderingOpenGL2)
endif()

option(GPUHISTOGRAM_BENCHMARK_CUB "Time CUB too, which needs the CUDA toolkit" OFF)
if(GPUHISTOGRAM_BENCHMARK_CUB)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs that CUB is built for")
  set(CMAKE_CUDA_STANDARD 20)  # The newest standard that CUDA 13.0 supports.
  enable_language(CUDA)
  add_library(gpuhist_cub_peer STATIC CubBaseline.cu)
  set_target_properties(gpuhist_cub_peer PROPERTIES COMPILE_OPTIONS "")
  target_compile_definitions(gpuhist_cub_peer INTERFACE GPUHISTOGRAM_WITH_CUB)
  target_link_libraries(kernel_benchmarks PRIVATE gpuhist_cub_peer)
endif()
