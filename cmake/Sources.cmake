# stereoscope_precompile(TARGET [HEADER...])
# Precompiles the standard headers that most files use, and these others.
function(stereoscope_precompile target)
  set(headers algorithm array atomic chrono cmath condition_variable cstring deque filesystem
              functional map memory mutex numeric optional set span stop_token string thread vector
              fmt/format.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# stereoscope_folders(TARGET FOLDER... [EXCEPT FILE...])
# Adds the folders' sources. Each folder's C++ is compiled as one unit, which parses and instantiates
# the libraries' templates once: so a name in an unnamed namespace must be unique in its folder.
function(stereoscope_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${STEREOSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
    list(REMOVE_ITEM sources "" ${arg_EXCEPT})
    if(NOT sources)
      continue()
    endif()
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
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

# stereoscope_embed_bytes(TARGET NAME FILE)
# For any file, gives the target a header "embedded/NAME.hpp" with the function `embedded::NAME`.
function(stereoscope_embed_bytes target name file)
  set(stem ${PROJECT_BINARY_DIR}/generated/embedded/${name})
  set(script ${PROJECT_SOURCE_DIR}/cmake/WriteBytes.cmake)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded_bytes.hpp.in ${stem}.hpp @ONLY)
  add_custom_command(OUTPUT ${stem}.c DEPENDS ${file} ${script}
    COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dfile=${file} -Dsource=${stem}.c -P ${script} VERBATIM)
  add_library(embedded_${name} STATIC ${stem}.c)
  target_link_libraries(${target} PRIVATE embedded_${name})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# stereoscope_gcc_options(OPTIONS FILE...)
# For GCC and Clang. A file with options of its own cannot use the precompiled header.
function(stereoscope_gcc_options options)
  if(NOT MSVC)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# stereoscope_program(TARGET)
# Puts it beside the library. On Windows it gets the manifest for UTF-8 and long paths, and
# stacks as large as Linux's.
function(stereoscope_program target)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(MSVC)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/program.manifest)
    target_link_options(${target} PRIVATE /STACK:8388608)
  elseif(WIN32)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/program.rc)
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()
