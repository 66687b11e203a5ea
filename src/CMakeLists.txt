# The library, and the program on top of it. See docs/architecture.md.

set(left_out "")
if(NOT with_aravis)
  file(GLOB left_out RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} source/live/aravis_*.cpp)
endif()
if(NOT with_v4l2)
  list(APPEND left_out source/live/v4l2_camera.cpp source/live/v4l2_convert.cpp source/live/v4l2_device.cpp)
endif()
if(NOT with_libraw)
  list(APPEND left_out io/frames/dng.cpp)
endif()
if(NOT with_matio)
  list(APPEND left_out io/calib/syntax_mat.cpp)
endif()
if(NOT with_ffmpeg)
  list(APPEND left_out io/video/complaints.cpp io/video/decoder.cpp io/video/demuxer.cpp io/video/ffmpeg.cpp
    io/video/ffmpeg_stream.cpp io/video/frame_converter.cpp io/video/video_file.cpp io/video/video_index.cpp)
endif()
if(NOT with_gstreamer)
  list(APPEND left_out io/video/fed_pipeline.cpp io/video/gstreamer.cpp io/video/gstreamer_output.cpp
    io/video/gstreamer_sample.cpp io/video/gstreamer_stream.cpp)
endif()
if(with_gst_rtsp)
  set_property(SOURCE base/optional_parts.cpp io/video/libraries.cpp
    APPEND PROPERTY COMPILE_DEFINITIONS STEREOSCOPE_WITH_RTSP_SERVER)
  set_property(SOURCE io/video/libraries.cpp io/video/rtsp_output.cpp io/video/rtsp_server.cpp
    APPEND PROPERTY INCLUDE_DIRECTORIES ${gst_rtsp_INCLUDE_DIRS})
else()
  list(APPEND left_out io/video/h264_encoder.cpp io/video/rtsp_address.cpp io/video/rtsp_clients.cpp
    io/video/rtsp_output.cpp io/video/rtsp_server.cpp)
endif()

add_library(stereoscope_core STATIC)
stereoscope_folders(stereoscope_core
  base os os/${system_folder} image io/calib io/frames io/mcap io/recording io/ros rig/geometry rig/health
  compute compute/cpu compute/depth compute/gl compute/maths compute/pipeline
  source source/live source/replay source/stored sink capture capture/options EXCEPT ${left_out})
