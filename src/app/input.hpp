#pragma once

#include <memory>
#include <optional>

#include "app/options.hpp"
#include "pipeline/stereo_pipeline.hpp"

namespace stereoscope {

std::unique_ptr<PairReader> open_source(const Options& options);

/// From the options, or else the source's own; nothing if there is neither.
std::optional<Calibration> calibration_for(const Options& options, const SourceInfo& source);

/// For host output, with no OpenGL.
PipelineSetup pipeline_setup(const Options& options, const SourceInfo& source);

}  // namespace stereoscope
