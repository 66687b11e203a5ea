#pragma once

#include <filesystem>

#include "image/surface.hpp"

namespace stereoscope {

/// Writes RGB at the image's depth. A failure leaves what was at `path` as it was.
void write_png(const std::filesystem::path& path, ImageView image);

}  // namespace stereoscope
