#pragma once

#include "io/frames/sequence.hpp"
#include "source/stored/frame_matching.hpp"

namespace stereoscope {

/// Pairs the frames of a stream that has the eyes in turn, left first. Its names and times tell
/// where frames are missing. Frames left without a partner are reported.
std::vector<Match> match_alternate(const FrameLabels& frames, const std::vector<FileSpan>& files);

}  // namespace stereoscope
