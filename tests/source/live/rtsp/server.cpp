// GStreamer's RTSP server on the loopback, for the tests. It prints its port to standard error.
//
//   rtsp_server PORT PIPELINE USER PASSWORD    port 0 takes a free one; the path is /stereo
#include <gst/rtsp-server/rtsp-server.h>

#include <iostream>

int main(int count, char** arguments) {
  if (count != 5) return 2;
  gst_init(nullptr, nullptr);
  GstRTSPServer* server = gst_rtsp_server_new();
  gst_rtsp_server_set_address(server, "127.0.0.1");
  gst_rtsp_server_set_service(server, arguments[1]);

  GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
  gst_rtsp_media_factory_set_launch(factory, arguments[2]);
  gst_rtsp_media_factory_set_protocols(factory, GST_RTSP_LOWER_TRANS_TCP);
  gst_rtsp_media_factory_add_role(factory, "viewer", GST_RTSP_PERM_MEDIA_FACTORY_ACCESS,
                                  G_TYPE_BOOLEAN, TRUE, GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT,
                                  G_TYPE_BOOLEAN, TRUE, nullptr);
  gst_rtsp_mount_points_add_factory(gst_rtsp_server_get_mount_points(server), "/stereo", factory);

  GstRTSPAuth* auth = gst_rtsp_auth_new();
  gst_rtsp_auth_add_basic(
      auth, gst_rtsp_auth_make_basic(arguments[3], arguments[4]),
      gst_rtsp_token_new(GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, "viewer", nullptr));
  gst_rtsp_server_set_auth(server, auth);

  if (gst_rtsp_server_attach(server, nullptr) == 0) return 1;
  std::cerr << "port " << gst_rtsp_server_get_bound_port(server) << '\n';
  g_main_loop_run(g_main_loop_new(nullptr, FALSE));
}
