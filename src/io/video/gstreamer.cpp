#include "io/video/gstreamer.hpp"

#include "base/error.hpp"

namespace stereoscope::video {

void start_gstreamer() {
  GError* error = nullptr;
  gstreamer().gst_init_check(nullptr, nullptr, &error);
  if (const GstOwned<GError> failure(error); failure)
    throw Error("GStreamer does not start: {}. Try gst-inspect-1.0.", failure->message);
}

GstOwned<GstElement> parse_pipeline(const std::string& text, std::string& problem) {
  start_gstreamer();
  GError* error = nullptr;
  GstOwned<GstElement> pipeline(gstreamer().gst_parse_launch_full(
      text.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
  const GstOwned<GError> failure(error);
  if (!failure) return pipeline;
  problem = failure->message;
  return nullptr;
}

const GParamSpec* find_property(gpointer object, const char* name) {
  return gstreamer().g_object_class_find_property(
      reinterpret_cast<GObjectClass*>(static_cast<GTypeInstance*>(object)->g_class), name);
}

void set_if_known(gpointer object, const char* name, const char* value) {
  gstreamer().gst_util_set_object_arg(static_cast<GObject*>(object), name, value);
}

}  // namespace stereoscope::video
