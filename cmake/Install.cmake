# What `cmake --install` copies, and the Debian package of it. Shaders, the font and the demo are
# inside the program and the library, so an install works wherever it is moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/stereoscope)
install(TARGETS stereoscope_library EXPORT stereoscope)
install(DIRECTORY include/stereoscope TYPE INCLUDE)
install(EXPORT stereoscope NAMESPACE stereoscope:: FILE stereoscope-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(stereoscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/stereoscope-config-version.cmake DESTINATION ${package_dir})

if(NOT STEREOSCOPE_APPS)
  return()
endif()

# The archive has this component alone.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS stereoscope)
install(FILES README.md LICENSE TYPE DOC)
install(FILES packaging/copyright TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples TYPE DOC COMPONENT Unspecified)
if(WIN32)
  return()
endif()

set(man_page ${PROJECT_BINARY_DIR}/stereoscope.1)
add_custom_command(OUTPUT ${man_page}.gz
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:stereoscope> -Dversion=${PROJECT_VERSION}
          -Dtemplate=${PROJECT_SOURCE_DIR}/packaging/stereoscope.1.in -Dpage=${man_page}
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteManPage.cmake
  COMMAND gzip -9nf ${man_page}
  DEPENDS stereoscope packaging/stereoscope.1.in cmake/WriteManPage.cmake VERBATIM)
add_custom_target(stereoscope_man_page ALL DEPENDS ${man_page}.gz)
install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES packaging/stereoscope.bash DESTINATION ${share}/bash-completion/completions RENAME stereoscope)
install(FILES packaging/stereoscope.desktop DESTINATION ${share}/applications)
install(FILES assets/stereoscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Stereoscope developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Stereo camera viewer and its library")
set(CPACK_PACKAGE_DESCRIPTION "Demosaics, rectifies, shows, records and checks raw stereo pairs from
GenICam and V4L2 cameras or from files. It uses an NVIDIA GPU if there is one.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# OpenGL is opened at run time, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, gstreamer1.0-plugins-base, gstreamer1.0-plugins-good")
string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", gstreamer1.0-plugins-ugly, libgstrtspserver-1.0-0")
include(CPack)
