#pragma once

#include "io/video/gstreamer.hpp"
#include "io/video/video_stream.hpp"

namespace stereoscope::video {

/// Turns GStreamer's samples into our frames. Grey and Bayer samples stay as they are. Colour
/// becomes RGB of 8 or 16 bits, as `videoconvert` would make it.
class SampleConverter {
 public:
  explicit SampleConverter(std::string name) : name_(std::move(name)) {}

  /// Of video/x-raw or video/x-bayer.
  void read(GstSample* sample, StreamFrame& frame);

 private:
  void read_mosaic(const GstStructure* caps, GstBuffer* buffer, StreamFrame& frame) const;
  void read_picture(const GstCaps* caps, GstBuffer* buffer, StreamFrame& frame);
  void convert(GstVideoFrame& from, StreamFrame& frame);

  std::string name_;
  GstOwned<GstVideoConverter> converter_;
  GstVideoInfo converted_from_{};
  std::vector<std::uint8_t> with_alpha_;
};

}  // namespace stereoscope::video
