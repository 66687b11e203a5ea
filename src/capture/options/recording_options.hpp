#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/mcap/format.hpp"

namespace stereoscope {

struct Options;

/// Long options without their dashes, and their values as typed.
using OptionTexts = std::map<std::string, std::string>;

/// The options that a recording carries and a window can change.
inline constexpr auto live_picture_options =
    std::to_array<std::string_view>({"demosaic", "no-rectify", "black", "white", "white-balance",
                                     "colour-matrix", "gamma", "match-gain"});

struct RecordingOptions {
  std::filesystem::path file;  ///< Of `view --record`.
  mcap::Compression compression = mcap::Compression::none;
  std::optional<double> duration;  ///< Of `record`, in seconds.
  double keep_seconds = 0;
  std::optional<std::size_t> keep_megabytes;

  std::vector<std::string> topics;
  std::optional<double> speed;
  std::size_t start = 0;

  OptionTexts given;  ///< Every option that was applied.
};

/// Those of the options that a recording carries.
OptionTexts options_to_record(const Options& options);

/// Applies a recording's options, except where the user has said otherwise.
void adopt_recorded_options(Options& options, const OptionTexts& recorded);

/// Replaces the calibration and the options that belong to it.
void take_calibration(Options& options, const Options& from);

}  // namespace stereoscope
