#pragma once

#include <memory>

#include "source/pair_reader.hpp"

namespace stereoscope {

/// A moving scene, ray traced through the two Bayer cameras of assets/demo_calibration.yml.
std::unique_ptr<PairReader> open_demo();

}  // namespace stereoscope
