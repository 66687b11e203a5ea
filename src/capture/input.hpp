#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stereoscope/capture.hpp>

#include "rig/geometry/calibration.hpp"
#include "source/frame_source.hpp"
#include "source/pair_reader.hpp"

namespace stereoscope {

class FrameFiles;
class Recorder;
class Replay;
class SourceRecorder;

/// An open source with its options, its calibration and its recorder.
class Input : Immovable {
 public:
  /// Opens `options.sources`, unless it is given a `source`.
  Input(Options options, const CaptureSetup& setup, std::unique_ptr<FrameSource> source = nullptr);
  ~Input() override;

  /// With what a recording adds to them, but for its calibration's, which may change.
  [[nodiscard]] const Options& options() const { return options_; }
  /// Later pairs of a recording carry these.
  void set_live(ModeRequest mode, const ColourSettings& colour, const ViewSettings& view);
  [[nodiscard]] FrameSource& source() const { return *source_; }
  /// Null unless the source is a recording.
  [[nodiscard]] const Replay* replay() const { return replay_; }
  /// Null unless the source is frame files or videos.
  [[nodiscard]] FrameFiles* files() const;
  /// For those who match the pairs themselves, as the window does.
  void set_matching(const MatchOptions& matching) { options_.matching = matching; }
  /// Throws unless the pairs are stored.
  void set_speed(std::optional<double> speed);
  /// 0 if there is no end.
  [[nodiscard]] std::size_t pair_count() const;

  /// There is one in real time, and where the options name a file to record.
  [[nodiscard]] bool has_recorder() const { return recorder_ != nullptr; }
  /// It stores the calibration that was last asked for.
  [[nodiscard]] Recorder& recorder() const;
  /// Throws if the recording has failed.
  void check_recording() const;
  /// Waits for every file. Throws if any has failed.
  void finish_recording() const;
  /// Whether --duration is over.
  [[nodiscard]] bool time_is_up() const;
  /// Later pairs are recorded with this correction of the calibration.
  void record_correction(const RectifiedRig& corrected);

  /// Whether the options name one or the source brings one, even if it does not fit.
  [[nodiscard]] bool has_calibration() const;
  /// From the options, or else the source's own; nothing if there is neither. A recording gives
  /// that of the pairs to come, and is reshaped where it changes.
  [[nodiscard]] std::optional<Calibration> calibration() const;
  /// With a warning instead of an error.
  [[nodiscard]] std::optional<Calibration> calibration_if_it_fits() const;
  /// Takes these options' calibration, and gives it to `use`. If either throws, the old one stays.
  void recalibrate(const Options& wanted, const std::function<void(Calibration)>& use);

 private:
  void open_player();
  [[nodiscard]] bool uses_recorded_calibration() const;
  void take_calibration_of(const Options& from);
  /// How far the region has moved from the one that --binning and --crop describe.
  [[nodiscard]] std::array<int, 2> region_shift(const EyeInfo& left) const;

  Options options_;
  bool looping_;
  std::unique_ptr<PairReader> reader_;
  Replay* replay_ = nullptr;
  std::unique_ptr<SourceRecorder> recorder_;  ///< It outlives the source's threads.
  std::unique_ptr<FrameSource> source_;
  EyeInfo first_shape_;  ///< Of the left eye, which --binning and --crop describe.
};

}  // namespace stereoscope
