#pragma once

#include "native/interpreter.hpp"

namespace stereoscope::python {

/// Adds `Capture`, on which `stereoscope.Capture` is built.
void bind_capture(nb::module_& module);

}  // namespace stereoscope::python
