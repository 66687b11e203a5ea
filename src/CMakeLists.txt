# One library for each folder, lowest level first. See docs/architecture.md.

stereoscope_module(core
  SOURCES files.cpp frame_pool.cpp log.cpp npy.cpp orientation.cpp pixel_format.cpp raw_format.cpp
          remap_table.cpp saved_text.cpp size.cpp text.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE spdlog::spdlog)

stereoscope_module(calib
  SOURCES calibration.cpp document.cpp key_spelling.cpp lens.cpp npz.cpp read_kalibr.cpp
          read_kitti.cpp read_named_matrices.cpp read_scalars.cpp reading.cpp ready_tables.cpp
          rectify.cpp sensor_window.cpp syntax.cpp syntax_ini.cpp syntax_opencv.cpp syntax_yaml.cpp
  PUBLIC stereoscope_core
  PRIVATE opencv_calib3d opencv_imgproc PkgConfig::libzip yaml-cpp ZLIB::ZLIB)

stereoscope_module(formats
  SOURCES dng.cpp file_list.cpp frame_file.cpp headerless.cpp netpbm.cpp npy_frames.cpp picture.cpp
          png_writer.cpp raw_options.cpp row_length.cpp sample_hints.cpp sequence.cpp ser.cpp
  PUBLIC stereoscope_core
  PRIVATE opencv_imgcodecs opencv_imgproc PkgConfig::libraw TIFF::TIFF)

stereoscope_module(timing
  SOURCES clock_map.cpp distribution.cpp frame_history.cpp frame_loop.cpp frame_pacer.cpp
          pairer.cpp refresh_meter.cpp span_recorder.cpp trace.cpp
  PUBLIC stereoscope_core)

stereoscope_module(cuda
  CUDA_SOURCES device.cpp device_frame.cpp handles.cpp stream.cpp
  PUBLIC stereoscope_core)
if(with_cuda)
  target_link_libraries(stereoscope_cuda PUBLIC CUDA::cudart_static)
else()
  target_sources(stereoscope_cuda PRIVATE cuda/no_device.cpp)
endif()

stereoscope_module(gl
  SOURCES context.cpp handles.cpp program.cpp queue.cpp
  PUBLIC stereoscope_core
  PRIVATE stereoscope_glad)

stereoscope_module(capture
  SOURCES camera_settings.cpp demo.cpp demo_scene.cpp file_reader.cpp frame_matching.cpp player.cpp
  PUBLIC stereoscope_formats
  PRIVATE opencv_calib3d)
stereoscope_embed(stereoscope_capture assets/demo_calibration.yml)

stereoscope_module(engine
  SOURCES cpu_engine.cpp cpu_tile.cpp gl_engine.cpp remap_plan.cpp
  CUDA_SOURCES cuda_engine.cpp cuda_kernels.cu
  PUBLIC stereoscope_cuda stereoscope_gl
  PRIVATE opencv_core stereoscope_glad)
stereoscope_embed(stereoscope_engine shaders/demosaic.comp shaders/remap.comp)
# Without this, GCC will not turn the pixel maths' comparisons into vector selects.
set_source_files_properties(engine/cpu_tile.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
if(with_opencv_cuda)
  target_sources(stereoscope_engine
    PRIVATE engine/opencv_bayer.cpp engine/opencv_engine.cpp engine/opencv_input.cu)
  target_link_libraries(stereoscope_engine PRIVATE opencv_cudaimgproc opencv_cudawarping)
endif()

stereoscope_module(interop
  SOURCES target.cpp
  CUDA_SOURCES one_map_targets.cpp shared_objects.cpp staged_targets.cpp
  PUBLIC stereoscope_cuda stereoscope_gl stereoscope_timing
  PRIVATE stereoscope_glad)

stereoscope_module(analysis
  SOURCES histogram.cpp reference.cpp
  CUDA_SOURCES cuda_histogram_queue.cpp histogram_kernel.cu
  PUBLIC stereoscope_cuda)

stereoscope_module(live
  SOURCES aravis_camera.cpp aravis_features.cpp aravis_search.cpp camera.cpp camera_keeper.cpp
          live_source.cpp v4l2_camera.cpp v4l2_convert.cpp v4l2_device.cpp
  PUBLIC stereoscope_capture stereoscope_timing
  PRIVATE opencv_imgcodecs opencv_imgproc PkgConfig::aravis)

stereoscope_module(pipeline
  SOURCES backend.cpp eye_pipeline.cpp machine.cpp stereo_pipeline.cpp
  CUDA_SOURCES cuda_backend.cpp
  PUBLIC stereoscope_analysis stereoscope_engine stereoscope_interop)

stereoscope_module(view
  SOURCES actions.cpp camera_keys.cpp cards.cpp painter.cpp status.cpp viewer.cpp window.cpp
  PUBLIC stereoscope_capture stereoscope_pipeline
  PRIVATE glfw opencv_imgproc stereoscope_glad)
stereoscope_embed(stereoscope_view shaders/eye.frag shaders/eye.vert)

stereoscope_module(bench
  SOURCES bench.cpp busy_work.cpp histograms.cpp latency.cpp measuring.cpp memory.cpp
          opencv_cpu.cpp pacing.cpp workload.cpp
  CUDA_SOURCES bare_upload.cpp
  PUBLIC stereoscope_calib stereoscope_view
  PRIVATE opencv_imgproc stereoscope_glad)
stereoscope_embed(stereoscope_bench shaders/busy.comp)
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

stereoscope_module(app
  SOURCES bench_command.cpp command_line.cpp every_pair.cpp export_command.cpp
          histogram_command.cpp info_command.cpp input.cpp interrupt.cpp list_command.cpp
          maps_command.cpp option_table.cpp output.cpp progress_bar.cpp run_report.cpp
          view_command.cpp
  PUBLIC stereoscope_bench stereoscope_live
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(stereoscope_app PRIVATE STEREOSCOPE_VERSION="${PROJECT_VERSION}")

add_executable(stereoscope app/main.cpp)
target_link_libraries(stereoscope PRIVATE stereoscope_app stereoscope_options)
set_target_properties(stereoscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
