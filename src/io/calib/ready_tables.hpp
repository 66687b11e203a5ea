#pragma once

#include <vector>

#include "io/calib/document.hpp"
#include "rig/geometry/calibration.hpp"

namespace stereoscope {

struct ReadyTables {
  std::vector<RemapTable> tables;  ///< Left, then right.
  std::optional<Size> source;      ///< The frames they are for, if not of their own size.
};

bool holds_tables(const Documents& documents);

/// Reads float and fixed-point tables, ordered by their names or else as they come.
ReadyTables read_tables(const Documents& documents, CalibrationReport& report);

}  // namespace stereoscope
