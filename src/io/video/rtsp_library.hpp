#pragma once

#include <gst/rtsp-server/rtsp-server.h>

#include "io/video/gstreamer.hpp"

namespace stereoscope::video {

/// The functions that we use of GStreamer's RTSP server, 1.14 or later, and of what it links.
struct RtspLibrary {
  SharedLibrary server{
      "gstrtspserver-1.0", 0,
      "--to rtsp:// needs GStreamer's RTSP server: install libgstrtspserver-1.0-0"};

  STEREOSCOPE_IMPORT(server, g_main_context_iteration);
  STEREOSCOPE_IMPORT(server, g_main_context_new);
  STEREOSCOPE_IMPORT(server, g_main_context_unref);
  STEREOSCOPE_IMPORT(server, g_main_context_wakeup);
  STEREOSCOPE_IMPORT(server, g_object_set_data_full);
  STEREOSCOPE_IMPORT(server, g_signal_connect_data);
  STEREOSCOPE_IMPORT(server, g_socket_set_option);
  STEREOSCOPE_IMPORT(server, g_source_attach);
  STEREOSCOPE_IMPORT(server, g_source_destroy);
  STEREOSCOPE_IMPORT(server, g_source_set_callback);
  STEREOSCOPE_IMPORT(server, g_source_unref);
  STEREOSCOPE_IMPORT(server, g_timeout_source_new_seconds);
  STEREOSCOPE_IMPORT(server, gst_object_get_parent);
  STEREOSCOPE_IMPORT(server, gst_rtsp_address_pool_add_range);
  STEREOSCOPE_IMPORT(server, gst_rtsp_address_pool_new);
  STEREOSCOPE_IMPORT(server, gst_rtsp_auth_add_digest);
  STEREOSCOPE_IMPORT(server, gst_rtsp_auth_new);
  STEREOSCOPE_IMPORT(server, gst_rtsp_auth_set_supported_methods);
  STEREOSCOPE_IMPORT(server, gst_rtsp_client_get_connection);
  STEREOSCOPE_IMPORT(server, gst_rtsp_connection_get_write_socket);
  STEREOSCOPE_IMPORT(server, gst_rtsp_media_factory_add_role);
  STEREOSCOPE_IMPORT(server, gst_rtsp_media_factory_new);
  STEREOSCOPE_IMPORT(server, gst_rtsp_media_factory_set_address_pool);
  STEREOSCOPE_IMPORT(server, gst_rtsp_media_factory_set_launch);
  STEREOSCOPE_IMPORT(server, gst_rtsp_media_factory_set_protocols);
  STEREOSCOPE_IMPORT(server, gst_rtsp_media_get_element);
  STEREOSCOPE_IMPORT(server, gst_rtsp_mount_points_add_factory);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_client_filter);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_create_source);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_get_bound_port);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_get_mount_points);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_get_session_pool);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_get_thread_pool);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_new);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_set_address);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_set_auth);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_set_backlog);
  STEREOSCOPE_IMPORT(server, gst_rtsp_server_set_service);
  STEREOSCOPE_IMPORT(server, gst_rtsp_session_pool_cleanup);
  STEREOSCOPE_IMPORT(server, gst_rtsp_thread_pool_set_max_threads);
  STEREOSCOPE_IMPORT(server, gst_rtsp_token_new);
};

/// Loads the library at the first call, or throws.
inline const RtspLibrary& rtsp_library() {
  static const RtspLibrary loaded;
  return loaded;
}

}  // namespace stereoscope::video
