#pragma once

#include <atomic>

#include "io/video/gstreamer.hpp"
#include "io/video/video_output.hpp"
#include "os/background.hpp"

namespace stereoscope::video {

/// A GStreamer pipeline that starts with a source of ours. For one thread. Failures throw.
class FedPipeline : Immovable {
 public:
  struct Setup {
    std::string name;    ///< For messages.
    std::string remedy;  ///< Ends the message of a failure.
    Size size;
    double fps = 0;
    std::string caps;      ///< Those of raw video besides its size and rate, as "format=RGBA".
    std::string elements;  ///< What follows the source.
    bool live = false;
  };

  explicit FedPipeline(Setup setup);

  [[nodiscard]] GstBin* bin() const { return GST_BIN_CAST(pipeline_.get()); }
  /// Lets the elements open their files and devices.
  void prepare();
  /// Waits until the first element has taken the frame. False if the pipeline has ended.
  bool push(std::vector<std::uint8_t> frame, Duration time, const std::stop_token& stop);
  /// Ends the stream, and gives whether that reached every sink in time.
  bool finish(const std::stop_token& stop, TimePoint deadline = TimePoint::max());

  [[noreturn]] void fail(std::string_view why) const;

 private:
  static GstPadProbeReturn count_taken(GstPad* pad, GstPadProbeInfo* info, gpointer self);
  void set_state(GstState state);
  /// Waits this long for the first message.
  void empty_bus(GstClockTime wait = 0);

  Setup setup_;
  std::uint64_t pushed_ = 0;
  std::atomic<std::uint64_t> taken_ = 0;
  WakeSignal on_taken_;
  bool ended_ = false;
  GstRef<GstElement> source_;
  GstOwned<GstBus> bus_;
  GstOwned<GstElement> pipeline_;  ///< Last, so that it stops first.
};

}  // namespace stereoscope::video
