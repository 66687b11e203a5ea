#pragma once

#include <filesystem>
#include <memory>

#include "core/new_file.hpp"
#include "core/surface.hpp"

namespace stereoscope {

/// Whether the name ends in .mp4 or .mkv.
bool is_video_name(const std::filesystem::path& path);

struct VideoOptions {
  Size size;
  double fps = 30;
  IfTaken if_taken = IfTaken::refuse;
  /// A colour for every pixel, as layouts that interleave the eyes need. Otherwise 2x2 pixels share
  /// one, which more players accept, and an odd side gets one black line more.
  bool full_colour = false;
};

/// Encodes images through the `ffmpeg` on PATH. Every call blocks. Unless `finish` succeeds, no
/// file is made or replaced.
class VideoWriter : Immovable {
 public:
  VideoWriter(const std::filesystem::path& path, const VideoOptions& options);
  ~VideoWriter() override;

  /// Of the video's size, with 8 bits a channel.
  void add(const Image& image);
  void finish();

 private:
  class Encoder;

  Size size_;
  std::size_t images_ = 0;
  NewFile file_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace stereoscope
