cmake_minimum_required(VERSION 3.22)
project(stereoscope_examples LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(stereoscope REQUIRED)

find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED)
add_executable(own_window own_window.cpp)
target_link_libraries(own_window PRIVATE stereoscope::stereoscope glfw OpenGL::GL)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_executable(own_kernel own_kernel.cu)
  target_compile_options(own_kernel PRIVATE -std=c++20) # CMake knows this flag only from 3.25.2.
  target_link_libraries(own_kernel PRIVATE stereoscope::stereoscope)
endif()
