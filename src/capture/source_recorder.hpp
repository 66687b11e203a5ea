#pragma once

#include "capture/options/options.hpp"
#include "io/recording/pair_note.hpp"
#include "io/recording/pair_times.hpp"
#include "os/interrupt.hpp"
#include "sink/recorder.hpp"
#include "sink/time_limit.hpp"

namespace stereoscope {

class Replay;

/// A source's recorder, set up as the options say, with all that a replay needs to match this run.
class SourceRecorder final : public PairTap {
 public:
  /// `replay` is null unless the source plays one. Throws now if the file could not be written.
  SourceRecorder(const Options& options, bool real_time, FrameSource& source, const Replay* replay);
  /// Completes its files.
  ~SourceRecorder() override;

  [[nodiscard]] Recorder& recorder() { return recorder_; }
  /// Outside real time, --keep-last is saved now. Waits for every file, and throws if any failed.
  void finish();
  /// Whether --duration is over.
  [[nodiscard]] bool time_is_up() const;

  /// These two say how the pairs are rectified from the source's next start on. `calibration` is as
  /// its files give it; `texts` and `turns` are what a recording added to them.
  void set_unrectified();
  void set_calibration(const CalibrationOptions& used, const Calibration& calibration,
                       std::array<int, 2> region_shift, OptionTexts texts = {},
                       const std::optional<EyeTurns>& turns = {},
                       const SourceCalibration& own = {});
  /// The calibration with its eyes turned, from the next pair on.
  void set_correction(const RectifiedRig& corrected);
  /// Later pairs are recorded with the calibration that was last set.
  void announce_setup();

  void on_start(const SourceInfo& info) override;
  void on_pair(const FramePair& pair) override;
  void on_fault(const std::string& problem) override { recorder_.on_fault(problem); }

 private:
  struct Rectifying {
    std::shared_ptr<const StoredCalibration> files;
    std::shared_ptr<const RectifiedRig> rig;  ///< Before `turns`; null for ready tables.
    std::array<int, 2> region_shift{};
    OptionTexts texts;
    std::optional<EyeTurns> turns;
  };

  void complete(RecordingSetup& setup);
  void complete(const FramePair& pair, PairNote& note);
  /// A live pair keeps its own time. After a jump back, the times go on from the last one.
  TimePoint place_stamp(Duration stamp);
  void note_cameras(const CameraControl& cameras, PairNote& note);
  [[nodiscard]] bool keeps_own_time(const FramePair& pair) const;
  [[nodiscard]] double even_rate() const;
  /// From an origin that depends on the source.
  [[nodiscard]] Duration time_taken(const FramePair& pair) const;

  const Options& options_;
  bool real_time_;
  bool finished_ = false;
  FrameSource& source_;
  const Replay* replay_;
  SourceInfo shape_;
  std::optional<Rectifying> rectifying_;

  std::string last_files_;
  std::mutex unreported_mutex_;
  std::shared_ptr<const RectifiedRig> unreported_;  ///< Its unit matters once it is recorded.

  // For the source's thread.
  std::optional<StoredTimeline> timeline_;
  RateMeter rate_;
  TimePoint last_time_;
  Duration stamp_shift_{};

  std::optional<TimeLimit> limit_;
  Recorder recorder_;
  ExitDelay exit_delay_;
};

}  // namespace stereoscope
