#include "publish/publisher.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "publish/ros_publisher.hpp"
#include "publish/stream_publisher.hpp"

namespace stereoscope {

const TargetKind& target_kind_for(std::string_view target) {
  static const std::vector<TargetKind> target_kinds{
      {[](std::string_view name) { return name == "-"; }, open_y4m_publisher},
      {[](std::string_view name) { return name.starts_with("gst:"); }, open_gstreamer_publisher},
      {[](std::string_view name) { return name.starts_with("rtsp://"); }, open_rtsp_publisher,
       true},
      {is_ros_target, open_ros_publisher, true},
  };
  const auto found = std::ranges::find_if(
      target_kinds, [&](const TargetKind& kind) { return kind.claims(target); });
  if (found != target_kinds.end()) return *found;
  throw UsageError({.option = "to"},
                   "--to cannot be '{}'. Give ros2:/NAMESPACE, rtsp://ADDRESS:PORT/PATH, "
                   "gst:PIPELINE or - (standard output). To write a file, use export",
                   hide_passwords(target));
}

}  // namespace stereoscope
