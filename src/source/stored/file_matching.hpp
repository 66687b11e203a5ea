#pragma once

#include "io/frames/sequence.hpp"
#include "source/stored/frame_matching.hpp"

namespace stereoscope {

/// Pairs frames that have no names or times of their own, because files hold several. A file that
/// is missing, empty or cut short shifts nothing. Frames left without a partner are reported.
std::vector<Match> match_by_files(const Sequence& left, const Sequence& right);

}  // namespace stereoscope
