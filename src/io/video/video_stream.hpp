#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/immovable.hpp"
#include "base/time.hpp"
#include "image/raw_format.hpp"
#include "io/frames/stated_layout.hpp"

namespace stereoscope {

/// One frame of a pipe or a stream, with all that is known of it.
struct StreamFrame {
  RawFormat format;
  std::vector<std::uint8_t> pixels;
  bool damaged = false;  ///< Then it has no format or pixels.
  std::optional<Duration> time;
  std::optional<double> fps;
  std::string_view coding;  ///< As "h264". It lasts as long as the program.
  StatedLayout layout;
  int orientation = 1;  ///< As an EXIF tag.

  // Whoever reads the stream adds these.
  std::uint64_t number = 0;
  TimePoint arrival;
};

/// Frames that come once, in order. Its calls block until the stop that it was opened with.
class VideoStream : Immovable {
 public:
  /// Fills a new frame, whose pixels may have room already. False at the end, or after the stop.
  /// Throws if the stream is lost.
  virtual bool next(StreamFrame& frame) = 0;
  /// Whether frames come at their own pace, and not when they are asked for.
  [[nodiscard]] virtual bool is_live() const { return false; }
};

/// "-" or a named pipe, with raw frames, pictures or a container.
std::unique_ptr<VideoStream> open_pipe(const std::string& source, const RawOptions& given,
                                       const std::stop_token& stop);

/// Waits for some bytes, and gives their count: 0 at the end.
using ReadPipe = std::function<std::size_t(std::span<std::uint8_t>)>;

// `pattern` is the user's. It keeps a mosaic raw, and is not applied.
std::unique_ptr<VideoStream> open_piped_video(const std::string& name, ReadPipe read,
                                              std::optional<Pattern> pattern);
std::unique_ptr<VideoStream> open_rtsp(const std::string& url, std::optional<Pattern> pattern,
                                       const std::stop_token& stop);

inline constexpr std::string_view gstreamer_scheme = "gst:";
/// `source` is that scheme, then a pipeline.
std::unique_ptr<VideoStream> open_gstreamer(const std::string& source, const std::stop_token& stop);

}  // namespace stereoscope
