#include "apps/bench/measuring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core/utility.hpp>

#include "base/text.hpp"
#include "os/sleep.hpp"

namespace stereoscope::bench {

double Samples::percentile(double share) const {
  if (values_.empty()) return 0;
  std::vector<double> sorted = values_;
  std::ranges::sort(sorted);
  const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size())));
  return sorted[std::clamp<std::size_t>(rank, 1, sorted.size()) - 1];
}

double Samples::mean() const {
  return values_.empty() ? 0
                         : std::accumulate(values_.begin(), values_.end(), 0.0) /
                               static_cast<double>(values_.size());
}

Samples repeat(const Options& options, const std::function<Duration(std::size_t)>& once,
               Pace pace) {
  constexpr std::size_t least_turns = 4;
  const Duration length =
      from_milliseconds(1000 * options.seconds.value_or(pace == Pace::camera ? 1 : 0.5));
  std::size_t turn = 0;
  TimePoint due = Clock::now();
  const auto next = [&] {
    if (pace == Pace::camera) {
      due = std::max(due + period_of(60), Clock::now());
      sleep_until(due);
    }
    return once(turn++);
  };
  for (const TimePoint warm = Clock::now() + length / 5; turn == 0 || Clock::now() < warm;) next();
  Samples samples;
  const TimePoint end = Clock::now() + length;
  while (options.pairs > 0 ? samples.count() < options.pairs
                           : samples.count() < least_turns || Clock::now() < end) {
    samples.add(next());
  }
  return samples;
}

bool is_wanted(const Options& options, std::string_view row) {
  return options.rows.empty() || std::ranges::any_of(options.rows, [&](const std::string& part) {
           return contains(row, part);
         });
}

ThreadLimit::ThreadLimit(int threads) : before_(cv::getNumThreads()) { cv::setNumThreads(threads); }

ThreadLimit::~ThreadLimit() { cv::setNumThreads(before_); }

StereoCapture capture_of(std::unique_ptr<FrameSource> source, std::optional<EngineKind> engine) {
  StereoCapture capture(std::make_unique<CaptureCore>(stereoscope::Options{.mode = {engine}},
                                                      CaptureSetup{Destination::textures},
                                                      std::move(source)));
  capture.core().prepare(true);
  return capture;
}

}  // namespace stereoscope::bench
