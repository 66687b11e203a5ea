#include "apps/viewer/camera_keys.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace stereoscope {
namespace {

// A third of a stop.
constexpr double exposure_step = 1.26;

double require(const std::optional<double>& value, std::string_view what) {
  if (!value) throw Error("this camera has no {} to change now.", what);
  return *value;
}

/// V4L2 counts exposure in hundreds of microseconds, so small steps must add up until one counts.
double exposure_now(const CameraSettings& settings, const CameraState& state) {
  const double actual = require(state.exposure_us, "exposure");
  return settings.exposure_us && std::abs(*settings.exposure_us - actual) < 100
             ? *settings.exposure_us
             : actual;
}

/// On multiples of 16, which keeps the pattern and suits most sensors.
Region middle_of(const Region& whole) {
  const auto aligned = [](int length) { return length / 16 * 16; };
  return {whole.x + aligned(whole.size.width / 4),
          whole.y + aligned(whole.size.height / 4),
          {aligned(whole.size.width / 2), aligned(whole.size.height / 2)}};
}

}  // namespace

void CameraKeys::apply(Action action, CameraControl* cameras) {
  if (cameras == nullptr) throw Error("that key changes a camera, and this source is not one.");
  const CameraState state = cameras->states().front();
  CameraSettings settings = cameras->settings();
  switch (action) {
    case Action::exposure_down:
      settings.exposure_us = exposure_now(settings, state) / exposure_step;
      break;
    case Action::exposure_up:
      settings.exposure_us = exposure_now(settings, state) * exposure_step + 1;
      break;
    case Action::gain_down: settings.gain = require(state.gain, "gain") - 1; break;
    case Action::gain_up: settings.gain = require(state.gain, "gain") + 1; break;
    case Action::rate_down:
      settings.fps = std::max(1.0, require(state.fps ? state.fps : settings.fps, "frame rate") - 5);
      break;
    case Action::rate_up:
      settings.fps = require(state.fps ? state.fps : settings.fps, "frame rate") + 5;
      break;
    case Action::trigger: settings.trigger = next_value(state.trigger); break;
    case Action::pixel_format: {
      const std::vector<std::string>& names = state.pixel_formats;
      settings.pixel_format = names.at(
          (std::ranges::find(names, state.pixel_format) - names.begin() + 1) % names.size());
      break;
    }
    case Action::region:
      if (!whole_region_) whole_region_ = state.region;
      settings.region = state.region == *whole_region_ ? middle_of(state.region) : *whole_region_;
      break;
    default: return;
  }
  cameras->change(settings);
}

}  // namespace stereoscope
