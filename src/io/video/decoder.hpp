#pragma once

#include <functional>

#include "io/video/complaints.hpp"

namespace stereoscope::video {

/// Turns one track's packets into frames, in the order in which they are shown.
class Decoder {
 public:
  enum class Mode {
    /// On every core, some frames late. It ends at damage, as it cannot say which frames have it.
    fast,
    /// On one thread, with no delay.
    careful
  };

  /// `name` starts the errors.
  Decoder(const AVStream& track, const std::string& name, Mode mode);

  /// Valid until the next call; null at the end. `next_packet` gives null at the end too.
  const AVFrame* next(const std::function<const AVPacket*()>& next_packet);
  /// Before packets from another place.
  void flush();

  /// Whether the last frame is empty or has guessed parts, or is predicted from such a one.
  [[nodiscard]] bool damaged() const { return damaged_; }
  [[nodiscard]] bool met_damage() const { return met_damage_; }
  /// Whether frames may be stored in another order than they are shown.
  [[nodiscard]] bool reorders() const { return codec_->has_b_frames > 0; }
  /// As "h264". It lasts as long as the program.
  [[nodiscard]] std::string_view codec_name() const { return codec_->codec_descriptor->name; }

 private:
  int send(const AVPacket* packet);
  void judge_frame();
  void pass_on_complaint();

  std::string name_;
  Mode mode_;
  Complaints complaints_;
  bool warned_ = false;
  Owned<AVCodecContext> codec_;
  Owned<AVFrame> frame_ = own(ffmpeg().av_frame_alloc());
  bool intra_only_ = false;
  bool damaged_ = false;
  bool met_damage_ = false;
  std::int64_t last_key_ = AV_NOPTS_VALUE;
  /// It was sent before a damaged packet, so it ends no damage when it comes out.
  std::int64_t key_before_damage_ = AV_NOPTS_VALUE;
};

/// A warning about so many frames, to follow the video's name.
std::string before_first_key_frame(std::ptrdiff_t frames);

}  // namespace stereoscope::video
