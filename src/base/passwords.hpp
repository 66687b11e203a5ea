#pragma once

#include <string>
#include <string_view>

namespace stereoscope {

/// With "***" for each password: in "rtsp://user:PASSWORD@host", in a query's "password=PASSWORD"
/// and in GStreamer's "user-pw=PASSWORD". In doubt, it hides too much.
std::string hide_passwords(std::string_view text);

}  // namespace stereoscope
