#include <algorithm>
#include <span>

#include "core/pixel_format.hpp"
#include "core/text.hpp"
#include "live/aravis.hpp"

namespace stereoscope::aravis {
namespace {

std::vector<std::string> take_names(const char** names, guint count) {
  const std::unique_ptr<const char*, void (*)(gpointer)> owner(names, g_free);
  return {names, names + count};
}

}  // namespace

void Features::check(const Failure& failure, std::string_view doing) const {
  if (failure.message() == nullptr) return;
  throw Error(
      "{} could not {} ({}). Check the value and the cable, and that no other program has the "
      "camera.",
      name_, doing, failure.message());
}

bool Features::has(const char* feature) const {
  return call("list its features", arv_camera_is_feature_available, feature) != 0;
}

ArvGcFeatureNode* Features::node(const std::string& feature) const {
  ArvGcNode* found = arv_device_get_feature(arv_camera_get_device(camera()), feature.c_str());
  if (found == nullptr || ARV_IS_GC_FEATURE_NODE(found) == 0) {
    throw Error("{} has no feature {}. Letter case matters; `arv-tool-0.8 features` lists them.",
                name_, feature);
  }
  return ARV_GC_FEATURE_NODE(found);
}

std::vector<std::string> Features::pixel_formats() const {
  guint count = 0;
  const char** names =
      call("list its pixel formats", arv_camera_dup_available_pixel_formats_as_strings, &count);
  std::vector<std::string> formats = take_names(names, count);
  std::erase_if(formats, [](const std::string& name) { return !pixel_format_named(name); });
  return formats;
}

void Features::apply_layout(const CameraSettings& settings) const {
  if (!settings.pixel_format.empty()) {
    call("set its pixel format", arv_camera_set_pixel_format_from_string,
         choose_pixel_format(settings.pixel_format, pixel_formats(), name_).c_str());
  }
  if (settings.region || settings.size) {
    const Region region = settings.region ? *settings.region : Region{0, 0, *settings.size};
    call("take the region " + to_string(region), arv_camera_set_region, region.x, region.y,
         region.size.width, region.size.height);
  }
  if (has("AcquisitionMode"))
    call("run continuously", arv_camera_set_acquisition_mode, ARV_ACQUISITION_MODE_CONTINUOUS);
  if (settings.trigger) apply_trigger(*settings.trigger);
}

void Features::apply_trigger(Trigger trigger) const {
  if (trigger == Trigger::free) return call("run freely", arv_camera_clear_triggers);
  std::string source = "Software";
  if (trigger == Trigger::line) {
    guint count = 0;
    const char** names =
        call("list its trigger sources", arv_camera_dup_available_trigger_sources, &count);
    const std::vector<std::string> sources = take_names(names, count);
    const auto line = std::ranges::find_if(
        sources, [](const std::string& name) { return name.starts_with("Line"); });
    if (line == sources.end())
      throw Error("{} has no trigger line. Use --trigger software or free.", name_);
    source = *line;
  }
  call("take its trigger from " + source, arv_camera_set_trigger, source.c_str());
}

Trigger Features::read_trigger() const {
  if (!has("TriggerMode")) return Trigger::free;
  // Setting a trigger leaves the selector on whichever was switched off last.
  if (has("TriggerSelector") && call("list its triggers", arv_camera_is_enumeration_entry_available,
                                     "TriggerSelector", "FrameStart") != 0) {
    call("select its frame trigger", arv_camera_set_string, "TriggerSelector", "FrameStart");
  }
  if (text_of(call("read its trigger", arv_camera_get_string, "TriggerMode")) != "On")
    return Trigger::free;
  return text_of(call("read its trigger", arv_camera_get_trigger_source)) == "Software"
             ? Trigger::software
             : Trigger::line;
}

void Features::set_within_bounds(std::string_view what, ReadBounds read_bounds, Write write,
                                 double value) const {
  double least = 0;
  double most = 0;
  call(fmt::format("read the range of its {}", what), read_bounds, &least, &most);
  call(fmt::format("set its {}", what), write,
       least < most ? std::clamp(value, least, most) : value);
}

void Features::apply_rate(const CameraSettings& settings) const {
  // Setting a frame rate switches triggers off.
  if (!settings.fps || read_trigger() != Trigger::free) return;
  set_within_bounds("frame rate", arv_camera_get_frame_rate_bounds, arv_camera_set_frame_rate,
                    *settings.fps);
}

void Features::apply_exposure(const CameraSettings& settings) const {
  if (settings.exposure_us) {
    if (has("ExposureAuto"))
      call("end automatic exposure", arv_camera_set_exposure_time_auto, ARV_AUTO_OFF);
    set_within_bounds("exposure", arv_camera_get_exposure_time_bounds, arv_camera_set_exposure_time,
                      *settings.exposure_us);
  }
  if (settings.gain) {
    if (has("GainAuto")) call("end automatic gain", arv_camera_set_gain_auto, ARV_AUTO_OFF);
    set_within_bounds("gain", arv_camera_get_gain_bounds, arv_camera_set_gain, *settings.gain);
  }
}

void Features::apply(const Feature& feature) const {
  ArvGcFeatureNode* found = node(feature.name);
  const std::string doing = fmt::format("set {} to '{}'", feature.name, feature.value);
  const char* name = feature.name.c_str();
  // Aravis would take any text that is not a number for zero.
  const auto require = [&](const auto& value, std::string_view kind) {
    if (!value) throw Error("{} could not {}. Give {}.", name_, doing, kind);
    return *value;
  };
  if (ARV_IS_GC_COMMAND(found) != 0) return call(doing, arv_camera_execute_command, name);
  if (ARV_IS_GC_ENUMERATION(found) != 0 || ARV_IS_GC_STRING(found) != 0)
    return call(doing, arv_camera_set_string, name, feature.value.c_str());
  if (ARV_IS_GC_BOOLEAN(found) != 0)
    return call(doing, arv_camera_set_boolean, name,
                static_cast<gboolean>(require(parse_switch(feature.value), "true or false")));
  if (ARV_IS_GC_FLOAT(found) != 0)
    return call(doing, arv_camera_set_float, name,
                require(parse_number<double>(feature.value), "a number"));
  call(doing, arv_camera_set_integer, name,
       require(parse_number<gint64>(feature.value), "a whole number"));
}

std::string Features::identity() const {
  const auto read_text = [&](const char* feature) {
    return has(feature) ? text_of(call("say what it is", arv_camera_get_string, feature)) : "";
  };
  const std::string serial =
      read_text(has("DeviceSerialNumber") ? "DeviceSerialNumber" : "DeviceID");
  return fmt::format("{} {} {}", read_text("DeviceVendorName"), read_text("DeviceModelName"),
                     serial.empty() ? name_ : serial);
}

CameraState Features::read_state(const CameraSettings& settings) const {
  CameraState state{identity()};
  Region& region = state.region;
  call("read its region", arv_camera_get_region, &region.x, &region.y, &region.size.width,
       &region.size.height);
  state.pixel_formats = pixel_formats();
  state.pixel_format = choose_pixel_format(
      text_of(call("read its pixel format", arv_camera_get_pixel_format_as_string)),
      state.pixel_formats, name_);
  const PixelFormat pixels = pixel_format_named(state.pixel_format).value();
  state.format = {region.size, pixels.pattern, pixels.bits, pixels.packing};
  check_format(state.format, name_);
  state.buffer_bytes = std::max<std::size_t>(call("read its payload size", arv_camera_get_payload),
                                             state.format.frame_bytes());

  if (call("list its features", arv_camera_is_exposure_time_available) != 0)
    state.exposure_us = call("read its exposure", arv_camera_get_exposure_time);
  if (call("list its features", arv_camera_is_gain_available) != 0)
    state.gain = call("read its gain", arv_camera_get_gain);
  state.trigger = read_trigger();
  if (state.trigger == Trigger::free &&
      call("list its features", arv_camera_is_frame_rate_available) != 0) {
    state.fps = call("read its frame rate", arv_camera_get_frame_rate);
  }
  for (const Feature& feature : settings.features) {
    Failure unreadable;  // As a command is.
    state.features.push_back({feature.name, text_of(arv_gc_feature_node_get_value_as_string(
                                                node(feature.name), unreadable.out()))});
  }
  return state;
}

}  // namespace stereoscope::aravis
