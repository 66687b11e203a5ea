#pragma once

#include <string>

#include "base/names.hpp"

namespace stereoscope {

/// The libraries that a build may lack.
enum class OptionalPart {
  cuda,
  opencv_cuda,
  aravis,
  libraw,
  matio,
  ffmpeg,
  gstreamer,
  aruco,
  apriltag,
  ceres,
  fastdds,
  rtsp_server,
  v4l2
};
constexpr Names<13> enum_names(OptionalPart /*tag*/) {
  return {"cuda",  "opencv_cuda", "aravis", "libraw",  "matio",       "ffmpeg", "gstreamer",
          "aruco", "apriltag",    "ceres",  "fastdds", "rtsp_server", "v4l2"};
}

/// What this build lacks and how to get it, with no full stop. Empty if it has the part.
std::string why_missing(OptionalPart part);

}  // namespace stereoscope
