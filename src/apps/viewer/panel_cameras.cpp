#include <algorithm>

#include "apps/viewer/panel.hpp"
#include "apps/viewer/widgets.hpp"
#include "base/error.hpp"

namespace stereoscope {
namespace {

/// A camera takes a moment to follow, so a held slider shows what was asked for.
void edit(const char* name, std::optional<double>& wanted, std::optional<double> actual,
          double least, double most, const char* format) {
  if (!actual) return;
  double value = ImGui::IsAnyItemActive() ? wanted.value_or(*actual) : *actual;
  if (ui::slider(name, {}, value, least, std::max(most, value), format, true)) wanted = value;
}

void change_later(Controls& controls, CameraControl& cameras,
                  std::function<void(CameraSettings&)> change) {
  controls.later([&cameras, change = std::move(change)] {
    CameraSettings settings = cameras.settings();
    change(settings);
    cameras.change(settings);
    return std::string();
  });
}

}  // namespace

void fill_camera_section(Controls& controls, CameraControl& cameras) {
  const CameraState state = cameras.states().front();
  const CameraSettings before = cameras.settings();
  CameraSettings wanted = before;
  edit("Exposure", wanted.exposure_us, state.exposure_us, 1, 1e6, "%.0f \xC2\xB5s");
  edit("Gain", wanted.gain, state.gain, 0, 255, "%.1f");
  edit("Frame rate", wanted.fps, state.fps ? state.fps : before.fps, 1, 1000, "%.1f fps");
  if (Trigger trigger = state.trigger; ui::choose("Trigger", Action::trigger, trigger))
    wanted.trigger = trigger;
  const std::vector<std::string>& formats = state.pixel_formats;
  auto format =
      static_cast<std::size_t>(std::ranges::find(formats, state.pixel_format) - formats.begin());
  if (ui::choose("Pixel format", Action::pixel_format, format, formats))
    wanted.pixel_format = formats[format];
  if (wanted != before) cameras.change(wanted);

  if (std::string text = to_string(state.region); ui::field("Region", text))
    change_later(controls, cameras,
                 [text](CameraSettings& settings) { settings.region = to_region(text); });
  if (std::string text; ui::field("Set Name=Value", text))
    change_later(controls, cameras, [text](CameraSettings& settings) {
      settings.features.push_back(to_feature(text));
    });
  for (const Feature& feature : state.features) ui::wrapped(feature.name + " = " + feature.value);
}

}  // namespace stereoscope
