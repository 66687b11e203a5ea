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

/// Fills a `DifferencePlane`, in `difference_floats` of memory, on every thread.
void estimate_differences(const SampleReader& source, Demosaic method, float* differences);

}  // namespace stereoscope
