#pragma once

#include <memory>
#include <mutex>
#include <stop_token>

#include "apps/cli/run_report.hpp"
#include "apps/viewer/viewer.hpp"
#include "capture/input.hpp"

namespace stereoscope {

/// A window on the sources that the options name, and on those that are dropped on it later.
class ViewSession : Immovable {
 public:
  explicit ViewSession(const Options& options);

  /// Until the user quits, or `stop` is requested; then writes what the options ask for.
  void run(const std::stop_token& stop);

  /// Gives a notice. If it throws, the window goes on as it was.
  std::string open(const std::vector<std::string>& paths);

  [[nodiscard]] Viewer& viewer() { return viewer_; }

 private:
  struct Start {
    explicit Start(const Options& options);

    std::unique_ptr<Input> input;
    PipelineSetup setup;
  };

  ViewSession(Options given, Start start);

  /// Later pairs of a recording carry the settings that are then in use.
  [[nodiscard]] Options current_options() const;
  void tell_recorder();
  void follow_source();
  /// For any thread.
  void save_flight_recorder();
  void reshape(const Input& input, std::optional<Calibration> calibration,
               const ColourSettings& colour);
  std::string save();

  Options given_;  ///< Without what a recording adds.
  std::unique_ptr<Input> input_;
  std::mutex input_mutex_;  ///< For replacing it, against `save_flight_recorder`.
  bool saved_at_the_end_ = false;
  std::string earlier_failure_;  ///< Of a recording of sources that have been replaced.
  OptionTexts told_;
  Window window_;
  StereoPipeline pipeline_;
  RunReport report_;
  Viewer viewer_;
};

}  // namespace stereoscope
