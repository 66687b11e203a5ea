#pragma once

#include <vector>

#include "image/remap_table.hpp"
#include "io/calib/document.hpp"
#include "rig/geometry/calibration.hpp"

namespace stereoscope {

struct ReadyTables {
  std::vector<RemapTable> tables;  ///< Left, then right.
  std::optional<Size> source;      ///< The frames they are for, if not of their own size.
  std::vector<StereoGeometry::Projection> projections;  ///< P1 and P2, or none.
  std::optional<double> unit;                           ///< Metres in their unit.
};

bool holds_tables(const Documents& documents);

/// Reads float and fixed-point tables, ordered by their names or else as they come.
ReadyTables read_tables(const Documents& documents, CalibrationReport& report);

/// Whether the table clearly addresses a frame of this size, rather than one of its own.
bool is_for_frame_size(const RemapTable& table, Size frame);

}  // namespace stereoscope
