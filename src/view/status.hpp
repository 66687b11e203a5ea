#pragma once

#include <string>

#include "capture/frame_source.hpp"
#include "pipeline/stereo_pipeline.hpp"
#include "timing/refresh_meter.hpp"

namespace stereoscope {

/// As "vsync on, 59.94 Hz".
std::string describe_vsync(Vsync vsync, const RefreshMeter& meter);

/// The latest time of each stage in use, as "upload 0.21, kernels 0.05, ... ms".
std::string describe_timings(const SpanRecorder& spans);

/// Each eye's green (or mono) mean and clipped share; empty without histograms.
std::string describe_exposure(const StereoPipeline& pipeline);

/// The left camera's settings, the skew and the drops; empty for stored pairs.
std::string describe_cameras(FrameSource& source);

}  // namespace stereoscope
