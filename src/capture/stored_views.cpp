#include "capture/stored_views.hpp"

#include <algorithm>

#include "capture/capture_core.hpp"
#include "rig/calibrate/calibrate.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t pairs_in_a_pass = 3 * most_views;

class StoredSearch {
 public:
  StoredSearch(CaptureCore& capture, BoardSearch& search,
               const std::function<void(std::size_t, std::size_t)>& progress,
               const std::stop_token& stop)
      : capture_(capture),
        search_(search),
        progress_(progress),
        stop_(stop),
        eyes_(capture.source().info().eyes) {}

  /// A pipe's length is unknown, so the gaps grow as it goes on.
  void in_order(std::size_t count) {
    std::size_t due = 0;
    for (std::size_t taken = 0; const std::optional<FramePair> pair = next(); ++taken) {
      if (taken < due) continue;
      due = taken + 1 + taken / pairs_in_a_pass;
      search_.add(*pair);
      progress_(++done_, count);
    }
  }

  /// Further passes fall between the first one's pairs, while the board is found in few.
  void spread_over(std::size_t first, std::size_t count) {
    const std::size_t passes = std::min<std::size_t>(4, count / pairs_in_a_pass);
    for (std::size_t pass = 0; pass < passes && found() < most_views; ++pass) {
      for (std::size_t i = 0; i < pairs_in_a_pass; ++i) {
        const std::size_t index = first + (i * passes + pass) * count / (passes * pairs_in_a_pass);
        capture_.seek(index);
        const std::optional<FramePair> pair = next();
        if (!pair) return;
        if (pair->index == index) search_.add(*pair);  // Else that one is damaged.
        progress_(++done_, (pass + 1) * pairs_in_a_pass);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t found() const {
    return std::ranges::count_if(
        search_.views(), [](const BoardView& view) { return view.eyes[0] || view.eyes[1]; });
  }

  std::optional<FramePair> next() {
    std::optional<FramePair> pair = capture_.wait(TimePoint::max(), stop_);
    if (stop_.stop_requested()) throw Error("interrupted before the calibration was done.");
    if (!pair || have_same_frames(eyes_, capture_.source().info().eyes)) return pair;
    throw Error({ErrorKind::input, "frames"},
                "the frames have another format or region at pair {}. Choose one part with --start "
                "and --frames.",
                pair->index);
  }

  CaptureCore& capture_;
  BoardSearch& search_;
  const std::function<void(std::size_t, std::size_t)>& progress_;
  const std::stop_token& stop_;
  std::vector<EyeInfo> eyes_;
  std::size_t done_ = 0;
};

}  // namespace

void search_stored_pairs(CaptureCore& capture, BoardSearch& search,
                         const std::function<void(std::size_t, std::size_t)>& progress,
                         const std::stop_token& stop) {
  StoredSearch stored(capture, search, progress, stop);
  const bool seekable = capture.source().info().pairs > 0;
  const std::size_t count = seekable ? capture.input().pair_count() : 0;
  if (count <= pairs_in_a_pass) return stored.in_order(count);
  stored.spread_over(capture.input().options().recording.start, count);
}

}  // namespace stereoscope
