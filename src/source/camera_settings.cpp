#include "source/camera_settings.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {

std::string to_string(const Region& region) {
  return fmt::format("{}+{}+{}", to_string(region.size), region.x, region.y);
}

Region to_region(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "+");
  const auto position = [&](std::size_t part) {
    return parse_number<int>(parts[part]).value_or(-1);
  };
  const std::optional<Size> size = parts.size() == 3 ? parse_size(parts[0]) : std::nullopt;
  if (!size || std::min(position(1), position(2)) < 0 ||
      std::max(position(1), position(2)) > max_side)
    throw UsageError("write it as 640x480+320+240");
  return {position(1), position(2), *size};
}

Feature to_feature(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos) throw UsageError("write it as Name=Value");
  return {std::string(trim(text.substr(0, sign))), std::string(trim(text.substr(sign + 1)))};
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
