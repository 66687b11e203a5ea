#include "io/video/rtsp_server.hpp"

#include <gio/gnetworking.h>

#include <map>

#include "base/error.hpp"
#include "base/log.hpp"
#include "os/thread.hpp"

namespace stereoscope::video {
namespace {

constexpr int most_clients = 32;
constexpr const char* viewer_role = "viewer";
constexpr const char* client_pipeline =
    "( appsrc name=frames is-live=true format=time ! rtph264pay name=pay0 pt=96 )";

template <typename Handler>
void connect_signal(gpointer object, const char* signal, Handler* handler, gpointer data = nullptr,
                    GClosureNotify release = nullptr) {
  rtsp_library().g_signal_connect_data(object, signal, reinterpret_cast<GCallback>(handler), data,
                                       release, GConnectFlags{});
}

int count_connections(GstRTSPServer* server) {
  int connections = 0;
  rtsp_library().gst_rtsp_server_client_filter(
      server,
      [](GstRTSPServer* /*server*/, GstRTSPClient* /*client*/, gpointer count) {
        ++*static_cast<int*>(count);
        return GST_RTSP_FILTER_KEEP;
      },
      &connections);
  return connections;
}

GstRTSPStatusCode refuse_request(GstRTSPClient* /*client*/, GstRTSPContext* /*request*/,
                                 gpointer /*data*/) {
  return GST_RTSP_STS_SERVICE_UNAVAILABLE;
}

void set_up_connection(GstRTSPServer* server, GstRTSPClient* client, gpointer /*data*/) {
  const RtspLibrary& rtsp = rtsp_library();
  // Not a limit on sessions: those of clients that were killed stay for a minute.
  if (count_connections(server) >= most_clients) {
    for (const char* request : {"pre-describe-request", "pre-setup-request"})
      connect_signal(client, request, refuse_request);
  }
  // Or the connection of a client that has vanished would outlive its session for ever.
  set_if_known(client, "post-session-timeout", "5");
  GSocket* socket =
      rtsp.gst_rtsp_connection_get_write_socket(rtsp.gst_rtsp_client_get_connection(client));
  // The system would hold back a frame's end, and queue many seconds for a slow client.
  constexpr int send_buffer_bytes = 1 << 17;
  rtsp.g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, nullptr);
  rtsp.g_socket_set_option(socket, SOL_SOCKET, SO_SNDBUF, send_buffer_bytes, nullptr);
}

/// Frames come at their times. A sink that waited for the clock would only add its margin.
void send_at_once(GstBin* /*pipeline*/, GstBin* /*parent*/, GstElement* added, gpointer /*data*/) {
  if (GST_OBJECT_FLAG_IS_SET(added, GST_ELEMENT_FLAG_SINK)) set_if_known(added, "sync", "false");
}

void add_client(GstRTSPMediaFactory* /*factory*/, GstRTSPMedia* media, gpointer clients) {
  const RtspLibrary& rtsp = rtsp_library();
  const GstRef<GstElement> bin(rtsp.gst_rtsp_media_get_element(media));
  const GstRef<GstObject> pipeline(rtsp.gst_object_get_parent(GST_OBJECT_CAST(bin.get())));
  connect_signal(pipeline.get(), "deep-element-added", send_at_once);
  GstRef<GstElement> source(gstreamer().gst_bin_get_by_name(GST_BIN_CAST(bin.get()), "frames"));
  using Membership = std::shared_ptr<void>;
  rtsp.g_object_set_data_full(
      reinterpret_cast<GObject*>(media), "stereoscope",
      new Membership(
          (*static_cast<std::shared_ptr<RtspClients>*>(clients))->add(std::move(source))),
      [](gpointer membership) { delete static_cast<Membership*>(membership); });
}

gboolean end_silent_sessions(gpointer sessions) {
  rtsp_library().gst_rtsp_session_pool_cleanup(static_cast<GstRTSPSessionPool*>(sessions));
  return G_SOURCE_CONTINUE;
}

/// Without these, the UDP sockets would be open on every address. Null for a host's name.
GstRef<GstRTSPAddressPool> udp_ports_on(const std::string& host) {
  GstRef<GstRTSPAddressPool> ports(rtsp_library().gst_rtsp_address_pool_new());
  const auto add = [&](const char* address) {
    return rtsp_library().gst_rtsp_address_pool_add_range(ports.get(), address, address, 20000,
                                                          29999, 0) == TRUE;
  };
  if (!add(host.c_str())) return nullptr;
  // This one takes clients of IPv4 too.
  if (host == "::") add("0.0.0.0");
  return ports;
}

std::string_view remedy_for_listening(int error) {
  if (error == G_IO_ERROR_ADDRESS_IN_USE)
    return "Give another port, or end the program that has it";
  if (error == G_IO_ERROR_PERMISSION_DENIED) return "Give a port above 1023, as 8554";
  return "Give one of this machine's addresses, 0.0.0.0 for all of them, or none for the loopback";
}

}  // namespace

void RtspServer::Deleter::operator()(GMainContext* context) const {
  rtsp_library().g_main_context_unref(context);
}

void RtspServer::Deleter::operator()(GSource* source) const {
  rtsp_library().g_source_destroy(source);
  rtsp_library().g_source_unref(source);
}

std::shared_ptr<RtspServer> RtspServer::serve(const RtspAddress& address,
                                              const std::shared_ptr<RtspClients>& clients) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::uint16_t>, std::weak_ptr<RtspServer>> servers;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<RtspServer>& known = servers[{address.host, address.port}];
  std::shared_ptr<RtspServer> server = known.lock();
  if (!server) known = server = std::make_shared<RtspServer>(address);
  server->add_path(address, clients);
  return server;
}

