#pragma once

#include "apps/cli/output.hpp"
#include "base/trace.hpp"
#include "capture/options/options.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"
#include "source/frame_source.hpp"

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
