#include "apps/viewer/camera_keys.hpp"

#include <algorithm>
#include <cmath>

#include "apps/viewer/controls.hpp"
#include "base/error.hpp"
#include "source/live/live_source.hpp"

namespace stereoscope {
namespace {

// A third of a stop.
constexpr double exposure_step = 1.26;

double require(const std::optional<double>& value, std::string_view what) {
  if (!value) throw Error("this camera has no {} to change now.", what);
  return *value;
}

/// V4L2 counts exposure in hundreds of microseconds, so small steps must add up until one counts.
double exposure_now(std::optional<double> asked, const CameraState& state) {
  const double actual = require(state.exposure_us, "exposure");
  return asked && std::abs(*asked - actual) < 100 ? *asked : actual;
}

/// This ends automatic exposure. Eyes that have values of their own keep their ratio.
void scale_exposure(CameraSettings& settings, const std::vector<CameraState>& states,
                    double factor) {
  const auto scaled = [&](std::optional<double> asked, const CameraState& state) {
    return exposure_now(asked, state) * factor + (factor > 1 ? 1 : 0);
  };
  settings.auto_exposure = false;
  settings.exposure_us = scaled(settings.exposure_us, states.front());
  if (settings.right_exposure_us)
    settings.right_exposure_us = scaled(settings.right_exposure_us, states.back());
}

void toggle_auto_exposure(CameraSettings& settings, const std::vector<CameraState>& states) {
  if (settings.auto_exposure) return scale_exposure(settings, states, 1);
  for (const CameraState& state : states) {
    if (!state.exposure_us)
      throw Error("{} has no exposure control, so its exposure cannot be automatic.", state.name);
  }
  settings.auto_exposure = true;
  settings.exposure_us = settings.right_exposure_us = std::nullopt;
}

void add_gain(CameraSettings& settings, const std::vector<CameraState>& states, double step) {
  settings.gain = require(states.front().gain, "gain") + step;
  if (settings.right_gain) settings.right_gain = require(states.back().gain, "gain") + step;
}

std::string notice_name(Action action, const CameraSettings& settings) {
  switch (action) {
    case Action::gain_down:
    case Action::gain_up: return "Gain";
    case Action::rate_down:
    case Action::rate_up: return "Frame rate";
    case Action::trigger: return "Trigger";
    case Action::pixel_format: return "Pixel format";
    case Action::region: return "Region";
    default: return settings.auto_exposure ? "Automatic exposure, from" : "Exposure";
  }
}

std::string notice_value(Action action, const CameraState& state) {
  const auto number = [](std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.4g}{}", *value, unit) : "unknown";
  };
  switch (action) {
    case Action::gain_down:
    case Action::gain_up: return number(state.gain, "");
    case Action::rate_down:
    case Action::rate_up: return number(state.fps, " fps");
    case Action::trigger: return std::string(name_of(state.trigger));
    case Action::pixel_format: return state.pixel_format;
    case Action::region: return to_string(state.region);
    default:
      return state.exposure_us ? fmt::format("{:.0f} \xC2\xB5s", *state.exposure_us) : "unknown";
  }
}

std::string notice_when_set(Controls& controls, Action action, TimePoint deadline) {
  auto* live = dynamic_cast<LiveSource*>(&controls.source());
  if (live == nullptr) return {};  // Another source has been opened since.
  if (live->up_to_date()) return camera_notice(action, *live->cameras());
  if (Clock::now() > deadline) return "A camera does not answer. It gets the setting when it does";
  controls.later([=, &controls] { return notice_when_set(controls, action, deadline); });
  return {};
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
  const std::vector<CameraState> states = cameras->states();
  const CameraState& state = states.front();
  CameraSettings settings = cameras->settings();
  switch (action) {
    case Action::exposure_down: scale_exposure(settings, states, 1 / exposure_step); break;
    case Action::exposure_up: scale_exposure(settings, states, exposure_step); break;
    case Action::auto_exposure: toggle_auto_exposure(settings, states); break;
    case Action::gain_down: add_gain(settings, states, -1); break;
    case Action::gain_up: add_gain(settings, states, 1); break;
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

std::string camera_notice(Action action, const CameraControl& cameras) {
  const std::vector<CameraState> states = cameras.states();
  const std::string name = notice_name(action, cameras.settings());
  const std::string left = notice_value(action, states.front());
  const std::string right = notice_value(action, states.back());
  return left == right ? fmt::format("{} {}", name, left)
                       : fmt::format("{} {} (left), {} (right)", name, left, right);
}

std::string announce_camera_change(Controls& controls, Action action) {
  return notice_when_set(controls, action, Clock::now() + std::chrono::seconds(5));
}

}  // namespace stereoscope