RtspServer::RtspServer(RtspAddress address) : address_(std::move(address)) {
  const RtspLibrary& rtsp = rtsp_library();
  // Now, and not when the first client is refused.
  std::string problem;
  if (!parse_pipeline(client_pipeline, problem))
    throw Error("cannot serve RTSP: {}. Install gstreamer1.0-plugins-good.", problem);
  context_.reset(rtsp.g_main_context_new());
  server_.reset(rtsp.gst_rtsp_server_new());
  sessions_.reset(rtsp.gst_rtsp_server_get_session_pool(server_.get()));
  const GstRef<GstRTSPThreadPool> threads(rtsp.gst_rtsp_server_get_thread_pool(server_.get()));
  rtsp.gst_rtsp_thread_pool_set_max_threads(threads.get(), 2 * most_clients);
  connect_signal(server_.get(), "client-connected", set_up_connection);
  if (!address_.user.empty()) require_password();
  listen();
  udp_ports_ = udp_ports_on(address_.host);

  cleaner_.reset(rtsp.g_timeout_source_new_seconds(2));
  rtsp.g_source_set_callback(cleaner_.get(), end_silent_sessions, sessions_.get(), nullptr);
  rtsp.g_source_attach(cleaner_.get(), context_.get());
  thread_ = start_thread([context = context_.get(), &rtsp](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [&] { rtsp.g_main_context_wakeup(context); });
    while (!stop.stop_requested()) rtsp.g_main_context_iteration(context, TRUE);
  });
}

RtspServer::~RtspServer() {
  thread_ = {};
  listener_.reset();
  rtsp_library().gst_rtsp_server_client_filter(
      server_.get(),
      [](GstRTSPServer* /*server*/, GstRTSPClient* /*client*/, gpointer /*data*/) {
        return GST_RTSP_FILTER_REMOVE;
      },
      nullptr);
}

void RtspServer::require_password() {
  const RtspLibrary& rtsp = rtsp_library();
  const GstRef<GstRTSPAuth> auth(rtsp.gst_rtsp_auth_new());
  GstRTSPToken* token = rtsp.gst_rtsp_token_new(GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING,
                                                viewer_role, nullptr);
  rtsp.gst_rtsp_auth_set_supported_methods(auth.get(), GST_RTSP_AUTH_DIGEST);
  rtsp.gst_rtsp_auth_add_digest(auth.get(), address_.user.c_str(), address_.password.c_str(),
                                token);
  gstreamer().gst_mini_object_unref(GST_MINI_OBJECT_CAST(token));
  rtsp.gst_rtsp_server_set_auth(server_.get(), auth.get());
}

void RtspServer::listen() {
  const RtspLibrary& rtsp = rtsp_library();
  rtsp.gst_rtsp_server_set_address(server_.get(), address_.host.c_str());
  rtsp.gst_rtsp_server_set_service(server_.get(), std::to_string(address_.port).c_str());
  rtsp.gst_rtsp_server_set_backlog(server_.get(), most_clients);
  GError* error = nullptr;
  listener_.reset(rtsp.gst_rtsp_server_create_source(server_.get(), nullptr, &error));
  if (const GstOwned<GError> failure(error); !listener_) {
    throw Error({.option = "to"}, "cannot serve {}: {}. {}.", address_.url(),
                failure ? failure->message : "no socket",
                remedy_for_listening(failure ? failure->code : 0));
  }
  address_.port = static_cast<std::uint16_t>(rtsp.gst_rtsp_server_get_bound_port(server_.get()));
  rtsp.g_source_attach(listener_.get(), context_.get());
}

void RtspServer::add_path(const RtspAddress& address, const std::shared_ptr<RtspClients>& clients) {
  if (address.user != address_.user || address.password != address_.password) {
    throw UsageError({.option = "to"},
                     "the paths of port {} need one user and password. Give each the same, or "
                     "another port",
                     port());
  }
  if (!paths_.insert(address.path).second)
    throw UsageError({.option = "to"}, "--to names {} twice. Give it once", address.url());
  const RtspLibrary& rtsp = rtsp_library();
  GstRTSPMediaFactory* factory = rtsp.gst_rtsp_media_factory_new();
  rtsp.gst_rtsp_media_factory_set_launch(factory, client_pipeline);
  rtsp.gst_rtsp_media_factory_set_protocols(
      factory, static_cast<GstRTSPLowerTrans>(GST_RTSP_LOWER_TRANS_UDP | GST_RTSP_LOWER_TRANS_TCP));
  rtsp.gst_rtsp_media_factory_set_address_pool(factory, udp_ports_.get());
  if (!address_.user.empty()) {
    rtsp.gst_rtsp_media_factory_add_role(
        factory, viewer_role, GST_RTSP_PERM_MEDIA_FACTORY_ACCESS, G_TYPE_BOOLEAN, TRUE,
        GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT, G_TYPE_BOOLEAN, TRUE, nullptr);
  }
  // A client's thread may outlive this server.
  using Clients = std::shared_ptr<RtspClients>;
  connect_signal(factory, "media-configure", add_client, new Clients(clients),
                 [](gpointer held, GClosure* /*closure*/) { delete static_cast<Clients*>(held); });
  const GstRef<GstRTSPMountPoints> mounts(rtsp.gst_rtsp_server_get_mount_points(server_.get()));
  rtsp.gst_rtsp_mount_points_add_factory(mounts.get(), address.path.c_str(), factory);
}

}  // namespace stereoscope::video
