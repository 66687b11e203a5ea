#pragma once

#include <filesystem>
#include <stereoscope/options.hpp>
#include <vector>

#include "rig/calibrate/calibrate.hpp"

// What lies between `Options` and `calibrate`, for stored pairs and live rigs alike.
namespace stereoscope {

struct SourceInfo;

/// From --board, --format, --model and the orientation. Throws if the build cannot calibrate.
FitRequest fit_request(const Options& options, const SourceInfo& source);

/// Throws now if `save_fit` would refuse: a file is there without --overwrite, or is an input.
void check_fit_outputs(const Options& options, std::size_t eyes);

/// Writes --report, and the calibration unless it was refused. Gives the calibration's files, for
/// --calib. With `own_report`, the report is an earlier fit's of this run, and is replaced.
std::vector<std::filesystem::path> save_fit(const FitResult& result, const Options& options,
                                            bool own_report = false);

}  // namespace stereoscope
