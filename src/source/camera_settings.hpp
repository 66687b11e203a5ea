#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/raw_format.hpp"
#include "io/frames/stated_layout.hpp"

namespace stereoscope {

/// Of a software trigger that is given no rate.
inline constexpr double usual_trigger_hz = 10;

/// What a camera says of itself, read back after each change. What it lacks is empty.
struct CameraState {
  std::string name;  ///< For people.
  RawFormat format;  ///< Of the frames that it delivers.
  std::size_t buffer_bytes = 0;
  std::string pixel_format;
  std::vector<std::string> pixel_formats;  ///< Those that it has and we can show.
  Region region;
  std::optional<double> exposure_us;
  std::optional<double> gain;
  std::optional<double> fps;
  Trigger trigger = Trigger::free;
  std::vector<Feature> features;  ///< Those that were set.
  StatedLayout layout;
  std::string frame_id;  ///< Of a ROS topic's messages.
  /// The least and the most, where the camera says.
  std::optional<std::array<double, 2>> exposure_range_us;
};

/// As "640x480+8+16".
std::string to_string(const Region& region);
/// From "640x480+8+16" and "Name=Value". They throw a UsageError that says what would do.
Region to_region(std::string_view text);
Feature to_feature(std::string_view text);
/// As "BayerRG8 640x480+0+0, 10000 us, gain 0, 25 fps, trigger free".
std::string to_string(const CameraState& state);

/// Changes both eyes' cameras while they run. No call blocks.
class CameraControl {
 public:
  virtual ~CameraControl() = default;

  [[nodiscard]] virtual CameraSettings settings() const = 0;
  /// If a camera refuses, that is logged and both go back to the settings before.
  virtual void change(const CameraSettings& settings) = 0;
  [[nodiscard]] virtual std::vector<CameraState> states() const = 0;
};

}  // namespace stereoscope
