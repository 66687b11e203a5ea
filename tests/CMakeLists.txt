find_package(GTest REQUIRED)

set(left_out "")
if(NOT with_aravis)
  list(APPEND left_out source/live/gige_test.cpp)
endif()
# The mock of libusb takes the real one's place through LD_PRELOAD.
if(NOT with_aravis OR WIN32)
  list(APPEND left_out source/live/usb3_test.cpp)
endif()
if(NOT with_v4l2)
  list(APPEND left_out source/live/v4l2_test.cpp)
endif()

add_executable(stereoscope_tests)
stereoscope_folders(stereoscope_tests apps/cli apps/viewer base capture compatibility compute io/calib
  io/frames os rig sink source/live source/replay source/stored support EXCEPT ${left_out})
stereoscope_folders(stereoscope_tests apps/start io/guess publish
  os/${system_folder} rig/${system_folder} sink/${system_folder} support/${system_folder})
target_include_directories(stereoscope_tests PRIVATE .)
target_link_libraries(stereoscope_tests PRIVATE
  stereoscope_apps stereoscope_glad stereoscope_options glfw
  GTest::gmock nlohmann_json::nlohmann_json opencv_calib3d opencv_features2d
  opencv_imgcodecs opencv_imgproc TIFF::TIFF)
if(WIN32)
  # LibRaw's header brings in windows.h.
  set_source_files_properties(compute/colour_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)
  target_link_libraries(stereoscope_tests PRIVATE PkgConfig::xcb)
endif()
set_source_files_properties(support/recordings.cpp PROPERTIES
  COMPILE_DEFINITIONS STEREOSCOPE_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
# Unoptimised, the tests compile in half the time, and the work they do is in the libraries.
target_compile_options(stereoscope_tests PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
stereoscope_precompile(stereoscope_tests gmock/gmock.h nlohmann/json.hpp opencv2/imgproc.hpp random)
# The tests run the program that lies beside them.
stereoscope_program(stereoscope_tests)
add_dependencies(stereoscope_tests stereoscope)
if(with_asan)
  target_sources(stereoscope PRIVATE support/libraries_stay_loaded.cpp)
endif()
if(with_aravis)
  target_link_libraries(stereoscope_tests PRIVATE PkgConfig::aravis)
endif()
if(with_aravis AND NOT WIN32)
  add_subdirectory(usb3)
  add_dependencies(stereoscope_tests mock_usb3)
endif()
if(with_cuda_runtime)
  # The tests take device output as a client would.
  target_compile_definitions(stereoscope_tests PRIVATE STEREOSCOPE_WITH_CUDA_RUNTIME)
  target_link_libraries(stereoscope_tests PRIVATE CUDA::cudart_static)
endif()
if(with_cuda AND NOT WIN32)
  add_library(old_driver MODULE compute/old_driver/libcuda.cpp)
  target_link_options(old_driver PRIVATE LINKER:-soname,libcuda.so.1)
  set_target_properties(old_driver PROPERTIES
    CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(stereoscope_tests old_driver)
endif()
pkg_check_modules(rtsp_server IMPORTED_TARGET gstreamer-rtsp-server-1.0)
if(rtsp_server_FOUND)
  add_executable(rtsp_server source/live/rtsp/server.cpp)
  target_link_libraries(rtsp_server PRIVATE PkgConfig::rtsp_server stereoscope_options)
  set_target_properties(rtsp_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(stereoscope_tests rtsp_server)
endif()
if(with_libraw)
  target_link_libraries(stereoscope_tests PRIVATE PkgConfig::libraw)
endif()
add_subdirectory(compatibility/client)
add_test(NAME stereoscope_tests COMMAND stereoscope_tests)

# The tests of the code that runs on several threads, for the tsan preset.
add_executable(thread_tests EXCLUDE_FROM_ALL
  base/log_test.cpp sink/recording_threads_test.cpp source/live/live_source_test.cpp
  source/stored/capture_test.cpp
  support/frames.cpp support/main.cpp support/recordings.cpp support/testing.cpp support/${system_folder}/system.cpp)
target_include_directories(thread_tests PRIVATE .)
stereoscope_precompile(thread_tests gmock/gmock.h nlohmann/json.hpp random)
target_link_libraries(thread_tests PRIVATE
  stereoscope_core stereoscope_options GTest::gmock nlohmann_json::nlohmann_json)

# For scripts/bench-bag-seek.
add_executable(bag_seek EXCLUDE_FROM_ALL peers/bag_seek.cpp)
target_link_libraries(bag_seek PRIVATE stereoscope_core stereoscope_options)

# For scripts/check-calibration.
add_executable(calibration_trials EXCLUDE_FROM_ALL peers/calibration_trials.cpp
  support/board_rigs.cpp support/boards.cpp support/main.cpp support/testing.cpp support/${system_folder}/system.cpp)
target_include_directories(calibration_trials PRIVATE .)
target_link_libraries(calibration_trials PRIVATE stereoscope_core stereoscope_options GTest::gmock
  nlohmann_json::nlohmann_json opencv_calib3d opencv_imgcodecs opencv_imgproc)
set_target_properties(calibration_trials PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(calibration_trials stereoscope)
