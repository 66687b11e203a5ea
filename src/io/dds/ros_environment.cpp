#include "io/dds/ros_environment.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope::ros {
namespace {

int domain_from(const std::string& text) {
  // The ports of higher ones pass 65535.
  constexpr int highest = 232;
  const int domain = text.empty() ? 0 : parse_number<int>(text).value_or(-1);
  if (domain < 0 || domain > highest)
    throw Error("ROS_DOMAIN_ID is '{}'. Set it to a number from 0 to {}.", text, highest);
  return domain;
}

}  // namespace

dds::Network network_from(const Environment& variable) {
  if (variable("ROS_SECURITY_ENABLE") == "true" && variable("ROS_SECURITY_STRATEGY") == "Enforce") {
    throw Error(
        "ROS_SECURITY_STRATEGY is Enforce, and Stereoscope has no ROS security. Use a domain that "
        "does not need it.");
  }
  dds::Network network{.domain = domain_from(variable("ROS_DOMAIN_ID")),
                       .shared_memory = variable("FASTDDS_BUILTIN_TRANSPORTS") != "UDPv4"};
  const std::string localhost = variable("ROS_LOCALHOST_ONLY");
  if (!localhost.empty() && !is_one_of(localhost, "0 1"))
    throw Error("ROS_LOCALHOST_ONLY is '{}'. Set it to 1 or 0.", localhost);
  // As in ROS, it overrides the two variables that have replaced it.
  network.localhost_only = localhost == "1";
  if (network.localhost_only) return network;

  const std::string range = variable("ROS_AUTOMATIC_DISCOVERY_RANGE");
  if (!range.empty() && !is_one_of(range, "LOCALHOST SUBNET SYSTEM_DEFAULT")) {
    throw Error("ROS_AUTOMATIC_DISCOVERY_RANGE is '{}'{}. Set it to LOCALHOST or SUBNET.", range,
                range == "OFF" ? ", so no other node can be found" : "");
  }
  network.localhost_only = range == "LOCALHOST";
  const std::string peers = range == "SYSTEM_DEFAULT" ? "" : variable("ROS_STATIC_PEERS");
  for (const std::string_view peer : split(peers, "; ")) network.peers.emplace_back(peer);
  return network;
}

std::string to_string(const dds::Network& network) {
  std::string text = fmt::format("domain {}", network.domain);
  if (!network.localhost_only) return text;
  return text + (network.peers.empty() ? ", on this machine only"
                                       : ", on this machine and " + join(network.peers, ", "));
}

}  // namespace stereoscope::ros
