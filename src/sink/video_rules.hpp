#pragma once

#include "image/stereo_layout.hpp"
#include "io/video/video_output.hpp"
#include "sink/pair_sink.hpp"

// How pairs become the frames of a video, in a file or in a stream.
namespace stereoscope {

constexpr bool needs_two_pictures(Layout layout) {
  return takes_turns(layout) && layout != Layout::wiggle;
}

/// Shows pictures of this size pixel for pixel. Throws a UsageError if one frame cannot.
VideoFormat video_format_for(const Presentation& presentation, Size picture, std::size_t eyes,
                             double fps);

double video_rate(const SinkSetup& setup);
/// Whether frames have their pairs' own times, and not even steps.
bool keeps_times(const SinkSetup& setup);

}  // namespace stereoscope
