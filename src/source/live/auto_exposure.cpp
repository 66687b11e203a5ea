#include "source/live/auto_exposure.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/log.hpp"
#include "image/unpack.hpp"

namespace stereoscope {
namespace {

/// The logarithm of how many times brighter the picture should be.
double exposure_error(Brightness seen) {
  constexpr double wanted_mean = 0.35;
  constexpr double most_highlights = 0.85;
  // A lamp clips at any useful exposure, and must not take the exposure down without end.
  constexpr double least_mean = 0.1;
  constexpr double least_level = 1e-3;
  const double mean = std::max(seen.mean, least_level);
  // Clipped highlights are brighter than they read. A jump here would make the exposure hunt.
  const double clipping = std::max(0.0, seen.highlights - most_highlights) / (1 - most_highlights);
  const double for_highlights =
      most_highlights / std::max(seen.highlights, least_level) * (1 - 0.2 * clipping * clipping);
  return std::log(std::min(wanted_mean / mean, std::max(for_highlights, least_mean / mean)));
}

}  // namespace

Brightness measure_brightness(const RawView& frame) {
  constexpr int columns = 32;
  constexpr int rows = 24;
  const RawFormat& format = frame.format;
  const int row_samples = format.size.width * format.channels();
  // Each cell has every colour: a mosaic's 2x2, or two rows of one RGB pixel.
  const int cell_width = std::max(2, format.channels());
  std::vector<int> samples;
  for (int row = 0; row < 2 * rows; ++row) {
    const int y =
        mirror((row | 1) * (format.size.height - 1) / (2 * rows) + row % 2, format.size.height);
    for (int column = 0; column < columns; ++column) {
      const int first = (2 * column + 1) * (row_samples - cell_width + 1) / (2 * columns);
      for (int index = first; index < first + cell_width; ++index)
        samples.push_back(
            std::min(read_sample(frame, mirror(index, row_samples), y), format.white()));
    }
  }
  const auto mean_up_to = [&](auto end) {
    return std::accumulate(samples.begin(), end, 0.0) / static_cast<double>(end - samples.begin()) /
           format.white();
  };
  const auto brightest = samples.begin() + std::ssize(samples) / 50;
  std::ranges::nth_element(samples, brightest, std::greater());
  return {mean_up_to(samples.end()), mean_up_to(brightest)};
}

Brightness measure_brightness(const FramePair& pair) {
  Brightness most;
  for (const Frame& frame : pair.eyes) {
    if (!frame.buffer) continue;
    const Brightness own = measure_brightness(frame.view());
    most = {std::max(most.mean, own.mean), std::max(most.highlights, own.highlights)};
  }
  return most;
}

std::array<double, 2> exposure_limits_us(const std::vector<CameraState>& cameras, double fps) {
  // A sensor needs some time between exposures.
  constexpr double usable_share = 0.9;
  double least = 1;
  double most = usable_share * 1e6 / fps;
  for (const CameraState& camera : cameras) {
    const auto [own_least, own_most] = camera.exposure_range_us.value_or(std::array{least, most});
    least = std::max(least, own_least);
    most = std::min(most, own_most);
  }
  return {least, std::max(least, most)};
}

bool AutoExposure::is_due(bool cameras_have_last_step) {
  // Frames that were already in the sensor, on the link or in a buffer have the old exposure.
  constexpr int pairs_on_their_way = 5;
  if (cameras_have_last_step && pairs_to_wait_-- > 0) return false;
  pairs_to_wait_ = pairs_on_their_way;
  return cameras_have_last_step;
}

double AutoExposure::step_for(double error) {
  // It takes more to start than to go on, so that noise and flicker do not move the exposure.
  const double tolerance = std::log(last_error_ == 0 ? 1.12 : 1.04);
  if (std::abs(error) < tolerance) {
    last_error_ = 0;
    return 0;
  }
  // After an overshoot, the cameras follow later or more steeply than was assumed.
  if (error * last_error_ < 0) share_ = std::max(share_ / 2, usual_share / 8);
  if (error * last_error_ > 0) share_ = std::min(share_ * 1.15, usual_share);
  last_error_ = error;
  const double largest = std::log(4.0);
  return share_ * std::clamp(error, -largest, largest);
}

void AutoExposure::tell_of_limit(double error, double asked_us, std::array<double, 2> limits_us) {
  if (std::abs(error) < std::log(2.0)) return;
  if (error > 0 && asked_us >= limits_us[1] && !std::exchange(told_of_limit_[1], true)) {
    log::info(
        "the picture is dark at the longest exposure, {:.0f} us. Raise --gain, lower --fps or add "
        "light",
        limits_us[1]);
  }
  if (error < 0 && asked_us <= limits_us[0] && !std::exchange(told_of_limit_[0], true)) {
    log::info(
        "the picture is too bright at the shortest exposure, {:.0f} us. Lower --gain or close the "
        "iris",
        limits_us[0]);
  }
}

std::optional<double> AutoExposure::next_us(Brightness seen, double now_us,
                                            std::array<double, 2> limits_us) {
  const double error = exposure_error(seen);
  if (asked_us_) tell_of_limit(error, *asked_us_, limits_us);
  const double step = step_for(error);
  // At rest, what was asked stands: a camera may have rounded it.
  const double wanted_us = std::clamp(
      step == 0 ? asked_us_.value_or(now_us) : now_us * std::exp(step), limits_us[0], limits_us[1]);
  if (std::exchange(asked_us_, wanted_us) == wanted_us) return std::nullopt;
  return wanted_us;
}

}  // namespace stereoscope
