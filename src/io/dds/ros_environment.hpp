#pragma once

#include "io/dds/participant.hpp"

namespace stereoscope::ros {

/// Gives a variable's value, which is empty if it is not set.
using Environment = std::function<std::string(const char*)>;

/// From ROS_DOMAIN_ID and ROS's other variables. Throws for a value that cannot be obeyed.
dds::Network network_from(const Environment& variable);

/// As "domain 0, on this machine only".
std::string to_string(const dds::Network& network);

}  // namespace stereoscope::ros
