#include "source/replay/bag_times.hpp"

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

constexpr std::int64_t second = 1'000'000'000;

/// Not if most are empty, stuck, or too coarse to tell the frames apart.
bool has_useful_stamps(const ImageTopic& eye) {
  const std::size_t distinct = sorted_unique(transformed(eye.frames, &BagFrame::stamp)).size();
  return eye.frames.size() == 1 || (distinct > 1 && 2 * distinct >= eye.frames.size());
}

/// Each gets the delay of the stamped frame that was logged before it.
void fill_empty_stamps(ImageTopic& eye) {
  const auto stamped =
      std::ranges::find_if(eye.frames, [](const BagFrame& frame) { return frame.stamp != 0; });
  if (stamped == eye.frames.end()) return;
  std::int64_t delay = stamped->logged - stamped->stamp;
  std::size_t filled = 0;
  for (BagFrame& frame : eye.frames) {
    // A simulation's clock does start at zero.
    const bool at_the_start = &frame == eye.frames.data() && frame.logged - delay < second;
    if (frame.stamp != 0) {
      delay = frame.logged - frame.stamp;
    } else if (!at_the_start) {
      frame.stamp = std::clamp<std::int64_t>(frame.logged - delay, 0, std::int64_t{1} << 62);
      ++filled;
    }
  }
  if (filled > 0) {
    log::warn("{}: {} of {} frames have an empty stamp; timing them by when they were logged",
              eye.name, filled, eye.frames.size());
  }
}

/// In the order of logging, because sorting interleaves the frames around a jump.
double usual_step(const ImageTopic& eye) {
  std::vector<std::int64_t> steps = steps_between(transformed(eye.frames, &BagFrame::stamp));
  std::erase_if(steps, [](std::int64_t step) { return step <= 0; });
  return static_cast<double>(median(steps));
}

/// A message that its neighbours overtook goes back by whole periods, and is no jump.
void report_jump_back(const ImageTopic& eye) {
  const double period = usual_step(eye);
  const auto jumps_back = [&](const BagFrame& a, const BagFrame& b) {
    const auto back = static_cast<double>(a.stamp - b.stamp);
    if (back <= 0) return false;
    return back > std::min<double>(2.25 * period, second) ||
           std::abs(std::remainder(back, period)) > period / 4;
  };
  const auto jump = std::ranges::adjacent_find(eye.frames, jumps_back);
  if (jump == eye.frames.end()) return;
  log::warn(
      "{}: the stamps jump back by {:.3f} s after frame {}. Playing in the order of the stamps, "
      "which is wrong if the clock was set; then cut the bag there.",
      eye.name, static_cast<double>(jump[0].stamp - jump[1].stamp) / second,
      jump - eye.frames.begin());
}

}  // namespace

bool order_by_time(std::vector<ImageTopic>& eyes) {
  const auto useless = std::ranges::find_if_not(eyes, has_useful_stamps);
  const bool by_stamps = useless == eyes.end();
  if (!by_stamps) {
    log::warn(
        "{}: most stamps are empty or repeated, so frames are timed{} by when they were logged",
        useless->name, eyes.size() > 1 ? " and paired" : "");
  }
  for (ImageTopic& eye : eyes) {
    std::ranges::stable_sort(eye.frames, {}, &BagFrame::logged);
    if (by_stamps) {
      fill_empty_stamps(eye);
      report_jump_back(eye);
      std::ranges::stable_sort(eye.frames, {}, &BagFrame::stamp);
    } else {
      for (BagFrame& frame : eye.frames) frame.stamp = frame.logged;
    }
  }
  return by_stamps;
}

FrameLabels labels_of(const ImageTopic& eye, std::int64_t origin) {
  FrameLabels labels{eye.name, eye.frames.size()};
  for (const BagFrame& frame : eye.frames) {
    labels.seconds.push_back(static_cast<double>(frame.stamp - origin) / second);
    labels.arrivals.push_back(static_cast<double>(frame.logged - origin) / second);
  }
  return labels;
}

std::int64_t usual_delay(const ImageTopic& eye) {
  return median(
      transformed(eye.frames, [](const BagFrame& frame) { return frame.logged - frame.stamp; }));
}

}  // namespace stereoscope
