# What the program needs beyond the library.

find_package(glfw3 3.3 REQUIRED)

# Dear ImGui comes as a source tree, as a package with its back ends built in, or as Debian's package,
# which has their sources among its examples.
set(STEREOSCOPE_IMGUI_SOURCE "" CACHE PATH "Dear ImGui's source tree, to use instead of a package")
add_library(stereoscope_imgui INTERFACE)
if(STEREOSCOPE_IMGUI_SOURCE)
  set(imgui_back_ends ${STEREOSCOPE_IMGUI_SOURCE}/backends)
  set(imgui_sources imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp)
  list(TRANSFORM imgui_sources PREPEND ${STEREOSCOPE_IMGUI_SOURCE}/)
else()
  find_package(imgui CONFIG QUIET)
  if(TARGET imgui::imgui)
    target_link_libraries(stereoscope_imgui INTERFACE imgui::imgui)
  else()
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    find_path(STEREOSCOPE_IMGUI_BACKENDS imgui_impl_glfw.cpp REQUIRED
              HINTS ${imgui_PREFIX}/share/doc/libimgui-dev/examples/backends
              DOC "The folder of Dear ImGui's back ends, of the same version as the library")
    set(imgui_back_ends ${STEREOSCOPE_IMGUI_BACKENDS})
  endif()
endif()

if(imgui_back_ends)
  add_library(imgui_objects STATIC ${imgui_sources} ${imgui_back_ends}/imgui_impl_glfw.cpp
                                   ${imgui_back_ends}/imgui_impl_opengl3.cpp)
  if(STEREOSCOPE_IMGUI_SOURCE)
    target_include_directories(imgui_objects SYSTEM PUBLIC ${STEREOSCOPE_IMGUI_SOURCE} ${imgui_back_ends})
  else()
    target_include_directories(imgui_objects SYSTEM PUBLIC ${imgui_INCLUDEDIR}/backends)
    target_link_libraries(imgui_objects PUBLIC PkgConfig::imgui)
  endif()
  # apps/viewer/gui_input.cpp has the stand-in, and says why.
  target_compile_definitions(imgui_objects PRIVATE GLFW_INCLUDE_NONE
    glfwCreateStandardCursor=stereoscope_standard_cursor)
  if(WIN32)
    # Or the stand-in would be looked for in a DLL.
    target_compile_options(imgui_objects PRIVATE -UGLFW_DLL)
  endif()
  if(with_asan)
    # Its OpenGL loader fills a union through an array that is shorter than the other member.
    target_compile_options(imgui_objects PRIVATE -fno-sanitize=bounds)
  endif()
  target_link_libraries(imgui_objects PRIVATE glfw ${CMAKE_DL_LIBS})
  target_link_libraries(stereoscope_imgui INTERFACE imgui_objects)
endif()

find_file(STEREOSCOPE_FONT Roboto-Regular.ttf REQUIRED
          PATHS /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF /usr/share/fonts/google-roboto /usr/share/fonts/TTF
          PATH_SUFFIXES fonts NO_CMAKE_FIND_ROOT_PATH DOC "The overlay's TrueType font, which is built into the program")

set(library_facts "OpenCV ${OpenCV_VERSION}, GLFW ${glfw3_VERSION}")
if(with_aravis)
  string(APPEND library_facts ", Aravis ${aravis_VERSION}")
endif()
if(with_fastdds)
  string(APPEND library_facts ", Fast DDS ${fastdds_version}")
endif()
if(with_libraw)
  string(APPEND library_facts ", LibRaw ${libraw_VERSION}")
endif()
if(with_cuda)
  string(REPLACE ";" " " cuda_facts "${cuda_version}, for ${CMAKE_CUDA_ARCHITECTURES}")
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/build_facts.hpp.in ${PROJECT_BINARY_DIR}/generated/build_facts.hpp @ONLY)
