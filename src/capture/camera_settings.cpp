#include "capture/camera_settings.hpp"

#include <fmt/core.h>

namespace stereoscope {

std::string to_string(const Region& region) {
  return fmt::format("{}+{}+{}", to_string(region.size), region.x, region.y);
}

std::string to_string(const CameraState& state) {
  std::string text = fmt::format("{} {}", state.pixel_format, to_string(state.region));
  if (state.exposure_us) text += fmt::format(", {:.0f} us", *state.exposure_us);
  if (state.gain) text += fmt::format(", gain {:.4g}", *state.gain);
  if (state.fps) text += fmt::format(", {:.4g} fps", *state.fps);
  text += fmt::format(", trigger {}", name_of(state.trigger));
  for (const Feature& feature : state.features)
    text += fmt::format(", {}={}", feature.name, feature.value);
  return text;
}

}  // namespace stereoscope
