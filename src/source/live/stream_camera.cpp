// An RTSP stream or a GStreamer pipeline as a camera, which pairs and reconnects as others do.
#include <algorithm>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "source/live/camera.hpp"
#include "source/stream_thread.hpp"

namespace stereoscope {
namespace {

/// x264 puts ten seconds between its key frames.
constexpr std::chrono::seconds longest_start(20);

class StreamCamera final : public Camera {
 public:
  StreamCamera(const std::string& source, StreamThread::Opener open)
      : source_(source), stream_(std::move(open)) {
    state_.name = hide_passwords(source);
    const TimePoint deadline = Clock::now() + longest_start;
    do {
      if (stream_.take(frame_, deadline)) continue;
      throw Error("{} gave no whole frame. Check that it is running, and the firewall.",
                  state_.name);
    } while (frame_.damaged);
    state_.format = frame_.format;
    state_.buffer_bytes = frame_.format.frame_bytes();
    state_.pixel_format = frame_.coding;
    state_.region.size = frame_.format.size;
    state_.fps = frame_.fps;
    state_.layout = frame_.layout;
  }

  [[nodiscard]] std::string identity() const override { return source_; }

  CameraState configure(const CameraSettings& settings) override {
    if (!settings.features.empty() || !settings.pixel_format.empty() ||
        settings.trigger.value_or(Trigger::free) != Trigger::free) {
      throw UsageError(
          "{} has no --set, --pixel-format or --trigger. Set these in the camera or the pipeline; "
          "--bayer names a mosaic",
          state_.name);
    }
    return state_;
  }

  void start(FramePool& /*pool*/) override {
    // What came while the display was set up is old.
    while (stream_.is_live() && stream_.take(frame_, Clock::now())) undelivered_ = true;
  }

  void stop() override {}

  Grab next(FramePool& pool, TimePoint deadline) override {
    if (!std::exchange(undelivered_, false) && !stream_.take(frame_, deadline)) {
      if (!stream_.ended()) return {};
      // The other eye may still have a frame to deliver.
      std::this_thread::sleep_until(deadline);
      return {Grab::Result::ended};
    }
    if (frame_.damaged) return {Grab::Result::damaged};
    if (frame_.format != state_.format)
      throw Error("{} has changed to {}, and is opened again.", state_.name,
                  to_string(frame_.format));
    const BufferLease buffer = pool.try_acquire();
    if (!buffer) return {Grab::Result::no_buffer};
    std::ranges::copy(frame_.pixels, buffer.data());
    const Duration time = frame_.time.value_or(frame_.arrival.time_since_epoch());
    return {Grab::Result::frame, {buffer, 0, frame_.format, {frame_.number, time, frame_.arrival}}};
  }

  void fire_trigger() override {}

  [[nodiscard]] std::string remedy_for_damage() const override {
    return "check the network, or lower the stream's bit rate";
  }

 private:
  std::string source_;
  StreamThread stream_;
  StreamFrame frame_;
  bool undelivered_ = true;  ///< Of `frame_`.
  CameraState state_;
};

}  // namespace

std::optional<CameraOpener> stream_opener(const std::string& source,
                                          std::optional<Pattern> pattern) {
  const bool rtsp = source.starts_with("rtsp://") || source.starts_with("rtsps://");
  if (!rtsp && !source.starts_with(gstreamer_scheme)) return std::nullopt;
  return [=] {
    return std::make_unique<StreamCamera>(source, [=](const std::stop_token& stop) {
      return rtsp ? open_rtsp(source, pattern, stop) : open_gstreamer(source, stop);
    });
  };
}

}  // namespace stereoscope
