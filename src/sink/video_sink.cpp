#include "base/error.hpp"
#include "image/compositor.hpp"
#include "os/interrupt.hpp"
#include "sink/export_sink.hpp"
#include "sink/pair_times.hpp"
#include "sink/video_writer.hpp"

namespace stereoscope {
namespace {

class VideoSink final : public ExportSink {
 public:
  VideoSink(const Input& input, const VideoOptions& video)
      : presentation_(input.options().view.presentation),
        video_(video),
        from_cameras_(input.source().cameras() != nullptr),
        timeline_(period_of(video.fps)),
        writer_(input.options().output, video) {}

  void add(const FramePair& pair, std::vector<Image> eyes) override {
    const Duration time =
        timeline_.place(video_.uneven_times ? time_taken(pair, from_cameras_) : std::nullopt);
    writer_.add(compose_layout(eyes, presentation_, video_.size, time), time);
  }

  void finish() override {
    without_interruption([this] { writer_.finish(); });
  }

 private:
  Presentation presentation_;
  VideoOptions video_;
  bool from_cameras_;
  VideoTimeline timeline_;
  VideoWriter writer_;
};

double rate_of(const Input& input) {
  const std::optional<double> own = input.source().info().fps;
  // For cameras, --fps may be only a cap.
  if (own && input.source().cameras() != nullptr) return *own;
  return input.options().fps > 0 ? *input.options().fps : own.value_or(usual_fps);
}

/// --fps is the cameras' rate, but replaces a stored source's times.
bool keeps_times(const Input& input) {
  return input.source().cameras() != nullptr ||
         (input.source().info().timed && input.options().fps.value_or(0) == 0);
}

}  // namespace

std::unique_ptr<ExportSink> make_video_sink(const Input& input, const StereoPipeline& pipeline) {
  const Options& options = input.options();
  const Layout layout = options.view.presentation.layout;
  if (options.depth != 8)
    throw UsageError("a video has 8 bits a channel. Leave out --depth, or export to a folder");
  if (takes_turns(layout) && layout != Layout::wiggle)
    throw UsageError(
        "a video has one picture, and {} needs two. Use side-by-side, or left and then right",
        name_of(layout));
  return std::make_unique<VideoSink>(
      input, VideoOptions{natural_canvas(layout, pipeline.output_size(0), pipeline.eyes()),
                          rate_of(input), if_exists(options),
                          is_interleaved(layout) || is_anaglyph(layout), keeps_times(input)});
}

}  // namespace stereoscope
