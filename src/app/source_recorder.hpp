#pragma once

#include "app/interrupt.hpp"
#include "app/options.hpp"
#include "recording/recorder.hpp"

namespace stereoscope {

class Replay;

/// A source's recorder, set up as the options say, with all that a replay needs to match this run.
class SourceRecorder : Immovable {
 public:
  /// `replay` is null unless the source plays one. Throws now if the file could not be written.
  SourceRecorder(const Options& options, FrameSource& source, const Replay* replay);
  /// Completes its files.
  ~SourceRecorder() override;

  [[nodiscard]] Recorder& recorder() { return recorder_; }

  /// These two say how the pairs are rectified from the source's next start on.
  void set_unrectified();
  void set_calibration(const CalibrationOptions& used, const Calibration& calibration,
                       std::array<int, 2> region_shift);

 private:
  void complete(RecordingSetup& setup) const;
  void complete(const FramePair& pair, PairNote& note);

  const Options& options_;
  FrameSource& source_;
  const Replay* replay_;
  std::shared_ptr<const StoredCalibration> files_;
  bool calibrated_ = false;
  std::shared_ptr<const RectifiedRig> rig_;
  std::array<int, 2> region_shift_{};
  std::optional<TimePoint> first_time_;
  Duration first_offset_{};

  Recorder recorder_;
  ExitDelay exit_delay_;
};

}  // namespace stereoscope
