#include "rig/calibrate/board_search.hpp"

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>

#include "os/thread.hpp"
#include "rig/health/pair_copy.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope {

cv::Mat board_picture(const RawView& frame, const Orientation& orientation) {
  cv::Mat picture = health::brightness(health::unpack(frame), frame.format.pattern);
  // OpenCV's codes, in the order of ours.
  constexpr std::array flips{0, 1, 0, -1};
  if (orientation.flip != Flip::none)
    cv::flip(picture, picture, flips.at(static_cast<std::size_t>(*orientation.flip)));
  if (orientation.rotation == Rotation::none) return picture;
  cv::Mat upright;
  cv::rotate(picture, upright, static_cast<int>(*orientation.rotation) - 1);
  return upright;
}

BoardSearch::BoardSearch(Board board, const std::array<Orientation, max_eyes>& orientation)
    : board_(board), orientation_(orientation) {
  check_findable(board_);
}

void BoardSearch::add(const FramePair& pair) {
  constexpr int most_at_once = 16;  // Each has its pictures in memory.
  if (std::ssize(running_) > std::min(cv::getNumThreads(), most_at_once)) take_oldest();
  health::PairCopy copy;
  copy.assign(pair);
  running_.push_back(start_task([board = board_, orientation = orientation_, index = pair.index,
                                 eyes = pair.eyes[1].buffer ? 2U : 1U, frames = std::move(copy)] {
    Searched searched{{index}};
    for (std::size_t eye = 0; eye < eyes; ++eye) {
      const cv::Mat picture = board_picture(frames.view(eye), orientation.at(eye));
      searched.view.eyes.at(eye) = find_board(board, picture);
      if (!searched.view.eyes[0] && eye == 0) searched.missed = picture;
    }
    return searched;
  }));
}

bool BoardSearch::is_idle() const {
  return running_.empty() ||
         running_.back().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void BoardSearch::take_oldest() {
  Searched searched = running_.front().get();
  running_.pop_front();
  views_.push_back(std::move(searched.view));
  if (searched.missed.empty() || misses_++ % keep_every_ != 0) return;
  missed_.push_back(searched.missed);
  constexpr std::size_t most_kept = 6;
  if (missed_.size() < most_kept) return;
  missed_ = {missed_[0], missed_[2], missed_[4]};
  keep_every_ *= 2;
}

const std::vector<BoardView>& BoardSearch::views() {
  while (!running_.empty()) take_oldest();
  return views_;
}

std::optional<health::Finding> BoardSearch::other_board() {
  if (const std::size_t searched = views().size(); 2 * misses_ <= searched) return std::nullopt;
  std::map<std::string, std::size_t> votes;
  for (const cv::Mat& picture : missed_) {
    const std::optional<Board> other = find_other_board(board_, picture);
    if (!other || ++votes[to_string(*other)] < std::min<std::size_t>(2, missed_.size())) continue;
    return health::Finding{
        health::Code::wrong_board,
        fmt::format("The frames show a board like {}, not {}.", to_string(*other),
                    to_string(board_)),
        fmt::format(
            "Give --board {}, with the lengths that you measure on it: no frame can show those.",
            to_string(*other))};
  }
  return std::nullopt;
}

}  // namespace stereoscope
