#pragma once

#include <gst/app/gstappsink.h>
#include <gst/app/gstappsrc.h>
#include <gst/gst.h>
#include <gst/video/video.h>

#include <memory>

#include "os/shared_library.hpp"

namespace stereoscope::video {

/// The functions that we use. They are the same in every release since 1.10.
struct Gstreamer {
  static constexpr const char* remedy =
      "gst: needs GStreamer: install gstreamer1.0-plugins-base and gstreamer1.0-plugins-good";

  SharedLibrary core{"gstreamer-1.0", 0, remedy};
  SharedLibrary app{"gstapp-1.0", 0, remedy};
  SharedLibrary pictures{"gstvideo-1.0", 0, remedy};

  STEREOSCOPE_IMPORT(core, g_error_free);
  STEREOSCOPE_IMPORT(core, g_free);
  STEREOSCOPE_IMPORT(core, g_object_class_find_property);
  STEREOSCOPE_IMPORT(core, g_object_get);
  STEREOSCOPE_IMPORT(core, g_object_set);
  STEREOSCOPE_IMPORT(core, g_object_unref);
  STEREOSCOPE_IMPORT(core, g_uri_unescape_string);
  STEREOSCOPE_IMPORT(core, g_value_get_object);
  STEREOSCOPE_IMPORT(core, gst_bin_find_unlinked_pad);
  STEREOSCOPE_IMPORT(core, gst_bin_get_by_name);
  STEREOSCOPE_IMPORT(core, gst_bin_iterate_recurse);
  STEREOSCOPE_IMPORT(core, gst_bin_recalculate_latency);
  STEREOSCOPE_IMPORT(core, gst_buffer_map);
  STEREOSCOPE_IMPORT(core, gst_buffer_new_wrapped_full);
  STEREOSCOPE_IMPORT(core, gst_buffer_unmap);
  STEREOSCOPE_IMPORT(core, gst_bus_pop);
  STEREOSCOPE_IMPORT(core, gst_bus_timed_pop);
  STEREOSCOPE_IMPORT(core, gst_caps_get_structure);
  STEREOSCOPE_IMPORT(core, gst_element_factory_find);
  STEREOSCOPE_IMPORT(core, gst_element_get_bus);
  STEREOSCOPE_IMPORT(core, gst_element_get_factory);
  STEREOSCOPE_IMPORT(core, gst_element_get_static_pad);
  STEREOSCOPE_IMPORT(core, gst_element_send_event);
  STEREOSCOPE_IMPORT(core, gst_element_set_state);
  STEREOSCOPE_IMPORT(core, gst_init_check);
  STEREOSCOPE_IMPORT(core, gst_iterator_foreach);
  STEREOSCOPE_IMPORT(core, gst_iterator_free);
  STEREOSCOPE_IMPORT(core, gst_message_parse_error);
  STEREOSCOPE_IMPORT(core, gst_mini_object_copy);
  STEREOSCOPE_IMPORT(core, gst_mini_object_unref);
  STEREOSCOPE_IMPORT(core, gst_object_unref);
  STEREOSCOPE_IMPORT(core, gst_pad_add_probe);
  STEREOSCOPE_IMPORT(core, gst_parse_launch_full);
  STEREOSCOPE_IMPORT(core, gst_sample_get_buffer);
  STEREOSCOPE_IMPORT(core, gst_sample_get_caps);
  STEREOSCOPE_IMPORT(core, gst_sample_get_segment);
  STEREOSCOPE_IMPORT(core, gst_segment_to_running_time);
  STEREOSCOPE_IMPORT(core, gst_structure_get_fraction);
  STEREOSCOPE_IMPORT(core, gst_structure_get_int);
  STEREOSCOPE_IMPORT(core, gst_structure_get_name);
  STEREOSCOPE_IMPORT(core, gst_structure_get_string);
  STEREOSCOPE_IMPORT(core, gst_util_set_object_arg);

  STEREOSCOPE_IMPORT(app, gst_app_sink_set_callbacks);
  STEREOSCOPE_IMPORT(app, gst_app_sink_try_pull_sample);
  STEREOSCOPE_IMPORT(app, gst_app_src_end_of_stream);
  STEREOSCOPE_IMPORT(app, gst_app_src_get_current_level_bytes);
  STEREOSCOPE_IMPORT(app, gst_app_src_push_buffer);
  STEREOSCOPE_IMPORT(app, gst_app_src_set_caps);

  STEREOSCOPE_IMPORT(pictures, gst_buffer_get_video_meta);
  STEREOSCOPE_IMPORT(pictures, gst_video_converter_frame);
  STEREOSCOPE_IMPORT(pictures, gst_video_converter_free);
  STEREOSCOPE_IMPORT(pictures, gst_video_converter_new);
  STEREOSCOPE_IMPORT(pictures, gst_video_event_new_upstream_force_key_unit);
  STEREOSCOPE_IMPORT(pictures, gst_video_frame_map);
  STEREOSCOPE_IMPORT(pictures, gst_video_frame_unmap);
  STEREOSCOPE_IMPORT(pictures, gst_video_info_from_caps);
  STEREOSCOPE_IMPORT(pictures, gst_video_info_is_equal);
  STEREOSCOPE_IMPORT(pictures, gst_video_info_set_format);
};

/// Loads the libraries at the first call, or throws.
inline const Gstreamer& gstreamer() {
  static const Gstreamer loaded;
  return loaded;
}

struct GstreamerDeleter {
  void operator()(GError* error) const { gstreamer().g_error_free(error); }
  // Newer GLib has a macro of this name.
  void operator()(gchar* text) const { (gstreamer().g_free)(text); }
  void operator()(GstIterator* iterator) const { gstreamer().gst_iterator_free(iterator); }
  void operator()(GstBus* bus) const { gstreamer().gst_object_unref(bus); }
  void operator()(GstMessage* message) const {
    gstreamer().gst_mini_object_unref(GST_MINI_OBJECT_CAST(message));
  }
  void operator()(GstSample* sample) const {
    gstreamer().gst_mini_object_unref(GST_MINI_OBJECT_CAST(sample));
  }
  void operator()(GstVideoConverter* converter) const {
    gstreamer().gst_video_converter_free(converter);
  }
  void operator()(GstVideoFrame* mapped) const { gstreamer().gst_video_frame_unmap(mapped); }
  void operator()(GstElement* element) const {
    gstreamer().gst_element_set_state(element, GST_STATE_NULL);
    gstreamer().gst_object_unref(element);
  }
};

template <typename Object>
using GstOwned = std::unique_ptr<Object, GstreamerDeleter>;

struct GObjectDeleter {
  void operator()(gpointer object) const { gstreamer().g_object_unref(object); }
};

/// A reference to any GObject. Unlike `GstOwned`, it leaves an element running.
template <typename Object>
using GstRef = std::unique_ptr<Object, GObjectDeleter>;

/// It may be called again. Throws if GStreamer cannot work.
void start_gstreamer();
/// Starts GStreamer if need be. Null if the text is at fault, and `problem` then says how.
GstOwned<GstElement> parse_pipeline(const std::string& text, std::string& problem);

/// Null if the object has no such property.
const GParamSpec* find_property(gpointer object, const char* name);
/// Does nothing if this release of the object lacks the property or the value.
void set_if_known(gpointer object, const char* name, const char* value);

}  // namespace stereoscope::video
