#pragma once

#include <memory>
#include <stereoscope/options.hpp>

#include "source/frame_source.hpp"
#include "source/pair_reader.hpp"

namespace stereoscope {

/// Null unless the sources are cameras. `queue` pairs are kept for a slow client.
std::unique_ptr<FrameSource> open_cameras(const Options& options, std::size_t queue);
/// Whether that would open this source.
bool is_camera(const std::string& source);

/// Through the first kind of stored source that claims one of the names.
std::unique_ptr<PairReader> open_stored(const Options& options, bool real_time = false);

/// With the size and rate, which files have too and so stand elsewhere in the options.
CameraSettings camera_settings(const Options& options);
void take_camera_settings(Options& options, CameraSettings settings);

}  // namespace stereoscope
