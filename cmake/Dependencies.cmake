# Finds the libraries and generates the OpenGL loader. Sets `with_opencv_cuda`, and `with_NAME` for
# each optional module.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
if(MINGW AND CMAKE_CROSSCOMPILING)
  # Only what is under CMAKE_PREFIX_PATH, and none of the host's libraries.
  set(ENV{PKG_CONFIG_LIBDIR} ${PROJECT_BINARY_DIR})
endif()
find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
if(ICU_UC_LIBRARIES MATCHES "icuuc\\.a$")
  target_compile_definitions(ICU::uc INTERFACE U_STATIC_IMPLEMENTATION)
endif()
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.30)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# Before 1.9, libdeflate has neither a CMake package nor a pkg-config file.
find_path(STEREOSCOPE_DEFLATE_HEADERS libdeflate.h REQUIRED)
find_library(STEREOSCOPE_DEFLATE_LIBRARY deflate REQUIRED)
add_library(deflate::deflate UNKNOWN IMPORTED)
set_target_properties(deflate::deflate PROPERTIES IMPORTED_LOCATION ${STEREOSCOPE_DEFLATE_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${STEREOSCOPE_DEFLATE_HEADERS})
find_package(OpenCV 4.5 REQUIRED COMPONENTS core imgproc imgcodecs calib3d features2d video)
if(OpenCV_VERSION VERSION_LESS 4.5.5)
  # Its points and sizes have copy constructors, so GCC takes them for costly to copy.
  target_compile_options(stereoscope_options INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-range-loop-construct>")
endif()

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
stereoscope_optional_module(apriltag apriltag "${STEREOSCOPE_APRILTAG}")
stereoscope_optional_module(aravis aravis-0.8>=0.8.26 "${STEREOSCOPE_ARAVIS}")
stereoscope_optional_module(libraw libraw_r "${STEREOSCOPE_LIBRAW}")
stereoscope_optional_module(matio matio "${STEREOSCOPE_MATIO}")
# Only their headers are used. The libraries are loaded when a source needs them.
stereoscope_optional_module(ffmpeg "libavformat>=58.29;libavcodec;libavutil;libswscale" "${STEREOSCOPE_FFMPEG}")
# On Windows, GLib's functions cannot be looked up through GStreamer's DLLs, as our loader does.
if(NOT WIN32)
  stereoscope_optional_module(gstreamer "gstreamer-app-1.0>=1.10;gstreamer-video-1.0" "${STEREOSCOPE_GSTREAMER}")
endif()
if(with_gstreamer)
  stereoscope_optional_module(gst_rtsp "gstreamer-rtsp-server-1.0>=1.14" "${STEREOSCOPE_RTSP_SERVER}")
elseif(STEREOSCOPE_RTSP_SERVER AND NOT STEREOSCOPE_RTSP_SERVER STREQUAL "AUTO")
  message(FATAL_ERROR "The RTSP server needs GStreamer. Add -DSTEREOSCOPE_GSTREAMER=ON.")
endif()

# Ceres has no pkg-config file.
if(STEREOSCOPE_CERES STREQUAL "AUTO")
  find_package(Ceres 2.0 QUIET)
elseif(STEREOSCOPE_CERES)
  find_package(Ceres 2.0 REQUIRED)
endif()
set(with_ceres ${Ceres_FOUND})

# Fast DDS was called Fast RTPS before version 3. Sets `fastdds_target` and `fastdds_version` too.
set(with_fastdds OFF)
foreach(name fastdds fastrtps)
  if(STEREOSCOPE_FASTDDS AND NOT with_fastdds)
    find_package(${name} QUIET)
    if(${name}_FOUND AND ${name}_VERSION VERSION_GREATER_EQUAL 2.5)
      set(with_fastdds ON)
      set(fastdds_target ${name})
      set(fastdds_version ${${name}_VERSION})
    endif()
  endif()
endforeach()
if(STEREOSCOPE_FASTDDS AND NOT STEREOSCOPE_FASTDDS STREQUAL "AUTO" AND NOT with_fastdds)
  message(FATAL_ERROR "Fast DDS 2.5 or later was not found. Install libfastrtps-dev or libfastdds-dev.")
endif()

string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Linux with_v4l2)

set(with_opencv_cuda OFF)
if(with_cuda_runtime AND TARGET opencv_cudaimgproc AND TARGET opencv_cudawarping)
  set(with_opencv_cuda ON)
endif()
if(STEREOSCOPE_REQUIRE_OPENCV_CUDA AND NOT with_opencv_cuda)
  message(FATAL_ERROR "The OpenCV in ${OpenCV_DIR} has no cudaimgproc and cudawarping. "
                      "Use `scripts/run --full`, or set OpenCV_DIR to a build that has them.")
endif()

# The system's Python has the packaged GLAD even when another Python comes first on PATH.
foreach(python ${STEREOSCOPE_GLAD_PYTHON} /usr/bin/python3 python3 python)
  execute_process(COMMAND ${python} -c "import glad.generator.c" RESULT_VARIABLE no_glad OUTPUT_QUIET ERROR_QUIET)
  if(NOT no_glad)
    set(glad_python ${python})
    break()
  endif()
endforeach()
if(no_glad)
  message(FATAL_ERROR "No Python has GLAD 2. Use scripts/run, or install glad2 with pip.")
endif()

set(glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${glad_python} -m glad --quiet --reproducible --out-path ${glad_dir}
          --api gl:core=4.3
          --extensions GL_ARB_texture_storage,GL_ARB_buffer_storage,GL_EXT_memory_object,GL_EXT_memory_object_fd,GL_EXT_memory_object_win32 c
  COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(stereoscope_glad STATIC ${glad_dir}/src/gl.c)
# CUDA's interop header includes this one, which would otherwise take the system's OpenGL headers to build.
file(CONFIGURE OUTPUT ${glad_dir}/include/GL/gl.h CONTENT "#include <glad/gl.h>\n")
target_include_directories(stereoscope_glad SYSTEM PUBLIC ${glad_dir}/include)

find_path(STEREOSCOPE_TOML_HEADERS toml++/toml.h REQUIRED)

message(STATUS "Stereoscope: CUDA ${with_cuda}, OpenCV ${OpenCV_VERSION}, OpenCV CUDA ${with_opencv_cuda}, "
               "Aravis ${with_aravis}, LibRaw ${with_libraw}, FFmpeg ${with_ffmpeg}, GStreamer ${with_gstreamer}")
