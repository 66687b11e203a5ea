#pragma once

#include <cstdint>
#include <string>

namespace stereoscope::video {

/// Where to serve, and to whom.
struct RtspAddress {
  std::string host = "127.0.0.1";  ///< IPv6 has no brackets.
  std::uint16_t port = 8554;       ///< 0 for any that is free.
  std::string path = "/stereo";
  std::string user;  ///< Empty if anyone may watch.
  std::string password;

  /// With no user or password.
  [[nodiscard]] std::string url() const;
};

/// From "rtsp://[USER[:PASSWORD]@][ADDRESS][:PORT][/PATH]". A user with no password has the one in
/// STEREOSCOPE_RTSP_PASSWORD. Throws a UsageError.
RtspAddress parse_rtsp_address(const std::string& target);

}  // namespace stereoscope::video
