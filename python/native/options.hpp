#pragma once

#include <utility>
#include <vector>

#include "capture/options/option_words.hpp"
#include "native/interpreter.hpp"

namespace stereoscope::python {

/// Each option's key, and its values as they would be typed.
using Keywords = std::vector<std::pair<std::string, std::vector<nb::bytes>>>;

OptionWords words_from(const Keywords& keywords);
/// Files that are named take the place of the calibration's.
Options changed_by(const OptionWords& words, Options options);

/// Adds `Options` and `option_table`.
void bind_options(nb::module_& module);

}  // namespace stereoscope::python
