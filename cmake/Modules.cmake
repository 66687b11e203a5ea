# stereoscope_module(NAME SOURCES ... [CUDA_SOURCES ...] [PUBLIC ...] [PRIVATE ...])
# Makes the library of the folder src/NAME. CUDA_SOURCES are built only with CUDA.
function(stereoscope_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;PUBLIC;PRIVATE")
  if(with_cuda)
    list(APPEND arg_SOURCES ${arg_CUDA_SOURCES})
  endif()
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  add_library(stereoscope_${name} STATIC ${arg_SOURCES})
  target_include_directories(stereoscope_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(stereoscope_${name}
    PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} stereoscope_options)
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
