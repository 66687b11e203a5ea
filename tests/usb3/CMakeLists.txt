# Two mock USB3 Vision cameras, which the tests preload into the program. See README.md.
pkg_check_modules(libusb REQUIRED libusb-1.0)
pkg_check_modules(gobject REQUIRED IMPORTED_TARGET gobject-2.0)

add_library(mock_usb3 MODULE libusb.cpp)
target_include_directories(mock_usb3 SYSTEM PRIVATE ${libusb_INCLUDE_DIRS})
target_link_libraries(mock_usb3 PRIVATE PkgConfig::gobject stereoscope_options Threads::Threads)
# The tests find it, and the cameras' description, beside the program.
set_target_properties(mock_usb3 PROPERTIES
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
configure_file(camera.xml ${PROJECT_BINARY_DIR}/mock_usb3.xml COPYONLY)
