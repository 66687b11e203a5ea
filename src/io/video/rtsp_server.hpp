#pragma once

#include <set>
#include <thread>

#include "io/video/rtsp_address.hpp"
#include "io/video/rtsp_clients.hpp"
#include "io/video/rtsp_library.hpp"

namespace stereoscope::video {

/// Listens on one port, and gives each client of a path a pipeline and a thread of its own.
class RtspServer : Immovable {
 public:
  /// Adds a path to this process's server on that port, which is started if there is none.
  /// Throws if the port or the path is taken.
  static std::shared_ptr<RtspServer> serve(const RtspAddress& address,
                                           const std::shared_ptr<RtspClients>& clients);

  explicit RtspServer(RtspAddress address);
  ~RtspServer() override;

  [[nodiscard]] std::uint16_t port() const { return address_.port; }

 private:
  struct Deleter {
    void operator()(GMainContext* context) const;
    void operator()(GSource* source) const;
  };

  void require_password();
  void listen();
  void add_path(const RtspAddress& address, const std::shared_ptr<RtspClients>& clients);

  RtspAddress address_;
  std::set<std::string> paths_;
  std::unique_ptr<GMainContext, Deleter> context_;
  GstRef<GstRTSPServer> server_;
  GstRef<GstRTSPSessionPool> sessions_;
  GstRef<GstRTSPAddressPool> udp_ports_;
  std::unique_ptr<GSource, Deleter> listener_;
  std::unique_ptr<GSource, Deleter> cleaner_;
  std::jthread thread_;
};

}  // namespace stereoscope::video
