#include "source/live/camera.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/optional_parts.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"

namespace stereoscope {

std::string choose_pixel_format(const std::string& wanted, const std::vector<std::string>& offered,
                                std::string_view camera) {
  const std::optional<PixelFormat> meaning = pixel_format_named(wanted);
  if (std::ranges::count(offered, wanted) > 0) return wanted;
  for (const std::string& name : offered) {
    if (meaning ? pixel_format_named(name) == meaning : squash(name) == squash(wanted)) return name;
  }
  throw Error({.option = "pixel-format"},
              "{} has no pixel format {} that can be shown. Give --pixel-format one of: {}.",
              camera, wanted, join(offered, ", "));
}

std::string choose_pixel_format(const CameraSettings& settings,
                                const std::vector<std::string>& offered, std::string_view camera) {
  const std::optional<PixelFormat> wanted = pixel_format_named(settings.pixel_format);
  const auto is_wanted = [&](const std::string& name) {
    return pixel_format_named(name) == wanted;
  };
  if (wanted && is_mosaic(wanted->pattern) && !settings.features.empty() &&
      std::ranges::none_of(offered, is_wanted)) {
    for (const std::string& name : offered) {
      const std::optional<PixelFormat> other = pixel_format_named(name);
      if (other && is_mosaic(other->pattern) && other->bits == wanted->bits &&
          other->packing == wanted->packing)
        return name;
    }
  }
  return choose_pixel_format(settings.pixel_format, offered, camera);
}

#ifndef STEREOSCOPE_WITH_ARAVIS
CameraOpener aravis_opener(const std::string& id) {
  throw Error({ErrorKind::camera}, "aravis:{} cannot be opened: {}.", id,
              why_missing(OptionalPart::aravis));
}

std::vector<FoundCamera> find_aravis_cameras() {
  log::warn("only V4L2 cameras are listed: {}.", why_missing(OptionalPart::aravis));
  return {};
}
#endif

#ifndef STEREOSCOPE_WITH_V4L2
CameraOpener v4l2_opener(const std::string& path) {
  throw Error({ErrorKind::camera}, "{} cannot be opened: {}.", path,
              why_missing(OptionalPart::v4l2));
}

std::vector<FoundCamera> find_v4l2_cameras() { return {}; }
#endif

std::optional<CameraOpener> opener_for(const std::string& source, std::optional<Pattern> pattern) {
  if (std::optional<CameraOpener> stream = stream_opener(source, pattern)) return stream;
  constexpr std::string_view scheme = "aravis:";
  if (source.starts_with(scheme)) return aravis_opener(source.substr(scheme.size()));
  std::error_code absent;
  const std::string target = std::filesystem::weakly_canonical(source, absent).generic_string();
  // The name as given counts too: Windows puts a drive before the target.
  const auto is_device = [](const std::string& name) {
    return name.starts_with("/dev/video") || name.starts_with("/dev/v4l/");
  };
  if (is_device(source) || is_device(target)) return v4l2_opener(source);
  return std::nullopt;
}

}  // namespace stereoscope
