#pragma once

#include "io/video/fed_pipeline.hpp"
#include "io/video/yuv.hpp"

namespace stereoscope::video {

/// An encoder that has been seen to work with a format.
struct EncoderPlan {
  std::string name;      ///< Of its GStreamer element.
  std::string elements;  ///< Its part of a pipeline, in which it is named "encoder".
  std::vector<std::pair<std::string, std::string>> properties;  ///< It may lack some of them.
  VideoFormat format;
  YuvFormat input;
  int bits_per_second = 0;
};

/// The chosen encoder, or else the first that encodes a trial frame, hardware first. Throws if
/// there is none.
EncoderPlan plan_encoder(const VideoFormat& format, const EncoderChoice& choice);

/// Encodes for a live stream: no frame waits for a later one, and each second has a key frame.
class H264Encoder : Immovable {
 public:
  /// Gets each coded frame, in Annex B, on a thread of GStreamer's. It must not throw.
  using Deliver = std::function<void(GstSample*)>;

  H264Encoder(const EncoderPlan& plan, Deliver deliver);

  void encode(const ImageView& picture, Duration time, const std::stop_token& stop);
  void request_key_frame();
  /// Delivers what is left, and gives whether that was in time.
  bool finish(const std::stop_token& stop, TimePoint deadline = TimePoint::max()) {
    return pipeline_.finish(stop, deadline);
  }

 private:
  static GstFlowReturn take_sample(GstAppSink* sink, gpointer self);

  YuvFormat input_;
  Deliver deliver_;
  GstRef<GstElement> sink_;
  FedPipeline pipeline_;  ///< Last, so that it stops first.
};

}  // namespace stereoscope::video
