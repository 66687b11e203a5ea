#include "base/error.hpp"
#include "base/log.hpp"
#include "image/compositor.hpp"
#include "os/interrupt.hpp"
#include "sink/pair_sink.hpp"
#include "sink/video_timeline.hpp"
#include "sink/video_writer.hpp"

namespace stereoscope {
namespace {

class VideoSink final : public PairSink {
 public:
  VideoSink(const Options& options, const VideoOptions& video)
      : presentation_(options.view.presentation),
        video_(video),
        timeline_(period_of(video.fps)),
        writer_(options.output, video) {}

  void add(const StereoPair& pair) override {
    const bool timed = video_.uneven_times && pair.time_ns;
    const Duration time = timeline_.place(
        timed ? std::optional(std::chrono::nanoseconds(*pair.time_ns)) : std::nullopt);
    const std::array eyes{view_of(pair.left), view_of(pair.right)};
    writer_.add(compose_layout({eyes.data(), pair.eyes()}, presentation_, video_.size, time), time);
  }

  void finish() override {
    without_interruption([this] { writer_.finish(); });
  }

 private:
  Presentation presentation_;
  VideoOptions video_;
  VideoTimeline timeline_;
  VideoWriter writer_;
};

double video_rate(const SinkSetup& setup) {
  const std::optional<double> own = setup.source.fps;
  // For cameras, --fps may be only a cap.
  if (own && setup.from_cameras) return *own;
  return setup.options.fps > 0 ? *setup.options.fps : own.value_or(usual_fps);
}

/// --fps is the cameras' rate, but replaces a stored source's times.
bool keeps_times(const SinkSetup& setup) {
  return setup.from_cameras || (setup.source.timed && setup.options.fps.value_or(0) == 0);
}

}  // namespace

std::unique_ptr<PairSink> open_video_sink(const SinkSetup& setup) {
  const Options& options = setup.options;
  const Layout layout = options.view.presentation.layout;
  if (options.depth != 8)
    throw UsageError("a video has 8 bits a channel. Leave out --depth, or export to a folder");
  if (takes_turns(layout) && layout != Layout::wiggle)
    throw UsageError(
        "a video has one picture, and {} needs two. Use side-by-side, or left and then right",
        name_of(layout));
  if (options.grey) log::warn("--grey has no effect on a video");
  const std::size_t eyes = setup.source.eyes.size();
  const Size canvas = natural_canvas(layout, setup.picture, eyes);
  return std::make_unique<VideoSink>(
      options, VideoOptions{canvas, video_rate(setup), if_exists(options.overwrite),
                            is_interleaved(layout) || is_anaglyph(layout), keeps_times(setup),
                            layout_of(options.view.presentation, eyes, canvas)});
}

}  // namespace stereoscope
