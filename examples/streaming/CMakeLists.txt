cmake_minimum_required(VERSION 4.4)
project(Streaming LANGUAGES CXX)

find_package(GPUHistogram REQUIRED)
add_executable(streaming Streaming.cxx)
target_link_libraries(streaming PRIVATE GPUHistogram::GL)
