#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/immovable.hpp"
#include "base/time.hpp"
#include "image/surface.hpp"
#include "io/frames/stated_layout.hpp"

// Where a stream of pictures goes: a pipe, a GStreamer pipeline or RTSP clients.
namespace stereoscope {

struct VideoFormat {
  Size size;
  double fps = 0;
  bool full_colour = false;  ///< Neighbouring pixels must not share their colour: 4:4:4.
  StatedLayout layout;

  bool operator==(const VideoFormat&) const = default;
};

/// A frame rate as frames and seconds: 29.97 gives 30000 and 1001.
std::pair<int, int> rate_as_fraction(double fps);

/// For one thread, `has_reader` aside. Each call returns soon after `stop`, and failures throw.
class VideoOutput : Immovable {
 public:
  /// Whether a picture would reach anyone. For any thread.
  [[nodiscard]] virtual bool has_reader() const { return true; }
  /// For the pictures that follow. False if the stream must keep its first format.
  virtual bool change_format(const VideoFormat& /*format*/) { return false; }
  /// Of 8 bits, at times that go forward from 0. False if the only reader has left.
  virtual bool write(Image picture, Duration time, const std::stop_token& stop) = 0;
  virtual void finish(const std::stop_token& /*stop*/) {}
};

/// Y4M on standard output.
std::unique_ptr<VideoOutput> open_y4m_output(const VideoFormat& format);

/// Gets the files that a pipeline would write, before it does. It throws to refuse them.
using CheckFiles = std::function<void(const std::vector<std::filesystem::path>&)>;

/// `target` is "gst:PIPELINE". `live` pictures come at their times, and others as they are taken.
std::unique_ptr<VideoOutput> open_gstreamer_output(const std::string& target,
                                                   const VideoFormat& format, bool live,
                                                   const CheckFiles& check);

struct EncoderChoice {
  std::string element;             ///< With any properties. Empty for the best that works.
  std::optional<double> megabits;  ///< A second.
};

/// `target` is "rtsp://[USER[:PASSWORD]@][ADDRESS][:PORT][/PATH]".
std::unique_ptr<VideoOutput> open_rtsp_output(const std::string& target, const VideoFormat& format,
                                              const EncoderChoice& encoder);

}  // namespace stereoscope
