#pragma once

#include <stereoscope/source_options.hpp>

#include "base/names.hpp"
#include "image/remap_table.hpp"

namespace stereoscope {

Size upright_size(const Orientation& orientation, Size stored);

/// Makes a table that samples the upright frame sample the stored one, so turning costs nothing.
RemapTable fold_into(const Orientation& orientation, RemapTable table, Size stored);

}  // namespace stereoscope
