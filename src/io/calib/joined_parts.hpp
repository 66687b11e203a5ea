#pragma once

#include <vector>

#include "io/calib/shapes.hpp"

namespace stereoscope {

/// The values that a file spreads over several keys, as fx, fy, cx and cy. Their `levels` hold what
/// those keys have in common.
std::vector<ShapedValue> join_parts(const Document& document);

}  // namespace stereoscope
