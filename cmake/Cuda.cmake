# Enables CUDA where it will work. Sets `with_cuda`, and `why_no_cuda` for the program to repeat.
# Our own code needs only nvcc and its headers. `with_cuda_runtime` tells whether the toolkit's
# libraries can be linked too, as OpenCV's CUDA modules and some tests need.

# stereoscope_nvcc_problem(RESULT NVCC)
# Builds a small kernel as ours will be built. RESULT is empty if that works.
function(stereoscope_nvcc_problem result nvcc)
  set(folder ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial)
  file(WRITE ${folder}/trial.cu [[
#include <cuda_fp16.h>
#include <nvtx3/nvToolsExt.h>
#include <chrono>
#include <cmath>
#include <functional>
#include <string>
__global__ void trial() {}
]])
  execute_process(COMMAND ${nvcc} -std=c++20 -ccbin ${cuda_host_compiler} -c trial.cu -o trial.o
                  WORKING_DIRECTORY ${folder} RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  set(${result} "" PARENT_SCOPE)
  if(failed)
    string(REGEX MATCH "(error|fatal) *:[^\n]*" first_error "${log}")
    # Bug reports quote this, so it keeps no path.
    string(REGEX REPLACE "^[a-z]+ *: *(#error[- ]*)?|/[^ ]*/|[.\"]+$" "" first_error "${first_error}")
    string(REGEX REPLACE "^#error[- ]*" "" first_error "${first_error}")
    if(NOT first_error)
      set(first_error "it did not run")
    endif()
    set(${result} "${first_error}" PARENT_SCOPE)
  endif()
endfunction()

# stereoscope_cuda_architectures(RESULT NVCC)
# For the GPU that is present, or else for the likely ones. RESULT is empty if NVCC is too new for that GPU.
function(stereoscope_cuda_architectures result nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${listed}")
  list(SORT known COMPARE NATURAL)
  if(NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE present ERROR_QUIET)
  endif()
  if(present MATCHES "^([0-9]+)\\.([0-9])")
    set(present ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    # The driver compiles PTX for any later GPU.
    set(architectures "")
    foreach(architecture IN LISTS known)
      if(architecture LESS_EQUAL present AND architecture GREATER_EQUAL 53)
        set(architectures ${architecture})
      endif()
    endforeach()
  elseif(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(architectures 75-virtual 90-real)
  elseif(72 IN_LIST known)
    set(architectures 72-real 87) # Xavier and Orin
  else()
    set(architectures 87)
  endif()
  set(${result} "${architectures}" PARENT_SCOPE)
endfunction()

set(why_no_cuda "")
set(cuda_host_compiler ${CMAKE_CXX_COMPILER})
set(toolkit_fits_target ON)
if(WIN32 AND NOT MSVC)
  # nvcc makes the same device code on any system, but does not work with MinGW.
  set(toolkit_fits_target OFF)
  set(cuda_host_compiler c++)
endif()
if(CMAKE_CUDA_HOST_COMPILER)
  set(cuda_host_compiler ${CMAKE_CUDA_HOST_COMPILER})
elseif(DEFINED ENV{CUDAHOSTCXX})
  set(cuda_host_compiler $ENV{CUDAHOSTCXX})
endif()
set(nvcc ${CMAKE_CUDA_COMPILER})
if(NOT nvcc)
  set(nvcc $ENV{CUDACXX})
endif()
if(NOT nvcc)
  # Asked on every run, so a toolkit installed later is noticed.
  unset(nvcc)
  find_program(nvcc nvcc PATHS /usr/local/cuda/bin NO_CACHE)
endif()
set(cuda_architectures ${CMAKE_CUDA_ARCHITECTURES})
if(NOT cuda_architectures)
  set(cuda_architectures $ENV{CUDAARCHS})
endif()

if(NOT STEREOSCOPE_CUDA)
  set(why_no_cuda "this build has no CUDA. Build again with -DSTEREOSCOPE_CUDA=AUTO")
elseif(NOT nvcc)
  set(why_no_cuda "this build has no CUDA. Install the CUDA Toolkit, put nvcc on PATH and build again")
else()
  file(TIMESTAMP ${nvcc} nvcc_time)
  set(trial "${nvcc} ${nvcc_time} ${cuda_host_compiler} ${CMAKE_CXX_COMPILER_VERSION}")
  set(problem "")
  if(NOT trial STREQUAL "${STEREOSCOPE_NVCC_PASSED}")
    stereoscope_nvcc_problem(problem ${nvcc})
  endif()
  if(NOT problem AND NOT cuda_architectures)
    stereoscope_cuda_architectures(cuda_architectures ${nvcc})
  endif()
  if(problem)
    string(CONCAT why_no_cuda "this build has no CUDA, because nvcc could not build C++20 with "
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${problem}). Install a CUDA Toolkit, 12 or later, "
      "that knows this compiler, or name another one in CUDAHOSTCXX, and build again")
  elseif(NOT cuda_architectures)
    string(CONCAT why_no_cuda "this build has no CUDA, because its nvcc has no code for this GPU. "
      "CUDA 12 goes back to compute capability 5.3, and CUDA 13 to 7.5")
  else()
    set(STEREOSCOPE_NVCC_PASSED ${trial} CACHE INTERNAL "")
  endif()
endif()

if(why_no_cuda AND STEREOSCOPE_CUDA AND NOT STEREOSCOPE_CUDA STREQUAL "AUTO")
  message(FATAL_ERROR "STEREOSCOPE_CUDA is ${STEREOSCOPE_CUDA}, but ${why_no_cuda}.")
elseif(why_no_cuda AND STEREOSCOPE_CUDA AND nvcc)
  message(WARNING "Going on with the gl and cpu engines: ${why_no_cuda}.")
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/why_no_cuda.hpp.in ${PROJECT_BINARY_DIR}/generated/why_no_cuda.hpp @ONLY)

set(with_cuda OFF)
set(with_cuda_runtime OFF)
if(why_no_cuda)
  return()
endif()
set(with_cuda ON)
set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler")
set(CMAKE_CUDA_HOST_COMPILER ${cuda_host_compiler} CACHE FILEPATH "The C++ compiler that nvcc uses")
set(CMAKE_CUDA_ARCHITECTURES ${cuda_architectures} CACHE STRING "CUDA architectures")
add_library(stereoscope_cuda_headers INTERFACE)
if(toolkit_fits_target)
  set(with_cuda_runtime ON)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake learnt this flag in 3.25.2.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  find_package(CUDAToolkit 12 REQUIRED)
  set(cuda_version ${CMAKE_CUDA_COMPILER_VERSION})
  set(cuda_headers ${CUDAToolkit_INCLUDE_DIRS})
else()
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*, V([0-9.]+).*" "\\1" cuda_version "${banner}")
  execute_process(COMMAND ${nvcc} --dryrun -c any.cu ERROR_VARIABLE steps COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".* INCLUDES=\"-I([^\"]+)\".*" "\\1" cuda_headers "${steps}")
endif()
target_include_directories(stereoscope_cuda_headers SYSTEM INTERFACE ${cuda_headers})

# stereoscope_kernels(TARGET FILE...)
# Compiles each `dir/a.cu` to device code alone, and embeds that as `embedded::a_fatbin()`.
function(stereoscope_kernels target)
  separate_arguments(options NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
  list(APPEND options -std=c++20 -O3 -DNDEBUG --expt-relaxed-constexpr -lineinfo -Xfatbin=-compress-all
       -Wno-deprecated-gpu-targets -ccbin ${cuda_host_compiler} -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include)
  if(STEREOSCOPE_WERROR)
    list(APPEND options -Werror=all-warnings)
  endif()
  foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
    if(NOT architecture MATCHES "^([0-9]+[af]?)(-real|-virtual)?$")
      list(APPEND options -arch=${architecture}) # As "native" or "all-major".
      continue()
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
      list(APPEND options -gencode=arch=compute_${CMAKE_MATCH_1},code=sm_${CMAKE_MATCH_1})
    endif()
    if(NOT CMAKE_MATCH_2 STREQUAL "-real")
      list(APPEND options -gencode=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1})
    endif()
  endforeach()
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM name)
    set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
    add_custom_command(OUTPUT ${fatbin} DEPENDS ${file} DEPFILE ${fatbin}.d
      COMMAND ${CMAKE_CUDA_COMPILER} ${options} -MD -MF ${fatbin}.d -fatbin ${file} -o ${fatbin}
      COMMENT "Compiling the kernels of ${name}.cu" VERBATIM)
    stereoscope_embed_bytes(${target} ${name}_fatbin ${fatbin})
  endforeach()
endfunction()
