#pragma once

#include "apps/cli/output.hpp"
#include "base/trace.hpp"
#include "capture/capture_core.hpp"
#include "capture/options/options.hpp"

namespace stereoscope {

/// What --stats, --trace and --json say of a run.
class RunReport : Immovable {
 public:
  /// Throws now if a file could not be written at the end.
  RunReport(const Options& options, const StereoCapture& capture);

  /// `extra` holds the command's own fields.
  void write(const Json& extra) const;

 private:
  const Options& options_;
  CaptureCore& capture_;
  Trace trace_;
  TimePoint started_ = Clock::now();
};

class Replay;
/// What a recording says of itself, its cameras and what it lacks.
Json describe_recording(const Replay& replay);

}  // namespace stereoscope
