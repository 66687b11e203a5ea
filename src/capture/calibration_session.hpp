#pragma once

#include <filesystem>
#include <memory>
#include <stereoscope/options.hpp>

#include "rig/guide/view_guide.hpp"
#include "rig/health/pair_copy.hpp"

namespace stereoscope {

class FrameSource;

/// When a pair was taken, for `CalibrationSession::look`.
Duration session_time(const FramePair& pair, FrameSource& source);

/// How a live calibration stands.
struct SessionState {
  bool done = false;  ///< It has been saved, and no more views are being taken.
  BoardView seen;     ///< In the last pair that was searched.
  std::array<Coverage, max_eyes> coverage;
  Instruction instruction;
  std::size_t views = 0;
  double progress = 0;
  std::shared_ptr<const FitResult> result;   ///< Of the last fit; null before the first.
  std::vector<std::filesystem::path> files;  ///< What that fit wrote.
};

/// Takes views of a board from a live rig, saves them, and fits them. For one thread at a time.
class CalibrationSession : Immovable {
 public:
  /// Throws if the build cannot find the board.
  CalibrationSession(Options options, FitRequest request);

  /// Takes a view if the board is still and adds something.
  void look(const health::PairCopy& pair, Duration time);
  /// These throw if there is no board in the last pair, or no view.
  void take();
  void undo();

  /// The guide has nothing more to ask for, and there are enough new views since the last fit.
  [[nodiscard]] bool is_ready() const;
  /// Writes the calibration, unless it is refused.
  void fit(const FitProgress& progress, const std::stop_token& stop);
  /// Goes on taking views after a fit.
  void resume() { state_.done = false; }

  [[nodiscard]] const SessionState& state() const { return state_; }
  /// The last fit that was written, or else the last that was refused.
  [[nodiscard]] const SessionState& outcome() const { return saved_.result ? saved_ : state_; }
  /// Empty until a view is taken.
  [[nodiscard]] const std::filesystem::path& views_folder() const { return folder_; }

 private:
  [[nodiscard]] std::filesystem::path view_file(std::size_t view, std::size_t eye) const;
  void look_for_other_board(Duration time);
  void follow_guide();

  Options options_;
  FitRequest request_;
  ViewGuide guide_;
  SessionState state_;
  SessionState saved_;
  bool reported_ = false;
  std::vector<cv::Mat> pictures_;  ///< Of `state_.seen`, as they would be saved.
  std::filesystem::path folder_;
  std::size_t next_fit_ = 0;  ///< A count of views.

  std::optional<Duration> other_sought_;
  std::array<std::optional<Board>, 2> others_;  ///< What the last two searches found.
};

}  // namespace stereoscope
