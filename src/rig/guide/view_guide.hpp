#pragma once

#include <bitset>
#include <set>

#include "base/time.hpp"
#include "rig/calibrate/calibrate.hpp"
#include "rig/guide/board_aspect.hpp"

namespace stereoscope {

/// The cells of a frame that have points, row by row.
inline constexpr int coverage_side = 9;
using Coverage = std::bitset<std::size_t{coverage_side} * coverage_side>;

struct Instruction {
  std::string text;
  std::size_t eye = 0;
  cv::Rect cells;  ///< Of that eye's frame, where the board should go. Empty for anywhere.
};

/// Says where to hold a board next, and when a view of it is worth taking.
class ViewGuide {
 public:
  explicit ViewGuide(FitRequest request) : request_(std::move(request)) {}

  /// For each pair that is searched. True if the board is still and adds something.
  bool watch(const BoardView& view, Duration time);
  void take(const BoardView& view);
  /// There must be a view.
  void undo();

  [[nodiscard]] const std::vector<BoardView>& views() const { return views_; }
  [[nodiscard]] Coverage coverage(std::size_t eye) const;
  /// For the pair that was last watched.
  [[nodiscard]] Instruction instruction() const;
  /// From 0 to 1, which it reaches when there is nothing more to ask for.
  [[nodiscard]] double progress() const;

 private:
  /// What the guide keeps of a view.
  struct Summary {
    std::array<Coverage, max_eyes> cells;
    std::optional<BoardAspect> aspect;  ///< In the left eye, if every eye sees the board.
    std::optional<std::size_t> goal;    ///< What was being asked for.
  };
  struct Goal {
    Instruction instruction;
    double done = 0;  ///< 1 or more when it is reached.
  };

  [[nodiscard]] Summary summarise(const BoardView& view) const;
  [[nodiscard]] bool adds_something(const Summary& view) const;
  [[nodiscard]] bool has_moved(const BoardView& view) const;
  [[nodiscard]] std::vector<Goal> place_goals() const;
  /// Always the same ones, in the order in which they are asked for.
  [[nodiscard]] std::vector<Goal> goals() const;
  [[nodiscard]] std::optional<std::size_t> next_goal() const;

  FitRequest request_;
  std::vector<BoardView> views_;
  std::vector<Summary> summaries_;

  BoardView resting_;  ///< The board has been here since `resting_since_`.
  Duration resting_since_{};
  bool slow_ = false;       ///< It had hardly moved at the last look.
  bool must_move_ = false;  ///< A view that was undone is not taken again at once.
  std::optional<Summary> watched_;
  Duration watched_at_{};
  Duration tried_for_{};  ///< Since the last view.
  std::set<std::size_t> given_up_;
};

}  // namespace stereoscope
