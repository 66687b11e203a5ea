#pragma once

#include <functional>
#include <stop_token>

#include "rig/calibrate/board_search.hpp"

namespace stereoscope {

class CaptureCore;

/// Gives stored pairs to the search: all of a few hundred, and pairs from all over a longer source.
/// `progress` gets the pairs that are done and planned; the latter is 0 for a pipe.
void search_stored_pairs(CaptureCore& capture, BoardSearch& search,
                         const std::function<void(std::size_t, std::size_t)>& progress,
                         const std::stop_token& stop);

}  // namespace stereoscope
