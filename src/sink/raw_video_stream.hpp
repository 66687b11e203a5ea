#pragma once

#include <cstddef>
#include <string>

#include "base/size.hpp"
#include "base/time.hpp"

// RGBA pictures for ffmpeg's input, in Matroska, because its raw input has no times.
namespace stereoscope {

/// What comes before all pictures. `period` is the usual time from one to the next.
std::string video_stream_header(Size size, Duration period);

/// What comes before the `bytes` of one picture.
std::string video_frame_header(Duration time, std::size_t bytes);

}  // namespace stereoscope
