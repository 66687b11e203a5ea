#pragma once

#include "app/options.hpp"
#include "app/output.hpp"
#include "capture/frame_source.hpp"
#include "pipeline/stereo_pipeline.hpp"
#include "timing/trace.hpp"

namespace stereoscope {

/// What --stats, --trace and --json say of a run.
class RunReport : Immovable {
 public:
  /// Throws now if a file could not be written at the end.
  RunReport(const Options& options, StereoPipeline& pipeline);

  /// `extra` holds the command's own fields.
  void write(FrameSource& source, const Json& extra) const;

 private:
  const Options& options_;
  StereoPipeline& pipeline_;
  Trace trace_;
  TimePoint started_ = Clock::now();
};

/// What each camera has, as it was read back.
Json describe_cameras(const CameraControl& cameras);

class Replay;
/// What a recording says of itself, its cameras and what it lacks.
Json describe_recording(const Replay& replay);

}  // namespace stereoscope
