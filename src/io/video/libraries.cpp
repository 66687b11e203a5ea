// Which of FFmpeg and GStreamer can be used, and the refusals of a build without them.
#include "io/video/libraries.hpp"

#include "base/passwords.hpp"
#include "io/frames/containers.hpp"
#include "io/video/video_output.hpp"
#include "io/video/video_stream.hpp"

#ifdef STEREOSCOPE_WITH_FFMPEG
#include "io/video/ffmpeg.hpp"
#endif
#ifdef STEREOSCOPE_WITH_GSTREAMER
#include "io/video/gstreamer.hpp"
#endif
#ifdef STEREOSCOPE_WITH_RTSP_SERVER
#include "io/video/rtsp_library.hpp"
#endif

namespace stereoscope {
namespace {

[[noreturn]] void refuse_source(std::string_view source, std::string_view problem) {
  throw Error("{} is video, and cannot be opened: {}.", hide_passwords(source), problem);
}

}  // namespace

std::string why_unusable(OptionalPart part) {
  try {
#ifdef STEREOSCOPE_WITH_FFMPEG
    if (part == OptionalPart::ffmpeg) video::ffmpeg();
#endif
#ifdef STEREOSCOPE_WITH_GSTREAMER
    if (part == OptionalPart::gstreamer) video::gstreamer();
#endif
#ifdef STEREOSCOPE_WITH_RTSP_SERVER
    if (part == OptionalPart::rtsp_server) video::rtsp_library();
#endif
  } catch (const Error& failure) {
    return failure.what();
  }
  return why_missing(part);
}

void require_part(OptionalPart part, std::string_view source) {
  if (const std::string problem = why_unusable(part); !problem.empty())
    refuse_source(source, problem);
}

// NOLINTBEGIN(performance-unnecessary-value-param): as the real ones have them
#ifndef STEREOSCOPE_WITH_FFMPEG
std::unique_ptr<FrameFile> open_video(InputFile file, const RawOptions& /*options*/,
                                      std::size_t /*track*/) {
  refuse_source(file.name(), why_missing(OptionalPart::ffmpeg));
}

std::unique_ptr<VideoStream> open_piped_video(const std::string& name, ReadPipe /*read*/,
                                              std::optional<Pattern> /*pattern*/) {
  refuse_source(name, why_missing(OptionalPart::ffmpeg));
}

std::unique_ptr<VideoStream> open_rtsp(const std::string& url, std::optional<Pattern> /*pattern*/,
                                       const std::stop_token& /*stop*/) {
  refuse_source(url, why_missing(OptionalPart::ffmpeg));
}
#endif

#ifndef STEREOSCOPE_WITH_GSTREAMER
std::unique_ptr<VideoStream> open_gstreamer(const std::string& source,
                                            const std::stop_token& /*stop*/) {
  refuse_source(source, why_missing(OptionalPart::gstreamer));
}

std::unique_ptr<VideoOutput> open_gstreamer_output(const std::string& target,
                                                   const VideoFormat& /*format*/, bool /*live*/,
                                                   const CheckFiles& /*check*/) {
  refuse_source(target, why_missing(OptionalPart::gstreamer));
}
#endif

#ifndef STEREOSCOPE_WITH_RTSP_SERVER
std::unique_ptr<VideoOutput> open_rtsp_output(const std::string& target,
                                              const VideoFormat& /*format*/,
                                              const EncoderChoice& /*encoder*/) {
  refuse_source(target, why_missing(OptionalPart::rtsp_server));
}
#endif
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace stereoscope
