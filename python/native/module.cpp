#include "native/capture.hpp"
#include "native/commands.hpp"
#include "native/options.hpp"
#include "native/pairs.hpp"

// NOLINTNEXTLINE: the names and statics are nanobind's.
NB_MODULE(_native, module) {
  using namespace stereoscope::python;
  // Arrays may outlive the interpreter in a client's caches.
  nb::set_leak_warnings(false);
  translate_errors();
  module.attr("version") = STEREOSCOPE_VERSION;
  bind_options(module);
  bind_pairs(module);
  bind_capture(module);
  bind_commands(module);
}
