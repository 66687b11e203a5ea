#pragma once

#include <memory>
#include <stereoscope/options.hpp>

#include "source/pair_reader.hpp"

namespace stereoscope {

/// A moving scene, ray traced through the two Bayer cameras of assets/demo_calibration.yml.
/// With --board it shows that board: moving from pose to pose in real time, and else one pair a
/// pose.
std::unique_ptr<PairReader> open_demo(const Options& options = {}, bool real_time = false);

inline bool is_demo(const std::string& source) { return source == "demo"; }

}  // namespace stereoscope
