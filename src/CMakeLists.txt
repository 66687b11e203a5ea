# One library for each folder, lowest level first. See docs/architecture.md.

stereoscope_module(core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE ICU::uc spdlog::spdlog)

stereoscope_module(calib
  PRECOMPILE opencv2/core.hpp
  PUBLIC stereoscope_core
  PRIVATE opencv_calib3d opencv_imgproc PkgConfig::libzip yaml-cpp ZLIB::ZLIB)

stereoscope_module(formats
  PUBLIC stereoscope_core
  PRIVATE JPEG::JPEG opencv_imgcodecs opencv_imgproc PkgConfig::libraw TIFF::TIFF)

stereoscope_module(mcap
  PUBLIC stereoscope_core
  PRIVATE PkgConfig::lz4 PkgConfig::zstd ZLIB::ZLIB)

stereoscope_module(timing
  PUBLIC stereoscope_core)

stereoscope_module(cuda
  CUDA_SOURCES device.cpp device_frame.cpp handles.cpp stream.cpp
  EXCEPT no_device.cpp
  PUBLIC stereoscope_core)
if(with_cuda)
  target_link_libraries(stereoscope_cuda PUBLIC CUDA::cudart_static)
else()
  target_sources(stereoscope_cuda PRIVATE cuda/no_device.cpp)
endif()

stereoscope_module(gl
  PUBLIC stereoscope_core
  PRIVATE stereoscope_glad)

stereoscope_module(capture
  PUBLIC stereoscope_formats
  PRIVATE opencv_calib3d)
stereoscope_embed(stereoscope_capture assets/demo_calibration.yml)

stereoscope_module(engine
  CUDA_SOURCES cuda_directional.cu cuda_engine.cpp cuda_kernels.cu
  EXCEPT opencv_bayer.cpp opencv_engine.cpp
  PUBLIC stereoscope_cuda stereoscope_gl
  PRIVATE opencv_core stereoscope_glad)
stereoscope_embed(stereoscope_engine
  shaders/demosaic.comp shaders/directional.comp shaders/remap.comp shaders/samples.glsl)
# Without this, GCC will not turn the pixel maths' comparisons into vector selects.
set_source_files_properties(engine/cpu_directional.cpp engine/cpu_tile.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math SKIP_PRECOMPILE_HEADERS ON)
if(with_opencv_cuda)
  target_sources(stereoscope_engine
    PRIVATE engine/opencv_bayer.cpp engine/opencv_engine.cpp engine/opencv_input.cu)
  target_link_libraries(stereoscope_engine PRIVATE opencv_cudaimgproc opencv_cudawarping)
endif()

stereoscope_module(interop
  CUDA_SOURCES one_map_targets.cpp shared_objects.cpp staged_targets.cpp
  PUBLIC stereoscope_cuda stereoscope_gl stereoscope_timing
  PRIVATE stereoscope_glad)

stereoscope_module(analysis
  CUDA_SOURCES cuda_histogram_queue.cpp histogram_kernel.cu
  PUBLIC stereoscope_cuda)

stereoscope_module(health
  PRECOMPILE opencv2/imgproc.hpp
  PUBLIC stereoscope_analysis stereoscope_calib stereoscope_capture stereoscope_engine
  PRIVATE opencv_calib3d opencv_features2d opencv_imgproc opencv_video)

# Aravis brings -pthread, which the shared precompiled header lacks.
stereoscope_module(live
  PRECOMPILE stdexcept
  PUBLIC stereoscope_capture stereoscope_timing
  PRIVATE opencv_imgcodecs opencv_imgproc PkgConfig::aravis)

stereoscope_module(recording
  PUBLIC stereoscope_calib stereoscope_capture stereoscope_mcap
  PRIVATE nlohmann_json::nlohmann_json opencv_imgcodecs opencv_imgproc)

stereoscope_module(pipeline
  CUDA_SOURCES cuda_backend.cpp
  PUBLIC stereoscope_analysis stereoscope_engine stereoscope_interop)

stereoscope_module(view
  PUBLIC stereoscope_health stereoscope_pipeline stereoscope_recording
  PRIVATE glfw opencv_imgproc stereoscope_glad stereoscope_imgui)
stereoscope_embed(stereoscope_view
  shaders/copy.frag shaders/cover.vert shaders/eyes.glsl shaders/overlay.frag)
set_source_files_properties(view/gui.cpp PROPERTIES
  COMPILE_DEFINITIONS STEREOSCOPE_FONT="${STEREOSCOPE_FONT}" OBJECT_DEPENDS ${STEREOSCOPE_FONT})

stereoscope_module(bench
  CUDA_SOURCES bare_upload.cpp
  EXCEPT classic_loop.cpp
  PUBLIC stereoscope_calib stereoscope_view
  PRIVATE opencv_imgproc stereoscope_glad)
stereoscope_embed(stereoscope_bench shaders/busy.comp)
# At -Og, GCC 12 takes std::stop_source's constructor for a read of the new object.
set_source_files_properties(bench/pacing.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(with_opencv_cuda)
  target_sources(stereoscope_bench PRIVATE bench/classic_loop.cpp)
  # OpenCV's modules bring NPP with them.
  target_link_libraries(stereoscope_bench PRIVATE opencv_cudaimgproc opencv_cudawarping)
endif()

foreach(target stereoscope_pipeline stereoscope_bench)
  target_compile_definitions(${target} PRIVATE
    $<$<BOOL:${with_cuda}>:STEREOSCOPE_WITH_CUDA>
    $<$<BOOL:${with_opencv_cuda}>:STEREOSCOPE_WITH_OPENCV_CUDA>)
endforeach()

# The asan preset optimises little, to compile quickly. These files would take most of its tests' time.
if(with_asan)
  set_source_files_properties(analysis/reference.cpp capture/demo.cpp capture/demo_scene.cpp
    health/row_period.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()

stereoscope_module(app
  PRECOMPILE nlohmann/json.hpp
  EXCEPT main.cpp
  PUBLIC stereoscope_bench stereoscope_live
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_include_directories(stereoscope_app SYSTEM PRIVATE ${STEREOSCOPE_TOML_HEADERS})
target_compile_definitions(stereoscope_app PRIVATE STEREOSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(stereoscope app/main.cpp)
target_link_libraries(stereoscope PRIVATE stereoscope_app stereoscope_options)
set_target_properties(stereoscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

stereoscope_module(api PUBLIC stereoscope_app)
target_include_directories(stereoscope_api PUBLIC ${PROJECT_SOURCE_DIR}/include)

add_library(stereoscope_library SHARED $<TARGET_OBJECTS:stereoscope_api>)
add_library(stereoscope::stereoscope ALIAS stereoscope_library)
target_sources(stereoscope_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
  FILES ${PROJECT_SOURCE_DIR}/include/stereoscope/stereoscope.hpp)
target_compile_features(stereoscope_library PUBLIC cxx_std_17)
target_link_libraries(stereoscope_library PRIVATE stereoscope_app)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_link_options(stereoscope_library PRIVATE LINKER:--as-needed,--version-script=${exports})
set_target_properties(stereoscope_library PROPERTIES
  OUTPUT_NAME stereoscope EXPORT_NAME stereoscope VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
