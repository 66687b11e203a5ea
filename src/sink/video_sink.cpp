#include "base/error.hpp"
#include "base/log.hpp"
#include "image/compositor.hpp"
#include "os/interrupt.hpp"
#include "sink/pair_sink.hpp"
#include "sink/video_rules.hpp"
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

}  // namespace

std::unique_ptr<PairSink> open_video_sink(const SinkSetup& setup) {
  const Options& options = setup.options;
  if (options.depth != 8)
    throw UsageError("a video has 8 bits a channel. Leave out --depth, or export to a folder");
  const VideoFormat format = video_format_for(options.view.presentation, setup.picture,
                                              setup.source.eyes.size(), video_rate(setup));
  if (options.grey) log::warn("--grey has no effect on a video");
  return std::make_unique<VideoSink>(
      options, VideoOptions{format.size, format.fps, if_exists(options.overwrite),
                            format.full_colour, keeps_times(setup), format.layout});
}

}  // namespace stereoscope
