#pragma once

#include <stereoscope/options.hpp>
#include <stop_token>

namespace stereoscope {

/// Cameras; and the demo, if there is a display to show it on.
bool is_calibrated_live(const Options& options);

/// Guides the user to the views, in a window or else in the log. Gives the exit status.
int calibrate_live(const Options& given, const std::stop_token& stop);

}  // namespace stereoscope
