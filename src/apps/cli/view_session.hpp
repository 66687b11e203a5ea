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

  [[nodiscard]] Viewer& viewer() { return *viewer_; }
  [[nodiscard]] Window& window() { return *window_; }
  [[nodiscard]] CaptureCore& capture() { return capture_.core(); }

 private:
  std::string save();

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
