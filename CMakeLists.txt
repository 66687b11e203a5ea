cmake_minimum_required(VERSION 3.25)
project(stereoscope VERSION 0.1.0 LANGUAGES C CXX)

set(STEREOSCOPE_CUDA AUTO CACHE STRING "Build the CUDA engines: AUTO (if nvcc is found), ON or OFF")
option(STEREOSCOPE_REQUIRE_OPENCV_CUDA "Fail unless OpenCV has its CUDA modules" OFF)
option(STEREOSCOPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STEREOSCOPE_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)
include(Modules)

add_subdirectory(src)
if(STEREOSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
