#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "capture/options/options.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"
#include "os/new_file.hpp"
#include "rig/geometry/calibration.hpp"
#include "source/frame_source.hpp"
#include "source/pair_reader.hpp"

namespace stereoscope {

class Recorder;
class Replay;
class SourceRecorder;

/// For stored pairs that have no rate of their own.
inline constexpr double usual_fps = 30;

inline IfExists if_exists(const Options& options) {
  return options.overwrite ? IfExists::replace : IfExists::refuse;
}

/// The sources that the options name, opened for their command: files loop at their rate in the
/// window, and elsewhere give every pair once.
class Input : Immovable {
 public:
  explicit Input(Options options);
  ~Input() override;

  /// With what a recording adds to them, but for its calibration's, which may change.
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] FrameSource& source() const { return *source_; }
  /// For `view` and `record`. It stores the calibration that was last asked for.
  [[nodiscard]] Recorder& recorder() const;
  /// For `record`: requested when --duration is over.
  [[nodiscard]] std::stop_token time_is_up() const;
  /// For `view`: later pairs are recorded with this correction of the calibration.
  void record_correction(const RectifiedRig& corrected);
  /// Null unless the source is a recording.
  [[nodiscard]] const Replay* replay() const { return replay_; }
  /// Outside the window; 0 for cameras, which have no end unless --frames gives one.
  [[nodiscard]] std::size_t pairs_to_come() const;

  /// From the options, or else the source's own; nothing if there is neither. A recording gives
  /// that of the pairs to come, and is reshaped where it changes.
  [[nodiscard]] std::optional<Calibration> calibration() const;
  /// With a warning instead of an error: a change of region must not end a view or a recording.
  [[nodiscard]] std::optional<Calibration> calibration_if_it_fits() const;
  /// Takes these options' calibration, and gives it. If it throws, the old one stays.
  Calibration recalibrate(const Options& wanted);
  void restore_calibration(const Options& before);
  /// For host output, with no OpenGL.
  [[nodiscard]] PipelineSetup pipeline_setup(std::optional<Calibration> calibration) const;

 private:
  void open_player();
  [[nodiscard]] bool uses_recorded_calibration() const;
  void take_calibration_of(const Options& from);
  /// How far the region has moved from the one that --binning and --crop describe.
  [[nodiscard]] std::array<int, 2> region_shift(const EyeInfo& left) const;

  Options options_;
  std::unique_ptr<PairReader> reader_;
  Replay* replay_ = nullptr;
  std::unique_ptr<SourceRecorder> recorder_;  ///< It outlives the source's threads.
  std::unique_ptr<FrameSource> source_;
  EyeInfo first_shape_;  ///< Of the left eye, which --binning and --crop describe.
};

}  // namespace stereoscope
