#pragma once

#include "capture/options/config_file.hpp"
#include "capture/options/options.hpp"
#include "compute/pipeline/grader.hpp"

namespace stereoscope {

/// The options that ask for this colour processing.
std::vector<Setting> to_settings(const ColourSettings& colour);

/// What a window was started with and what was changed in it since, as options. `cameras` is
/// empty for stored pairs.
std::vector<Setting> current_settings(const Options& started, const Mode& mode,
                                      const ColourSettings& colour, ViewSettings view,
                                      const std::optional<CameraSettings>& cameras);

/// Adds what a recording's own options would otherwise put back: settings that are at their
/// default.
std::vector<Setting> overruling(const OptionTexts& recorded, std::vector<Setting> settings,
                                const Grader& grader);

/// To a new file in the current folder, whose name it gives.
std::string save_settings(const std::vector<Setting>& settings);

}  // namespace stereoscope
