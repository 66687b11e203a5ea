#pragma once

#include "capture/options/option_table.hpp"

namespace stereoscope {

/// Throws if an output's name promises another kind of file than we would write, or if a report
/// or a screenshot would replace a file of another kind without --overwrite.
void check_output_names(const Options& options, Command command);

}  // namespace stereoscope
