#pragma once

#include <string>
#include <vector>

#include "image/remap_table.hpp"

namespace stereoscope {

/// A NumPy archive of float32 arrays left_x, left_y, right_x and right_y. It also holds
/// `source_size` (width, height) if the tables are for frames of another size than their own.
std::string to_npz(const std::vector<RemapTable>& tables, Size source);

}  // namespace stereoscope
