# The Python package. A build leaves it in BUILD/python, for PYTHONPATH; pip makes a wheel of it.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT nanobind_folder)
  message(FATAL_ERROR "${Python_EXECUTABLE} has no nanobind. Install it with pip, or set Python_EXECUTABLE.")
endif()
set(nanobind_DIR ${nanobind_folder} CACHE PATH "nanobind's CMake files" FORCE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(stereoscope_python NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP PROTECT_STACK)
stereoscope_folders(stereoscope_python native)
target_include_directories(stereoscope_python PRIVATE .)
target_link_libraries(stereoscope_python PRIVATE
  stereoscope_apps stereoscope_options nlohmann_json::nlohmann_json opencv_core)
if(NOT WIN32)
  # Our OpenCV must not meet that of another module.
  target_link_options(stereoscope_python PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
endif()
set(package ${CMAKE_CURRENT_BINARY_DIR}/stereoscope)
set_target_properties(stereoscope_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB sources CONFIGURE_DEPENDS stereoscope/*.py stereoscope/*.pyi stereoscope/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(SKBUILD)
  install(TARGETS stereoscope_python LIBRARY DESTINATION stereoscope COMPONENT python)
  install(TARGETS stereoscope RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
