#pragma once

#include "capture/frame_matching.hpp"
#include "formats/sequence.hpp"

namespace stereoscope {

/// Pairs frames that have no names or times of their own, because files hold several. A file that
/// is missing, empty or cut short shifts nothing. Frames left without a partner are reported.
std::vector<Match> match_by_files(const Sequence& left, const Sequence& right);

}  // namespace stereoscope
