# For a build that pip starts: finds what scripts/run would name on the command line.

# GLAD is one of the build's requirements, so pip's Python has it.
set(STEREOSCOPE_GLAD_PYTHON ${Python_EXECUTABLE} CACHE FILEPATH "A Python that has GLAD 2")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(NOT STEREOSCOPE_IMGUI_BACKENDS AND NOT STEREOSCOPE_IMGUI_SOURCE)
  execute_process(COMMAND bash -c ". scripts/lib/common.sh && . scripts/lib/system.sh && imgui_back_ends"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE back_ends OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(back_ends)
    set(STEREOSCOPE_IMGUI_BACKENDS ${back_ends} CACHE PATH "The folder of Dear ImGui's back ends" FORCE)
  endif()
endif()
