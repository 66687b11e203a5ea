# One program, built against the released header and against today's. The tests run both.
set(released_header ${CMAKE_CURRENT_SOURCE_DIR}/../release/include)
set(current_header ${PROJECT_SOURCE_DIR}/include)
foreach(header released_header current_header)
  add_executable(client_of_${header} client.cpp)
  target_include_directories(client_of_${header} PRIVATE ${${header}})
  # The file alone: the target would bring today's headers and C++ standard with it.
  target_link_libraries(client_of_${header} PRIVATE $<TARGET_LINKER_FILE:stereoscope_library> stereoscope_options)
  add_dependencies(client_of_${header} stereoscope_library)
  set_target_properties(client_of_${header} PROPERTIES
    CXX_STANDARD 17 BUILD_RPATH ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(stereoscope_tests client_of_${header})
endforeach()
