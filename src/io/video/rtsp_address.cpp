#include "io/video/rtsp_address.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"
#include "io/video/gstreamer.hpp"
#include "os/system.hpp"

namespace stereoscope::video {
namespace {

constexpr const char* password_variable = "STEREOSCOPE_RTSP_PASSWORD";

std::string unescaped(std::string_view text) {
  const GstOwned<gchar> plain(
      gstreamer().g_uri_unescape_string(std::string(text).c_str(), nullptr));
  if (!plain) throw Error("has a stray % in its user or password. Write it as %25");
  return plain.get();
}

void read_user(std::optional<std::string_view> text, RtspAddress& address) {
  address.password = environment_variable(password_variable);
  if (!text) {
    if (address.password.empty()) return;
    throw Error("names no user for {}. Put a user and an at sign before the address",
                password_variable);
  }
  const std::size_t colon = text->find(':');
  address.user = unescaped(text->substr(0, colon));
  if (colon != std::string_view::npos) address.password = unescaped(text->substr(colon + 1));
  if (address.user.empty() || address.password.empty()) {
    throw Error("needs both a user and a password. Write the password after USER: or in {}",
                password_variable);
  }
}

void read_host_and_port(std::string_view text, RtspAddress& address) {
  const bool bracketed = text.starts_with('[') && contains(text, "]");
  const std::size_t end = bracketed ? text.find(']') + 1 : std::min(text.find(':'), text.size());
  const std::string_view host = bracketed ? text.substr(1, end - 2) : text.substr(0, end);
  // "localhost" may resolve to ::1 alone.
  if (!host.empty() && host != "localhost") address.host = host;
  const std::optional<std::uint16_t> port =
      end == text.size() ? address.port : parse_number<std::uint16_t>(text.substr(end + 1));
  if (!port || (end < text.size() && text[end] != ':') || parse_number<int>(host)) {
    throw Error(
        "has no valid ADDRESS:PORT. Write it as :8554, 192.168.1.5:8554 or, for IPv6, [::1]:8554");
  }
  address.port = *port;
}

void read_path(std::string_view text, RtspAddress& address) {
  std::string path;
  for (const std::string_view part : split(text, "/")) {
    const bool plain = std::ranges::all_of(part, [](const char& c) {
      return contains("-._~", {&c, 1}) || !squash({&c, 1}).empty();
    });
    if (!plain || part == "." || part == "..")
      throw Error("has a path that players may change. Use letters, digits, - and _");
    path += fmt::format("/{}", part);
  }
  if (!path.empty()) address.path = path;
}

}  // namespace

std::string RtspAddress::url() const {
  return fmt::format("rtsp://{}:{}{}", contains(host, ":") ? "[" + host + "]" : host, port, path);
}

RtspAddress parse_rtsp_address(const std::string& target) {
  std::string_view rest = std::string_view(target).substr(target.find("//") + 2);
  std::optional<std::string_view> user;
  // As for `hide_passwords`, a password runs to the last at sign.
  if (const std::size_t sign = rest.rfind('@'); sign != std::string_view::npos) {
    user = rest.substr(0, sign);
    rest.remove_prefix(sign + 1);
  }
  const std::size_t slash = std::min(rest.find('/'), rest.size());
  RtspAddress address;
  try {
    read_user(user, address);
    read_host_and_port(rest.substr(0, slash), address);
    read_path(rest.substr(slash), address);
  } catch (const Error& fault) {
    throw UsageError({.option = "to"}, "--to {} {}", hide_passwords(target), fault.what());
  }
  return address;
}

}  // namespace stereoscope::video
