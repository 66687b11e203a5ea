#pragma once

#include <filesystem>
#include <vector>

#include "capture/json.hpp"
#include "capture/options/options.hpp"
#include "rig/calibrate/calibrate.hpp"

namespace stereoscope {

/// What --json prints.
Json describe_verdict(const FitResult& result, const std::vector<std::filesystem::path>& files);

/// Prints the verdict as text or JSON, and gives the exit status. `files` are from `save_fit`.
int print_verdict(const FitResult& result, const std::vector<std::filesystem::path>& files,
                  const Options& options);

}  // namespace stereoscope
