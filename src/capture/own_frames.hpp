#pragma once

#include <stereoscope/stereoscope.hpp>

#include "capture/options/options.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"

namespace stereoscope {

/// For pairs that a program pushes. Each eye has half of a buffer.
PipelineSetup setup_for_own_frames(const FrameLayout& layout, const Options& options);

}  // namespace stereoscope
