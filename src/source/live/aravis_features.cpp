#include <cmath>

#include "base/log.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "source/live/aravis.hpp"

namespace stereoscope::aravis {
namespace {

/// An enumeration is an integer to Aravis too, but its values are only codes.
bool is_integer(ArvGcFeatureNode* node) {
  return ARV_IS_GC_INTEGER(node) != 0 && ARV_IS_GC_FLOAT(node) == 0 &&
         ARV_IS_GC_ENUMERATION(node) == 0;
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

ArvGcFeatureNode* Features::find(const char* feature) const {
  ArvGcNode* found = arv_device_get_feature(arv_camera_get_device(camera()), feature);
  return ARV_IS_GC_FEATURE_NODE(found) != 0 ? ARV_GC_FEATURE_NODE(found) : nullptr;
}

std::optional<std::string> Features::text(const char* feature) const {
  ArvGcFeatureNode* node = find(feature);
  if (node == nullptr || ARV_IS_GC_COMMAND(node) != 0) return std::nullopt;
  Failure failure;
  const char* value = arv_gc_feature_node_get_value_as_string(node, failure.out());
  if (value == nullptr || failure.message() != nullptr) return std::nullopt;
  return value;
}

std::optional<std::int64_t> Features::whole_number(const char* feature) const {
  ArvGcFeatureNode* node = find(feature);
  if (!is_integer(node)) return std::nullopt;
  Failure failure;
  const std::int64_t value = arv_gc_integer_get_value(ARV_GC_INTEGER(node), failure.out());
  return failure.message() == nullptr ? std::optional(value) : std::nullopt;
}

std::optional<double> Features::number(const char* feature) const {
  ArvGcFeatureNode* node = find(feature);
  if (ARV_IS_GC_FLOAT(node) == 0) {
    const std::optional<std::int64_t> whole = whole_number(feature);
    return whole ? std::optional(static_cast<double>(*whole)) : std::nullopt;
  }
  Failure failure;
  const double value = arv_gc_float_get_value(ARV_GC_FLOAT(node), failure.out());
  return failure.message() == nullptr && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<bool> Features::is_on(const char* feature) const {
  return parse_switch(text(feature).value_or(""));
}

std::vector<std::string> Features::pixel_formats() const {
  guint count = 0;
  const char** names =
      call("list its pixel formats", arv_camera_dup_available_pixel_formats_as_strings, &count);
  std::vector<std::string> formats = take_names(names, count);
  std::erase_if(formats, [](const std::string& name) { return !pixel_format_named(name); });
  return formats;
}

void Features::apply(const Feature& feature) const {
  const char* name = feature.name.c_str();
  ArvGcFeatureNode* found = find(name);
  if (found == nullptr) {
    throw Error("{} has no feature {}. Letter case matters; `arv-tool-0.8 features` lists them.",
                name_, feature.name);
  }
  if (text(name) == feature.value) return;
  const std::string doing = fmt::format("set {} to '{}'", feature.name, feature.value);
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

bool Features::try_apply(const Feature& feature) const {
  return log::try_quietly([&] { apply(feature); });
}

std::string Features::identity() const {
  const auto read_text = [&](const char* feature) {
    if (!has(feature)) return std::string();
    Failure failure;
    std::string value =
        text_of(arv_gc_feature_node_get_value_as_string(find(feature), failure.out()));
    check(failure, "say what it is");
    return value;
  };
  const std::string serial =
      read_text(has("DeviceSerialNumber") ? "DeviceSerialNumber" : "DeviceID");
  return fmt::format("{} {} {}", read_text("DeviceVendorName"), read_text("DeviceModelName"),
                     serial.empty() ? name_ : serial);
}

}  // namespace stereoscope::aravis
