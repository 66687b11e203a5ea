#pragma once

#include <map>
#include <stereoscope/options.hpp>
#include <string>
#include <vector>

#include "image/colour.hpp"

// What the library and the program do with `Options`, beyond the public header.
namespace stereoscope {

/// Options' keys, and their values as they would be typed.
using OptionTexts = std::map<std::string, std::string>;

/// Throws unless there are one or two.
void check_sources(const Options& options);

/// Those of the options that a recording carries.
OptionTexts options_to_record(const Options& options);

/// All that a recording carries and a window can change. Those that are not given are empty.
OptionTexts live_options_to_record(const Options& options);

/// The keys of those that belong to a calibration, and go when another takes its place.
std::vector<std::string> calibration_keys();

/// Applies a recording's options, except where the user has said otherwise.
void adopt_recorded_options(Options& options, const OptionTexts& recorded);

/// Writes the settings to a new file in the current folder, and gives its name. `recorded` are
/// the options of the recording on show. The file overrules them, even where a setting is at its
/// default: the colours are then those of `left`, the left eye's grade.
std::string save_settings(const Options& current, const OptionTexts& recorded, const Grade& left);

}  // namespace stereoscope
