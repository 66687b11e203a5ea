#pragma once

#include <filesystem>

#include "base/time.hpp"
#include "image/surface.hpp"
#include "io/frames/stated_layout.hpp"
#include "os/process.hpp"

namespace stereoscope {

struct VideoOptions {
  Size size;
  double fps = 30;
  IfExists if_exists = IfExists::refuse;
  /// A colour for every pixel, as layouts that interleave the eyes need. Otherwise 2x2 pixels share
  /// one, which more players accept, and an odd side gets one black line more.
  bool full_colour = false;
  bool uneven_times = false;  ///< Whether images may come at other times than `fps` says.
  StatedLayout layout;        ///< The file says so, and then opens as two eyes.
};

/// Encodes images through the `ffmpeg` on PATH. Every call blocks. Unless `finish` succeeds, no
/// file is made or replaced.
class VideoWriter : Immovable {
 public:
  VideoWriter(const std::filesystem::path& path, const VideoOptions& options);

  /// Of the video's size, with 8 bits a channel. Times count from 0, and must rise.
  void add(const Image& image, Duration time);
  void finish();

 private:
  void send(std::string_view bytes);
  [[noreturn]] void fail() const;

  Size size_;
  std::size_t images_ = 0;
  NewFile file_;
  ChildProcess encoder_;
};

}  // namespace stereoscope
