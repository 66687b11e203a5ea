#include <algorithm>

#include "apps/viewer/panel.hpp"
#include "apps/viewer/widgets.hpp"
#include "base/error.hpp"

namespace stereoscope {
namespace {

/// A camera takes a moment to follow, so a held slider shows what was asked for.
bool edit(const char* name, std::optional<double>& wanted, std::optional<double> actual,
          std::array<double, 2> range, const char* format) {
  if (!actual) return false;
  double value = ImGui::IsAnyItemActive() ? wanted.value_or(*actual) : *actual;
  if (!ui::slider(name, {}, value, range[0], std::max(range[1], value), format, true)) return false;
  wanted = value;
  return true;
}

bool edit_exposure(const char* name, std::optional<double>& wanted, const CameraState& state) {
  // Some cameras go up to minutes, which would leave little of the slider for the usual values.
  const auto [least, most] = state.exposure_range_us.value_or(std::array{1.0, 1e6});
  return edit(name, wanted, state.exposure_us, {std::max(least, 1.0), std::min(most, 1e6)},
              "%.0f \xC2\xB5s");
}

/// Whether the eyes have values of their own. A change starts from what the cameras have.
bool edit_each_eye(CameraSettings& wanted, const CameraState& left, const CameraState& right) {
  bool each = wanted.right_exposure_us || wanted.right_gain;
  if (!ui::check("Set each eye", {}, each)) return each;
  wanted.right_exposure_us = wanted.right_gain = std::nullopt;
  wanted.gain = left.gain;
  if (!wanted.auto_exposure) wanted.exposure_us = left.exposure_us;
  if (each && wanted.gain) wanted.right_gain = right.gain;
  if (each && wanted.exposure_us) wanted.right_exposure_us = right.exposure_us;
  return each;
}

/// Gives the key that changes the same, if a slider has moved.
std::optional<Action> edit_brightness(CameraSettings& wanted,
                                      const std::vector<CameraState>& states) {
  const CameraState& left = states.front();
  const CameraState& right = states.back();
  const bool each =
      states.size() > 1 && (left.exposure_us || left.gain) && edit_each_eye(wanted, left, right);
  // A slider for one eye must leave the other as it is.
  const auto hold = [](std::optional<double>& asked, std::optional<double> actual) {
    if (!asked) asked = actual;
  };
  std::optional<Action> changed;
  const bool left_moved =
      edit_exposure(each ? "Left exposure" : "Exposure", wanted.exposure_us, left);
  if ((each && edit_exposure("Right exposure", wanted.right_exposure_us, right)) || left_moved) {
    wanted.auto_exposure = false;
    hold(wanted.exposure_us, left.exposure_us);
    if (each) hold(wanted.right_exposure_us, right.exposure_us);
    changed = Action::exposure_up;
  }
  const auto edit_gain = [](const char* name, std::optional<double>& gain,
                            const CameraState& state) {
    return edit(name, gain, state.gain, {0, 255}, "%.1f");
  };
  const bool gain_moved = edit_gain(each ? "Left gain" : "Gain", wanted.gain, left);
  if ((each && edit_gain("Right gain", wanted.right_gain, right)) || gain_moved) {
    hold(wanted.gain, left.gain);
    if (each) hold(wanted.right_gain, right.gain);
    changed = Action::gain_up;
  }
  return changed;
}

/// `like` is a key that changes the same, for the notice.
void change_later(Controls& controls, CameraControl& cameras, std::optional<Action> like,
                  std::function<void(CameraSettings&)> change) {
  controls.later([&controls, &cameras, like, change = std::move(change)] {
    CameraSettings settings = cameras.settings();
    change(settings);
    cameras.change(settings);
    return like ? announce_camera_change(controls, *like) : std::string();
  });
}

}  // namespace

void fill_camera_section(Controls& controls, CameraControl& cameras) {
  const std::vector<CameraState> states = cameras.states();
  const CameraState& state = states.front();
  const CameraSettings before = cameras.settings();
  CameraSettings wanted = before;
  if (bool automatic = before.auto_exposure;
      state.exposure_us && ui::check("Auto exposure", Action::auto_exposure, automatic))
    controls.later(Action::auto_exposure);
  std::optional<Action> changed = edit_brightness(wanted, states);
  if (edit("Frame rate", wanted.fps, state.fps ? state.fps : before.fps, {1, 1000}, "%.1f fps"))
    changed = Action::rate_up;
  if (Trigger trigger = state.trigger; ui::choose("Trigger", Action::trigger, trigger)) {
    wanted.trigger = trigger;
    changed = Action::trigger;
  }
  const std::vector<std::string>& formats = state.pixel_formats;
  auto format =
      static_cast<std::size_t>(std::ranges::find(formats, state.pixel_format) - formats.begin());
  if (ui::choose("Pixel format", Action::pixel_format, format, formats)) {
    wanted.pixel_format = formats[format];
    changed = Action::pixel_format;
  }
  if (wanted != before)
    change_later(controls, cameras, changed,
                 [wanted](CameraSettings& settings) { settings = wanted; });

  if (std::string text = to_string(state.region); ui::field("Region", text))
    change_later(controls, cameras, Action::region,
                 [text](CameraSettings& settings) { settings.region = to_region(text); });
  if (std::string text; ui::field("Set Name=Value", text))
    change_later(controls, cameras, {}, [text](CameraSettings& settings) {
      settings.features.push_back(to_feature(text));
    });
  for (const Feature& feature : state.features) ui::wrapped(feature.name + " = " + feature.value);
}

}  // namespace stereoscope
