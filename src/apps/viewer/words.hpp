#pragma once

#include <string>

#include "base/time.hpp"
#include "image/mode.hpp"
#include "image/raw_format.hpp"
#include "image/stereo_layout.hpp"

// The window's plain words for things that have a short name elsewhere.
namespace stereoscope {

/// As "on the GPU with CUDA".
std::string describe_engine(EngineKind engine);
/// As "on the CPU, malvar demosaic".
std::string describe_mode(const Mode& mode);
/// As "640x480, 12-bit Bayer RGGB".
std::string describe_frames(const RawFormat& format);

/// Which eye a pane holds, and how the layout shows it: as "Cyan: left eye, mirrored". `side` is
/// the pane's place among those that are shown.
std::string describe_pane(const Pane& pane, std::size_t side, Layout layout);

/// As "12.400 s", or as "2014-06-25 16:54:33.262 UTC" if it is so long that it counts from 1970.
std::string describe_time(Duration time, bool with_date = true);

}  // namespace stereoscope
