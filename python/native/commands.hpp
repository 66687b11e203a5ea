#pragma once

#include "native/interpreter.hpp"

namespace stereoscope::python {

/// Adds `check`, `calibrate` and `read_calibration`.
void bind_commands(nb::module_& module);

}  // namespace stereoscope::python
