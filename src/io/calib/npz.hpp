#pragma once

#include <stereoscope/geometry.hpp>
#include <string>
#include <vector>

#include "image/remap_table.hpp"

namespace stereoscope {

/// A NumPy archive of float32 arrays left_x, left_y, right_x and right_y. It also holds
/// `source_size` (width, height) if the tables are for frames of another size than their own, and
/// what a rectified `geometry` has of P1, P2, Q, metres_per_unit and valid.
std::string to_npz(const std::vector<RemapTable>& tables, Size source,
                   const StereoGeometry& geometry = {});

}  // namespace stereoscope
