#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <stereoscope/options.hpp>
#include <string>
#include <vector>

namespace stereoscope {

/// Long options without their dashes, and their values as typed.
using OptionTexts = std::map<std::string, std::string>;

/// The options that a recording carries and a window can change.
inline constexpr auto live_picture_options =
    std::to_array<std::string_view>({"demosaic", "no-rectify", "black", "white", "white-balance",
                                     "colour-matrix", "gamma", "match-gain"});

/// Those of the options that a recording carries.
OptionTexts options_to_record(const Options& options);

/// Applies a recording's options, except where the user has said otherwise.
void adopt_recorded_options(Options& options, const OptionTexts& recorded);

/// Replaces the calibration and the options that belong to it.
void take_calibration(Options& options, const Options& from);

}  // namespace stereoscope
