#pragma once

#include "compute/maths/curve_table.hpp"
#include "compute/maths/remap_plan.hpp"
#include "image/surface.hpp"

namespace stereoscope {

struct CpuJob {
  SampleReader source;
  Tone tone;
  const RemapPlan* plan;
  Demosaic demosaic;
  Surface surface;
  const CurveTable* curve = nullptr;  ///< The tone's, where 8 bits are enough.
};

/// Writes one tile of the output. Threads may work on different tiles at once.
void render_tile(const CpuJob& job, int tile_column, int tile_row);

/// Writes one block of a `DifferencePlane`.
void estimate_differences(const SampleReader& source, int block_column, int block_row,
                          float* differences);

}  // namespace stereoscope
