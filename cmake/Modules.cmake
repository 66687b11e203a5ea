# stereoscope_precompile(TARGET [HEADER...])
# Precompiles the standard headers that most files use, and these others.
function(stereoscope_precompile target)
  set(headers algorithm array atomic chrono cmath condition_variable cstring deque filesystem
              functional map memory mutex numeric optional set span stop_token string thread vector
              fmt/core.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
add_library(stereoscope_common_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(stereoscope_common_headers PRIVATE fmt::fmt stereoscope_options)
stereoscope_precompile(stereoscope_common_headers)

# stereoscope_module(NAME [PRECOMPILE ...] [CUDA_SOURCES ...] [EXCEPT ...] [PUBLIC ...] [PRIVATE ...])
# Makes a library of the sources in src/NAME. CUDA_SOURCES are built only with CUDA. A module that
# names no headers to PRECOMPILE shares the common ones.
function(stereoscope_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PRECOMPILE;CUDA_SOURCES;EXCEPT;PUBLIC;PRIVATE")
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${arg_CUDA_SOURCES} ${arg_EXCEPT})
  if(with_cuda)
    list(APPEND sources ${arg_CUDA_SOURCES})
  endif()
  list(TRANSFORM sources PREPEND ${name}/)
  add_library(stereoscope_${name} STATIC ${sources})
  target_include_directories(stereoscope_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(stereoscope_${name}
    PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} stereoscope_options)
  if(arg_PRECOMPILE)
    stereoscope_precompile(stereoscope_${name} ${arg_PRECOMPILE})
  else()
    target_precompile_headers(stereoscope_${name} REUSE_FROM stereoscope_common_headers)
  endif()
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# stereoscope_embed(TARGET FILE...)
# For a text file `dir/a.b`, gives the target a header "embedded/a_b.hpp" with `embedded::a_b`.
function(stereoscope_embed target)
  foreach(file IN LISTS ARGN)
    set(path ${PROJECT_SOURCE_DIR}/${file})
    cmake_path(GET path FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${path} content)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in
                   ${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
