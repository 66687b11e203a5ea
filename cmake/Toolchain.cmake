# Languages, warnings and the compiler cache. Sets `with_asan`, and `system_folder`, which names
# the folders of this system's own code.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The same objects go into the program and the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  foreach(language C CXX CUDA)
    # Without this setting, ccache stores nothing that uses a precompiled header.
    set(CMAKE_${language}_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
  endforeach()
endif()

string(REGEX MATCH "-fsanitize=address" with_asan "${CMAKE_CXX_FLAGS}")

add_library(stereoscope_options INTERFACE)
if(MSVC)
  set(warnings /W3)
  set(warnings_as_errors /WX)
  target_compile_options(stereoscope_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:/bigobj;/permissive-;/utf-8;/Zc:__cplusplus;/Zc:preprocessor>")
else()
  # Designated initialisers leave fields at their defaults on purpose.
  set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  set(warnings_as_errors -Werror)
endif()
target_compile_options(stereoscope_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
  # GCC 12 reports impossible overlaps inside std::string (its bug 105329), and a precompiled
  # header loses the pragmas with which that class silences the other two.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-stringop-overread>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo>")
if(STEREOSCOPE_WERROR)
  target_compile_options(stereoscope_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings_as_errors}>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

if(WIN32)
  set(system_folder windows)
  enable_language(RC)
  target_compile_definitions(stereoscope_options INTERFACE
    NOMINMAX UNICODE WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _WIN32_WINNT=0x0A00)
else()
  set(system_folder posix)
endif()
if(MINGW)
  include(MingwFixes)
endif()
