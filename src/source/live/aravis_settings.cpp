#include <algorithm>
#include <array>
#include <cmath>

#include "base/log.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "source/live/aravis.hpp"

namespace stereoscope::aravis {
namespace {

/// Aravis's functions know the vendors' own names for these, but not an integer by the usual name.
struct Quantity {
  std::string_view what;
  const char* feature;
  double (*read)(ArvCamera*, GError**);
  void (*read_bounds)(ArvCamera*, double*, double*, GError**);
  void (*write)(ArvCamera*, double, GError**);
};

constexpr Quantity exposure{"exposure", "ExposureTime", arv_camera_get_exposure_time,
                            arv_camera_get_exposure_time_bounds, arv_camera_set_exposure_time};
constexpr Quantity gain{"gain", "Gain", arv_camera_get_gain, arv_camera_get_gain_bounds,
                        arv_camera_set_gain};
constexpr Quantity rate{"frame rate", "AcquisitionFrameRate", arv_camera_get_frame_rate,
                        arv_camera_get_frame_rate_bounds, arv_camera_set_frame_rate};

constexpr std::array rate_switches{"AcquisitionFrameRateEnable", "AcquisitionFrameRateEnabled"};

constexpr std::array readout_words{"Binning", "Decimation", "Reverse"};

/// In the order in which they depend on each other.
constexpr std::array readout_features{"BinningHorizontal",
                                      "BinningVertical",
                                      "DecimationHorizontal",
                                      "DecimationVertical",
                                      "ReverseX",
                                      "ReverseY",
                                      "PixelFormat",
                                      "Width",
                                      "Height",
                                      "OffsetX",
                                      "OffsetY",
                                      "TriggerSource",
                                      "TriggerActivation",
                                      "TriggerMode"};

std::optional<double> read(const Features& camera, const Quantity& quantity) {
  if (camera.whole_number(quantity.feature)) return camera.number(quantity.feature);
  Failure failure;
  const double value = quantity.read(camera.camera(), failure.out());
  return failure.message() == nullptr && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::array<double, 2>> read_range(const Features& camera, const Quantity& quantity) {
  Failure failure;
  std::array<double, 2> range{};
  if (camera.whole_number(quantity.feature)) {
    gint64 least = 0;
    gint64 most = 0;
    arv_camera_get_integer_bounds(camera.camera(), quantity.feature, &least, &most, failure.out());
    range = {static_cast<double>(least), static_cast<double>(most)};
  } else {
    quantity.read_bounds(camera.camera(), range.data(), &range[1], failure.out());
  }
  return failure.message() == nullptr && range[0] < range[1] ? std::optional(range) : std::nullopt;
}

/// Within the camera's range. Does nothing on a camera that has no such control.
void write(const Features& camera, const Quantity& quantity, double value) {
  ArvGcFeatureNode* node = camera.find(quantity.feature);
  if (!read(camera, quantity) || (node != nullptr && arv_gc_feature_node_get_actual_access_mode(
                                                         node) == ARV_GC_ACCESS_MODE_RO))
    return;
  const std::string asking = fmt::format("read the range of its {}", quantity.what);
  const std::string setting = fmt::format("set its {}", quantity.what);
  if (camera.whole_number(quantity.feature)) {
    gint64 least = 0;
    gint64 most = 0;
    camera.call(asking, arv_camera_get_integer_bounds, quantity.feature, &least, &most);
    const gint64 step = std::max<gint64>(
        camera.call(asking, arv_camera_get_integer_increment, quantity.feature), 1);
    const gint64 whole = std::clamp<gint64>(std::llround(value), least, std::max(least, most));
    const gint64 excess = step > 1 ? (whole - std::max<gint64>(least, 0)) % step : 0;
    return camera.call(setting, arv_camera_set_integer, quantity.feature, whole - excess);
  }
  double least = 0;
  double most = 0;
  camera.call(asking, quantity.read_bounds, &least, &most);
  if (least < most) value = std::clamp(value, least, most);
  // Aravis's function for the rate also switches triggers off, and fails where there are none.
  if (&quantity == &rate && node != nullptr && !camera.has("TriggerSelector"))
    return camera.call(setting, arv_camera_set_float, quantity.feature, value);
  camera.call(setting, quantity.write, value);
}

/// Cameras have switches as enumerations, Booleans and integers.
void set_switch(const Features& camera, const char* feature, bool on) {
  ArvGcFeatureNode* node = camera.find(feature);
  if (node == nullptr) return;
  if (ARV_IS_GC_ENUMERATION(node) != 0) {
    camera.try_apply({feature, on ? "On" : "Off"});
  } else if (ARV_IS_GC_BOOLEAN(node) != 0) {
    camera.try_apply({feature, on ? "true" : "false"});
  } else {
    camera.try_apply({feature, on ? "1" : "0"});
  }
}

/// Setting a trigger leaves the selector on whichever was switched off last.
void select_frame_trigger(const Features& camera) {
  if (camera.has("TriggerSelector")) camera.try_apply({"TriggerSelector", "FrameStart"});
}

Trigger read_trigger(const Features& camera) {
  if (!camera.has("TriggerMode")) return Trigger::free;
  select_frame_trigger(camera);
  if (!camera.is_on("TriggerMode").value_or(false)) return Trigger::free;
  return camera.text("TriggerSource") == "Software" ? Trigger::software : Trigger::line;
}

std::string first_line(const Features& camera) {
  guint count = 0;
  const char** names =
      camera.call("list its trigger sources", arv_camera_dup_available_trigger_sources, &count);
  for (const std::string& source : take_names(names, count)) {
    if (source.starts_with("Line")) return source;
  }
  throw Error({.option = "trigger"}, "{} has no trigger line. Use --trigger software or free.",
              camera.name());
}

void apply_trigger(const Features& camera, Trigger trigger) {
  // Aravis's functions need all three, as enumerations.
  const bool usual = camera.has("TriggerSelector") && camera.has("TriggerSource") &&
                     ARV_IS_GC_ENUMERATION(camera.find("TriggerMode")) != 0;
  if (trigger == Trigger::free) {
    if (usual) return camera.call("run freely", arv_camera_clear_triggers);
  } else if (camera.has("TriggerSource")) {
    const std::string source = trigger == Trigger::line ? first_line(camera) : "Software";
    if (usual)
      return camera.call("take its trigger from " + source, arv_camera_set_trigger, source.c_str());
    select_frame_trigger(camera);
    camera.apply({"TriggerSource", source});
  }
  select_frame_trigger(camera);
  set_switch(camera, "TriggerMode", trigger != Trigger::free);
  if (read_trigger(camera) != trigger) {
    throw Error(
        {.option = "trigger"},
        "{} has no common control for --trigger {}. Leave that out, or give its own with --set.",
        camera.name(), name_of(trigger));
  }
}

/// A region that is too large for a binned sensor is taken to count unbinned pixels.
Region within_sensor(const Features& camera, Region region) {
  const auto factor = [&](const std::string& way) {
    const auto value = [&](const std::string& name) {
      return std::clamp<std::int64_t>(camera.whole_number(name.c_str()).value_or(1), 1, 64);
    };
    return static_cast<int>(value("Binning" + way) * value("Decimation" + way));
  };
  const auto exceeds = [&](int end, const char* most) {
    return end > camera.whole_number(most).value_or(end);
  };
  if (!exceeds(region.x + region.size.width, "WidthMax") &&
      !exceeds(region.y + region.size.height, "HeightMax"))
    return region;
  const int across = factor("Horizontal");
  const int down = factor("Vertical");
  return {
      region.x / across, region.y / down, {region.size.width / across, region.size.height / down}};
}

/// Mirrors and binning change which formats and sizes a camera accepts, so features are tried
/// before those too. Some need the format or the trigger, and fail until their own turn.
void apply_early(const Features& camera, const std::vector<Feature>& features) {
  bool selected = false;
  for (const Feature& feature : features) {
    const bool shapes = std::ranges::any_of(
        readout_words, [&](const char* word) { return contains(feature.name, word); });
    // A selector left on, say, the red gain would send --gain there.
    selected = selected || (!shapes && feature.name.ends_with("Selector"));
    if ((shapes || !selected) && ARV_IS_GC_COMMAND(camera.find(feature.name.c_str())) == 0)
      camera.try_apply(feature);
  }
}

void apply_readout(const Features& camera, const CameraSettings& settings) {
  if (!settings.pixel_format.empty()) {
    camera.call("set its pixel format", arv_camera_set_pixel_format_from_string,
                choose_pixel_format(settings, camera.pixel_formats(), camera.name()).c_str());
  }
  if (settings.region || settings.size) {
    Region region = settings.region ? *settings.region : Region{0, 0, *settings.size};
    if (!settings.features.empty()) region = within_sensor(camera, region);
    camera.call("take the region " + to_string(region), arv_camera_set_region, region.x, region.y,
                region.size.width, region.size.height);
  }
  if (camera.has("AcquisitionMode")) camera.try_apply({"AcquisitionMode", "Continuous"});
  if (settings.trigger) apply_trigger(camera, *settings.trigger);
}

void apply_rate(const Features& camera, const CameraSettings& settings) {
  // Setting a frame rate switches triggers off.
  if (!settings.fps || read_trigger(camera) != Trigger::free) return;
  set_switch(camera, "AcquisitionFrameRateAuto", false);
  for (const char* feature : rate_switches) set_switch(camera, feature, true);
  // The rate that it has is read back, and a difference is reported.
  log::try_quietly([&] { write(camera, rate, *settings.fps); });
}

/// AcquisitionFrameRate is only a cap, and may be switched off.
std::optional<double> read_rate(const Features& camera, std::optional<double> exposure_us) {
  for (const char* feature :
       {"ResultingFrameRate", "ResultingFrameRateAbs", "AcquisitionResultingFrameRate"}) {
    if (const std::optional<double> resulting = camera.number(feature); resulting > 0)
      return resulting;
  }
  const auto is_off = [&](const char* feature) { return !camera.is_on(feature).value_or(true); };
  const std::optional<double> cap = read(camera, rate);
  if (!(cap > 0) || std::ranges::any_of(rate_switches, is_off)) return std::nullopt;
  return exposure_us > 0 ? std::min(*cap, 1e6 / *exposure_us) : cap;
}

}  // namespace

void apply_all(const Features& camera, const CameraSettings& settings) {
  apply_early(camera, settings.features);
  apply_readout(camera, settings);
  // The rate limits the exposure, and the exposure and other features limit the rate.
  apply_rate(camera, settings);
  apply_exposure(camera, settings);
  for (const Feature& feature : settings.features) camera.apply(feature);
  apply_rate(camera, settings);
}

void apply_exposure(const Features& camera, const CameraSettings& settings) {
  if (settings.exposure_us) {
    set_switch(camera, "ExposureAuto", false);
    write(camera, exposure, *settings.exposure_us);
  }
  if (settings.gain) {
    set_switch(camera, "GainAuto", false);
    write(camera, gain, *settings.gain);
  }
}

std::optional<double> read_exposure_us(const Features& camera) { return read(camera, exposure); }

CameraState read_state(const Features& camera, const CameraSettings& settings) {
  CameraState state{camera.identity()};
  Region& region = state.region;
  camera.call("read its region", arv_camera_get_region, &region.x, &region.y, &region.size.width,
              &region.size.height);
  state.pixel_formats = camera.pixel_formats();
  state.pixel_format = choose_pixel_format(
      text_of(camera.call("read its pixel format", arv_camera_get_pixel_format_as_string)),
      state.pixel_formats, camera.name());
  const PixelFormat pixels = pixel_format_named(state.pixel_format).value();
  state.format = {region.size, pixels.pattern, pixels.bits, pixels.packing};
  check_format(state.format, camera.name());
  state.buffer_bytes = std::max<std::size_t>(
      camera.call("read its payload size", arv_camera_get_payload), state.format.frame_bytes());

  state.exposure_us = read(camera, exposure);
  if (state.exposure_us) state.exposure_range_us = read_range(camera, exposure);
  state.gain = read(camera, gain);
  state.trigger = read_trigger(camera);
  if (state.trigger == Trigger::free) state.fps = read_rate(camera, state.exposure_us);
  for (const Feature& feature : settings.features)
    state.features.push_back({feature.name, camera.text(feature.name.c_str()).value_or("")});
  return state;
}

std::vector<Feature> read_readout(const Features& camera) {
  select_frame_trigger(camera);
  std::vector<Feature> readout;
  for (const char* feature : readout_features) {
    if (!camera.has(feature)) continue;
    if (std::optional<std::string> value = camera.text(feature))
      readout.push_back({feature, std::move(*value)});
  }
  return readout;
}

void restore_readout(const Features& camera, const std::vector<Feature>& readout) {
  select_frame_trigger(camera);
  // A size may fit only once the offset has changed, and an offset may rename the mosaic.
  for (const Feature& feature : readout) camera.try_apply(feature);
  for (const Feature& feature : readout) {
    if (!camera.try_apply(feature)) {
      log::warn("{} came back without {}={}, and does not take it again.", camera.name(),
                feature.name, feature.value);
    }
  }
}

}  // namespace stereoscope::aravis
