# What the program needs beyond the library.

find_package(glfw3 3.3 REQUIRED)

# Dear ImGui's back ends come as sources, among its package's examples.
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_path(STEREOSCOPE_IMGUI_BACKENDS imgui_impl_glfw.cpp REQUIRED
          HINTS ${imgui_PREFIX}/share/doc/libimgui-dev/examples/backends ENV STEREOSCOPE_IMGUI_BACKENDS
          DOC "The folder of Dear ImGui's back ends, of the same version as the library")
add_library(stereoscope_imgui STATIC ${STEREOSCOPE_IMGUI_BACKENDS}/imgui_impl_glfw.cpp
                                     ${STEREOSCOPE_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
target_include_directories(stereoscope_imgui SYSTEM PUBLIC ${imgui_INCLUDEDIR}/backends)
# apps/viewer/gui.cpp has the stand-in, and says why.
target_compile_definitions(stereoscope_imgui PRIVATE GLFW_INCLUDE_NONE
  glfwCreateStandardCursor=stereoscope_standard_cursor)
if(with_asan)
  # Its OpenGL loader fills a union through an array that is shorter than the other member.
  target_compile_options(stereoscope_imgui PRIVATE -fno-sanitize=bounds)
endif()
target_link_libraries(stereoscope_imgui PUBLIC PkgConfig::imgui PRIVATE glfw ${CMAKE_DL_LIBS})
find_file(STEREOSCOPE_FONT Roboto-Regular.ttf REQUIRED
          PATHS /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF
          DOC "The overlay's TrueType font, which is built into the program")
