# One library for each folder, lowest level first. See docs/architecture.md.

stereoscope_module(core
  SOURCES files.cpp frame_pool.cpp log.cpp npy.cpp orientation.cpp pixel_format.cpp raw_format.cpp
          remap_table.cpp size.cpp text.cpp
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
  SOURCES distribution.cpp frame_pacer.cpp refresh_meter.cpp span_recorder.cpp trace.cpp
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
  SOURCES demo.cpp demo_scene.cpp file_reader.cpp frame_matching.cpp player.cpp
  PUBLIC stereoscope_formats
  PRIVATE opencv_calib3d)
stereoscope_embed(stereoscope_capture assets/demo_calibration.yml)

stereoscope_module(engine
  SOURCES cpu_engine.cpp cpu_tile.cpp gl_engine.cpp remap_plan.cpp
  CUDA_SOURCES cuda_engine.cpp cuda_kernels.cu
  PUBLIC stereoscope_cuda stereoscope_gl
  PRIVATE opencv_core stereoscope_glad)
stereoscope_embed(stereoscope_engine shaders/rectify.comp)
# Without this, GCC will not turn the pixel maths' comparisons into vector selects.
set_source_files_properties(engine/cpu_tile.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
if(with_opencv_cuda)
  target_sources(stereoscope_engine
    PRIVATE engine/opencv_bayer.cpp engine/opencv_engine.cpp engine/opencv_input.cu)
  target_link_libraries(stereoscope_engine PRIVATE opencv_cudaimgproc opencv_cudawarping)
endif()
