#pragma once

#include <filesystem>

namespace stereoscope {

struct Options;

/// Throws if writing `output` would replace a frame, recording or calibration that the options
/// name.
void refuse_if_input(const Options& options, const std::filesystem::path& output);

}  // namespace stereoscope
