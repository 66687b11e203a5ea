#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace stereoscope {

class CameraControl;

using Json = nlohmann::ordered_json;

/// Ends with a newline. Bytes that are not UTF-8, as a file name may hold, become U+FFFD.
std::string to_text(const Json& json, int indent = 2);

/// Rounded, so that JSON shows no more digits than mean anything.
double rounded(double value, int decimals);

/// What each camera has, as it was read back.
Json describe_cameras(const CameraControl& cameras);

}  // namespace stereoscope
