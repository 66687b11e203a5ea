#include "base/optional_parts.hpp"

#include <map>

#include "why_no_cuda.hpp"

namespace stereoscope {
namespace {

[[maybe_unused]] std::string with_remedy(const std::string& cause,
                                         [[maybe_unused]] const char* remedy) {
#ifdef STEREOSCOPE_REMEDY_FOR_MISSING_PARTS
  // For a system that has none of Debian's packages.
  return cause + ". " + STEREOSCOPE_REMEDY_FOR_MISSING_PARTS;
#else
  return cause + ". " + remedy;
#endif
}

}  // namespace

std::string why_missing(OptionalPart part) {
  const std::map<OptionalPart, std::string> missing{
#ifndef STEREOSCOPE_WITH_CUDA
      {OptionalPart::cuda, std::string(why_no_cuda)},
#endif
#ifndef STEREOSCOPE_WITH_OPENCV_CUDA
      {OptionalPart::opencv_cuda,
       with_remedy("this build's OpenCV has no CUDA modules", "Build with `scripts/run --full`")},
#endif
#ifndef STEREOSCOPE_WITH_ARAVIS
      {OptionalPart::aravis,
       with_remedy("this build has no Aravis, which GigE Vision and USB3 Vision cameras need",
                   "Install libaravis-dev and build again with -DSTEREOSCOPE_ARAVIS=ON")},
#endif
#ifndef STEREOSCOPE_WITH_LIBRAW
      {OptionalPart::libraw,
       with_remedy("this build has no LibRaw, which DNG files need",
                   "Install libraw-dev and build again with -DSTEREOSCOPE_LIBRAW=ON")},
#endif
#ifndef STEREOSCOPE_WITH_MATIO
      {OptionalPart::matio,
       with_remedy("this build has no matio, which MATLAB's .mat files need",
                   "Install libmatio-dev and build again with -DSTEREOSCOPE_MATIO=ON")},
#endif
#ifndef STEREOSCOPE_WITH_ARUCO
      {OptionalPart::aruco,
       with_remedy("this build's OpenCV has no ArUco, which ChArUco boards need",
                   "Install libopencv-contrib-dev and build again")},
#endif
#ifndef STEREOSCOPE_WITH_APRILTAG
      {OptionalPart::apriltag,
       with_remedy("this build has no AprilTag, which AprilGrid boards need",
                   "Install libapriltag-dev and build again with -DSTEREOSCOPE_APRILTAG=ON")},
#endif
#ifndef STEREOSCOPE_WITH_FFMPEG
      {OptionalPart::ffmpeg, with_remedy("this build has no FFmpeg, which video and rtsp:// need",
                                         "Install libavformat-dev and libswscale-dev, and build "
                                         "again with -DSTEREOSCOPE_FFMPEG=ON")},
#endif
#ifndef STEREOSCOPE_WITH_RTSP_SERVER
      {OptionalPart::rtsp_server,
       with_remedy(
           "this build has no RTSP server, which --to rtsp:// needs",
           "Install libgstrtspserver-1.0-dev and build again with -DSTEREOSCOPE_RTSP_SERVER=ON")},
#endif
#ifndef STEREOSCOPE_WITH_FASTDDS
      {OptionalPart::fastdds, with_remedy("this build has no Fast DDS, which ros2: needs",
                                          "Install libfastrtps-dev or libfastdds-dev, and build "
                                          "again with -DSTEREOSCOPE_FASTDDS=ON")},
#endif
#ifndef STEREOSCOPE_WITH_CERES
      {OptionalPart::ceres,
       with_remedy("this build has no Ceres, which `calibrate` needs",
                   "Install libceres-dev and build again with -DSTEREOSCOPE_CERES=ON")},
#endif
#ifndef STEREOSCOPE_WITH_GSTREAMER
      {OptionalPart::gstreamer, with_remedy("this build has no GStreamer, which gst: needs",
                                            "Install libgstreamer-plugins-base1.0-dev and build "
                                            "again with -DSTEREOSCOPE_GSTREAMER=ON")},
#endif
#ifndef STEREOSCOPE_WITH_V4L2
      {OptionalPart::v4l2, "this build has no V4L2, which webcams need. Only Linux has it"},
#endif
  };
  return missing.contains(part) ? missing.at(part) : "";
}

}  // namespace stereoscope
