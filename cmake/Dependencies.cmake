# Finds the libraries and generates the OpenGL loader. Sets `with_opencv_cuda`, `with_aravis` and
# `with_libraw`.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(TIFF REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc imgcodecs calib3d features2d video)

# stereoscope_optional_module(NAME MODULE CHOICE)
# Sets with_NAME. CHOICE is AUTO, ON or OFF; AUTO asks again on every run until the module is found.
function(stereoscope_optional_module name module choice)
  set(with_${name} OFF PARENT_SCOPE)
  if(choice STREQUAL "AUTO")
    pkg_check_modules(${name} IMPORTED_TARGET ${module})
  elseif(choice)
    pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${module})
  endif()
  if(choice AND ${name}_FOUND)
    set(with_${name} ON PARENT_SCOPE)
  endif()
endfunction()
stereoscope_optional_module(aravis aravis-0.8 "${STEREOSCOPE_ARAVIS}")
stereoscope_optional_module(libraw libraw_r "${STEREOSCOPE_LIBRAW}")

set(with_opencv_cuda OFF)
if(with_cuda AND TARGET opencv_cudaimgproc AND TARGET opencv_cudawarping)
  set(with_opencv_cuda ON)
endif()
if(STEREOSCOPE_REQUIRE_OPENCV_CUDA AND NOT with_opencv_cuda)
  message(FATAL_ERROR "The OpenCV in ${OpenCV_DIR} has no cudaimgproc and cudawarping. "
                      "Use `scripts/run --full`, or set OpenCV_DIR to a build that has them.")
endif()

# The system's Python has the packaged GLAD even when another Python comes first on PATH.
function(stereoscope_has_glad result python)
  execute_process(COMMAND ${python} -c "import glad.generator.c"
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(STEREOSCOPE_GLAD_PYTHON python3 HINTS /usr/bin VALIDATOR stereoscope_has_glad)
if(NOT STEREOSCOPE_GLAD_PYTHON)
  message(FATAL_ERROR "No Python has GLAD 2. Install python3-glad, or glad2 with pip.")
endif()

set(glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${STEREOSCOPE_GLAD_PYTHON} -m glad --quiet --reproducible --out-path ${glad_dir}
          --api gl:core=4.3 --extensions GL_ARB_texture_storage,GL_ARB_buffer_storage c
  COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(stereoscope_glad STATIC ${glad_dir}/src/gl.c)
file(MAKE_DIRECTORY ${glad_dir}/include)
target_include_directories(stereoscope_glad SYSTEM PUBLIC ${glad_dir}/include)

find_path(STEREOSCOPE_TOML_HEADERS toml++/toml.h REQUIRED)

message(STATUS "Stereoscope: CUDA ${with_cuda}, OpenCV ${OpenCV_VERSION}, OpenCV CUDA ${with_opencv_cuda}, "
               "Aravis ${with_aravis}, LibRaw ${with_libraw}")
