#pragma once

#include <memory>
#include <stop_token>

#include "apps/cli/run_report.hpp"
#include "apps/viewer/viewer.hpp"
#include "capture/publishing.hpp"

namespace stereoscope {

/// A window on the sources that the options name, and on those that are dropped on it later.
class ViewSession : Immovable {
 public:
  explicit ViewSession(const Options& options);

  /// Until the user quits, or `stop` is requested; then writes what the options ask for.
  void run(const std::stop_token& stop);

  /// Gives a notice. If it throws, the window goes on as it was.
  std::string open(const std::vector<std::string>& paths);

  /// Sets an option of the frames, the calibration or depth, or --speed; an empty text leaves it
  /// out. Gives a notice. If it throws, the window goes on as it was.
  std::string change_source(std::string_view key, std::string_view text);

  [[nodiscard]] Viewer& viewer() { return *viewer_; }
  [[nodiscard]] Window& window() { return *window_; }
  [[nodiscard]] CaptureCore& capture() { return capture_.core(); }

 private:
  std::string save();
  /// Goes on with these sources. `wanted` then says nothing of a first pair or a file to record.
  void reopen(Options& wanted, bool calibration_must_fit);
  /// Reads the same sources in another way, from the pair on show.
  void reread(Options& wanted);
  /// Before the source starts. Gives a notice if it pauses.
  std::string pause_on_stills();

  Options given_;                ///< Without what a recording adds.
  std::string earlier_failure_;  ///< Of a recording of sources that have been replaced.
  /// It takes its size from the capture, and its context outlives that.
  std::optional<Window> window_;
  StereoCapture capture_;
  std::optional<RunReport> report_;
  std::optional<Publishing> publishing_;
  std::optional<Viewer> viewer_;
};

}  // namespace stereoscope
