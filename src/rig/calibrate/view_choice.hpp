#pragma once

#include <vector>

#include "rig/calibrate/calibrate.hpp"

namespace stereoscope::fit {

/// At most `most_views` that differ from each other, in their order. The others, and each eye that
/// saw too little of the board, are added to `dropped`.
std::vector<BoardView> choose_views(const FitRequest& request, std::vector<BoardView> views,
                                    std::vector<DroppedView>& dropped);

}  // namespace stereoscope::fit
