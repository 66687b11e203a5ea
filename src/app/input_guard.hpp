#pragma once

#include <filesystem>
#include <vector>

namespace stereoscope {

struct Options;

/// Throws if writing one of the outputs would replace a frame, recording or calibration that the
/// options name.
void refuse_if_input(const Options& options, const std::vector<std::filesystem::path>& outputs);

}  // namespace stereoscope
