#pragma once

#include <optional>
#include <vector>

#include "image/raw_format.hpp"
#include "io/video/ffmpeg.hpp"

namespace stereoscope::video {

/// Turns decoded frames into ours. Grey and Bayer samples stay as they are. Colour becomes RGB of 8
/// or 16 bits, by the frame's own range and matrix.
class FrameConverter {
 public:
  /// If the user's `pattern` is a mosaic, YUV with no colour in it is taken for its luma.
  FrameConverter(std::string name, std::optional<Pattern> pattern)
      : name_(std::move(name)), wants_mosaic_(pattern && is_mosaic(*pattern)) {}

  /// Throws for a frame that cannot be converted.
  [[nodiscard]] RawFormat format_of(const AVFrame& frame) const;
  /// `format` is what `format_of` gave.
  void convert(const AVFrame& frame, const RawFormat& format, std::uint8_t* out);

 private:
  void convert_colour(const AVFrame& frame, const RawFormat& format, std::uint8_t* out);
  void prepare_scalers(const AVFrame& frame, const RawFormat& format);

  std::string name_;
  bool wants_mosaic_;
  std::array<int, 5> prepared_for_{};
  int band_rows_ = 0;
  std::vector<Owned<SwsContext>> scalers_;  ///< One for each band of rows.
  std::vector<std::uint8_t> padded_;
};

}  // namespace stereoscope::video