stereoscope_folders(stereoscope_core io/video EXCEPT ${left_out})
target_include_directories(stereoscope_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(stereoscope_core SYSTEM PRIVATE ${STEREOSCOPE_TOML_HEADERS})
target_compile_definitions(stereoscope_core PUBLIC STEREOSCOPE_VERSION="${PROJECT_VERSION}"
  $<$<BOOL:${with_cuda}>:STEREOSCOPE_WITH_CUDA> $<$<BOOL:${with_opencv_cuda}>:STEREOSCOPE_WITH_OPENCV_CUDA>
  $<$<BOOL:${with_v4l2}>:STEREOSCOPE_WITH_V4L2>)
target_link_libraries(stereoscope_core PUBLIC fmt::fmt Threads::Threads
  PRIVATE ${CMAKE_DL_LIBS} deflate::deflate ICU::uc JPEG::JPEG nlohmann_json::nlohmann_json opencv_calib3d opencv_features2d
          opencv_imgcodecs opencv_imgproc opencv_video
          PkgConfig::libzip PkgConfig::lz4 PkgConfig::yaml PkgConfig::zstd spdlog::spdlog stereoscope_glad
          stereoscope_options TIFF::TIFF ZLIB::ZLIB)
if(WIN32)
  target_compile_definitions(stereoscope_core PRIVATE STEREOSCOPE_MAKES_DLL)
  target_link_libraries(stereoscope_core PRIVATE winmm)
  # These libraries' headers bring in windows.h, whose macros take names such as `near`.
  set_source_files_properties(io/frames/dng.cpp rig/board/april_tags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(SOURCE base/optional_parts.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    "STEREOSCOPE_REMEDY_FOR_MISSING_PARTS=\"Use the Linux build, or see docs/windows.md\"")
endif()
stereoscope_folders(stereoscope_core io/guess)
stereoscope_folders(stereoscope_core io/bag)
target_link_libraries(stereoscope_core PRIVATE BZip2::BZip2 PkgConfig::sqlite)
stereoscope_folders(stereoscope_core publish rig/board rig/guide)
stereoscope_precompile(stereoscope_core)
stereoscope_embed(stereoscope_core assets/demo_calibration.yml
  shaders/demosaic.comp shaders/directional.comp shaders/remap.comp shaders/residual.comp shaders/samples.glsl)

# OpenCV 4.7 moved ArUco from its extra modules.
set(aruco_module opencv_objdetect)
if(OpenCV_VERSION VERSION_LESS 4.7)
  set(aruco_module opencv_aruco)
endif()
if(TARGET ${aruco_module})
  target_compile_definitions(stereoscope_core PRIVATE STEREOSCOPE_WITH_ARUCO)
  target_link_libraries(stereoscope_core PRIVATE ${aruco_module})
endif()
if(with_apriltag)
  target_compile_definitions(stereoscope_core PRIVATE STEREOSCOPE_WITH_APRILTAG)
  target_link_libraries(stereoscope_core PRIVATE PkgConfig::apriltag)
endif()
if(with_aravis)
  target_compile_definitions(stereoscope_core PUBLIC STEREOSCOPE_WITH_ARAVIS)
  target_link_libraries(stereoscope_core PRIVATE PkgConfig::aravis)
endif()
stereoscope_folders(stereoscope_core rig/calibrate EXCEPT rig/calibrate/bundle_solver.cpp rig/calibrate/no_solver.cpp)
if(with_ceres)
  target_sources(stereoscope_core PRIVATE rig/calibrate/bundle_solver.cpp)
  # Unoptimised, Ceres's derivatives are a hundred times slower. Sanitizers would slow its build as much.
  # Its headers call Bessel functions, which MinGW hides from strict C++.
  stereoscope_gcc_options("-O2;-g0;-fno-sanitize=all;$<$<BOOL:${MINGW}>:-std=gnu++20>" rig/calibrate/bundle_solver.cpp)
  target_compile_definitions(stereoscope_core PRIVATE STEREOSCOPE_WITH_CERES)
  target_link_libraries(stereoscope_core PRIVATE Ceres::ceres)
else()
  target_sources(stereoscope_core PRIVATE rig/calibrate/no_solver.cpp)
endif()
stereoscope_folders(stereoscope_core io/dds EXCEPT io/dds/fast_dds.cpp io/dds/no_dds.cpp)
if(with_fastdds)
  # A target of its own, so that no other file is compiled with the headers and flags of Fast DDS.
  add_library(stereoscope_dds STATIC io/dds/fast_dds.cpp)
  string(REGEX MATCH "^[0-9]+" fastdds_major ${fastdds_version})
  target_compile_definitions(stereoscope_dds PRIVATE STEREOSCOPE_FASTDDS_MAJOR=${fastdds_major})
  target_include_directories(stereoscope_dds PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(stereoscope_dds PRIVATE ${fastdds_target} fmt::fmt stereoscope_options)
  target_link_libraries(stereoscope_core PRIVATE stereoscope_dds)
  set_property(SOURCE base/optional_parts.cpp APPEND PROPERTY COMPILE_DEFINITIONS STEREOSCOPE_WITH_FASTDDS)
else()
  target_sources(stereoscope_core PRIVATE io/dds/no_dds.cpp)
endif()
if(with_libraw)
  target_compile_definitions(stereoscope_core PUBLIC STEREOSCOPE_WITH_LIBRAW)
  target_link_libraries(stereoscope_core PRIVATE PkgConfig::libraw)
endif()
if(with_matio)
  target_compile_definitions(stereoscope_core PRIVATE STEREOSCOPE_WITH_MATIO)
  target_link_libraries(stereoscope_core PRIVATE PkgConfig::matio)
endif()
foreach(part ffmpeg gstreamer)
  if(with_${part})
    string(TOUPPER ${part} name)
    target_compile_definitions(stereoscope_core PUBLIC STEREOSCOPE_WITH_${name})
    target_include_directories(stereoscope_core SYSTEM PRIVATE ${${part}_INCLUDE_DIRS})
  endif()
endforeach()
if(with_cuda)
  stereoscope_folders(stereoscope_core compute/cuda EXCEPT compute/cuda/no_device.cpp)
  target_sources(stereoscope_core PRIVATE compute/cuda/${system_folder}/memory_export.cpp)
  # NVTX's header brings in the system's.
  set_source_files_properties(compute/cuda/stream.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(MINGW)
    # It spells that one as only Windows' own file systems would find it.
    file(CONFIGURE OUTPUT nvtx/Windows.h CONTENT "#include <windows.h>\n")
    set_property(SOURCE compute/cuda/stream.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/nvtx)
  endif()
  target_link_libraries(stereoscope_core PUBLIC stereoscope_cuda_headers)
  file(GLOB kernels CONFIGURE_DEPENDS compute/cuda/*.cu)
  stereoscope_kernels(stereoscope_core ${kernels})
else()
  target_sources(stereoscope_core PRIVATE compute/cuda/no_device.cpp)
endif()
if(with_opencv_cuda)
  stereoscope_folders(stereoscope_core compute/opencv)
  target_sources(stereoscope_core PRIVATE compute/opencv/opencv_input.cu)
  set_source_files_properties(compute/opencv/opencv_input.cu PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  # OpenCV's modules bring NPP with them.
  target_link_libraries(stereoscope_core PUBLIC CUDA::cudart_static opencv_cudaimgproc opencv_cudawarping)
endif()

# Without this, GCC will not turn the pixel maths' comparisons into vector selects.
stereoscope_gcc_options(-fno-trapping-math compute/cpu/cpu_avx2.cpp compute/cpu/cpu_blend.cpp compute/cpu/cpu_box.cpp
  compute/cpu/cpu_directional.cpp compute/cpu/cpu_tile.cpp)
# Only -O3 vectorises the matcher, and tests of a slow one would take minutes.
stereoscope_gcc_options("-O3;-fno-trapping-math" compute/cpu/cpu_matcher.cpp compute/cpu/cpu_paths.cpp)
# Unoptimised, these would take seconds over each headerless file.
stereoscope_gcc_options(-O3 io/guess/row_length.cpp io/guess/row_samples.cpp)
# The asan preset optimises little, to compile quickly. These files would take most of its tests' time.
if(with_asan)
  stereoscope_gcc_options(-O2 compute/maths/reference.cpp rig/health/row_period.cpp
    rig/board/board_renderer.cpp rig/board/local_warp.cpp rig/board/refine_point.cpp
    source/stored/demo.cpp source/stored/demo_scene.cpp)
endif()

add_library(stereoscope_library SHARED $<TARGET_OBJECTS:stereoscope_core>)
add_library(stereoscope::stereoscope ALIAS stereoscope_library)
target_include_directories(stereoscope_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(stereoscope_library PUBLIC cxx_std_17)
target_link_libraries(stereoscope_library PRIVATE stereoscope_core)
set_target_properties(stereoscope_library PROPERTIES
  OUTPUT_NAME stereoscope EXPORT_NAME stereoscope VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32)
  # Or the program's own .lib and .pdb files would have the same names.
  set_target_properties(stereoscope_library PROPERTIES OUTPUT_NAME libstereoscope PREFIX "" IMPORT_PREFIX "")
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/capture/exports.map)
  target_link_options(stereoscope_library PRIVATE LINKER:--as-needed,--version-script=${exports})
  set_target_properties(stereoscope_library PROPERTIES LINK_DEPENDS ${exports})
endif()

if(STEREOSCOPE_APPS)
  add_subdirectory(apps)
endif()
