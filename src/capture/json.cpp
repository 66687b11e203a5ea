#include "capture/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "image/frame.hpp"
#include "source/camera_settings.hpp"

namespace stereoscope {

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

double rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

Json describe_cameras(const CameraControl& cameras) {
  const auto or_null = [](const std::optional<double>& value) {
    return value ? Json(rounded(*value, 3)) : Json();
  };
  Json json;
  for (const CameraState& state : cameras.states()) {
    Json features = Json::object();
    for (const Feature& feature : state.features) features[feature.name] = feature.value;
    const std::string eye(eye_name(json.size()));
    json[eye] = {{"name", state.name},
                 {"pixel_format", state.pixel_format},
                 {"pixel_formats", state.pixel_formats},
                 {"region", to_string(state.region)},
                 {"exposure_us", or_null(state.exposure_us)},
                 {"gain", or_null(state.gain)},
                 {"fps", or_null(state.fps)},
                 {"trigger", name_of(state.trigger)},
                 {"features", features}};
  }
  return json;
}

}  // namespace stereoscope
