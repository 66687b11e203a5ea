#pragma once

#include <memory>
#include <stop_token>

#include "app/input.hpp"
#include "app/run_report.hpp"
#include "view/viewer.hpp"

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
  /// An input, and the options that it reads.
  struct Opened {
    explicit Opened(Options given) : options(std::move(given)), input(options) {}

    Options options;
    Input input;
  };

  ViewSession(const Options& options, std::pair<std::unique_ptr<Opened>, PipelineSetup> start);
  static std::pair<std::unique_ptr<Opened>, PipelineSetup> prepare(const Options& options);

  void reshape(const Input& input, std::optional<Calibration> calibration);
  std::string save();

  std::unique_ptr<Opened> opened_;
  Window window_;
  StereoPipeline pipeline_;
  RunReport report_;
  Viewer viewer_;
};

}  // namespace stereoscope
