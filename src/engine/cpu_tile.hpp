#pragma once

#include "core/surface.hpp"
#include "engine/remap_plan.hpp"

namespace stereoscope {

struct CpuJob {
  SampleReader source;
  const RemapPlan* plan;
  Demosaic demosaic;
  Surface surface;
};

/// Writes one tile of the output. Threads may work on different tiles at once.
void render_tile(const CpuJob& job, int tile_column, int tile_row);

}  // namespace stereoscope
