#pragma once

#include "rig/calibrate/board_view.hpp"
#include "rig/health/rig_check.hpp"

namespace stereoscope {

/// Judges a pair's calibration on views of a board, and adds that to the report. It needs no Ceres.
void check_on_board(const Board& board, const std::vector<BoardView>& views,
                    const Calibration& calibration, health::Report& report);

}  // namespace stereoscope
