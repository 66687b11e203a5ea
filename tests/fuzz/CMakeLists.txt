foreach(name boards calibration frames names recording stills time_lists)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE
    stereoscope_core stereoscope_options opencv_core)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
add_custom_target(fuzzers DEPENDS fuzz_boards fuzz_calibration fuzz_frames fuzz_names fuzz_recording fuzz_stills fuzz_time_lists)
