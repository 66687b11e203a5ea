#pragma once

#include <filesystem>
#include <vector>

namespace stereoscope {

struct Options;

/// Throws if writing one of the outputs would replace a frame, recording or calibration that the
/// options name.
void refuse_if_input(const Options& options, const std::vector<std::filesystem::path>& outputs);

/// Throws UsageError if two outputs, or an output and the settings file, are one file. `other` is
/// one more output, with the option that names it.
void refuse_shared_outputs(const Options& options, const std::filesystem::path& config,
                           const std::pair<const char*, std::filesystem::path>& other = {});

}  // namespace stereoscope
