cmake_minimum_required(VERSION 4.4)
project(Consumer LANGUAGES C CXX)

find_package(GPUHistogram REQUIRED COMPONENTS Filters)
add_executable(consumer Consumer.cxx)
target_link_libraries(consumer PRIVATE GPUHistogram::Filters)
