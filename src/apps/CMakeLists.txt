add_library(stereoscope_apps STATIC)
stereoscope_folders(stereoscope_apps bench cli viewer viewer/${system_folder}
  EXCEPT bench/bare_upload.cpp bench/classic_loop.cpp bench/opencv_sgm.cpp cli/main.cpp)
stereoscope_folders(stereoscope_apps start)
target_link_libraries(stereoscope_apps PUBLIC stereoscope_core
  PRIVATE glfw nlohmann_json::nlohmann_json opencv_calib3d opencv_imgproc stereoscope_glad
          stereoscope_imgui stereoscope_options)
stereoscope_precompile(stereoscope_apps)
stereoscope_embed(stereoscope_apps
  shaders/busy.comp shaders/copy.frag shaders/cover.vert shaders/eyes.glsl shaders/overlay.frag)
stereoscope_embed(stereoscope_apps shaders/depth.glsl)
stereoscope_embed_bytes(stereoscope_apps font ${STEREOSCOPE_FONT})
if(WIN32)
  target_link_libraries(stereoscope_apps PRIVATE dwmapi)
endif()
# At -Og, GCC 12 takes std::stop_source's constructor for a read of the new object.
target_compile_options(stereoscope_apps PRIVATE
  $<$<AND:$<BOOL:${with_asan}>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)
if(with_cuda)
  target_sources(stereoscope_apps PRIVATE bench/bare_upload.cpp)
endif()
if(with_opencv_cuda)
  target_sources(stereoscope_apps PRIVATE bench/classic_loop.cpp)
endif()
if(with_opencv_cuda AND TARGET opencv_cudastereo)
  target_sources(stereoscope_apps PRIVATE bench/opencv_sgm.cpp)
  target_compile_definitions(stereoscope_apps PRIVATE STEREOSCOPE_WITH_OPENCV_SGM)
  target_link_libraries(stereoscope_apps PRIVATE opencv_cudastereo)
endif()

add_executable(stereoscope cli/main.cpp)
target_link_libraries(stereoscope PRIVATE stereoscope_apps stereoscope_options)
stereoscope_program(stereoscope)
