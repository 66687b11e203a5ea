#pragma once

#include <filesystem>
#include <optional>
#include <stereoscope/options.hpp>
#include <string>
#include <vector>

#include "apps/bench/bench.hpp"
#include "capture/options/config_file.hpp"
#include "capture/options/recording_options.hpp"
#include "image/mode.hpp"
#include "image/orientation.hpp"
#include "image/stereo_layout.hpp"
#include "rig/geometry/calibration.hpp"
#include "source/camera_settings.hpp"
#include "source/live/pairer.hpp"
#include "source/stored/file_reader.hpp"

namespace stereoscope {

/// Nothing if it only printed help or the version. Throws UsageError.
std::optional<Options> parse_command_line(int count, const char* const* arguments);
/// The same words without a command, and perhaps without sources.
Options parse_library_options(const std::vector<std::string>& words);
/// Throws unless there are as many as the command takes.
void check_sources(const Options& options);

}  // namespace stereoscope
