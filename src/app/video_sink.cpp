#include "app/export_sink.hpp"
#include "app/interrupt.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "recording/video_writer.hpp"
#include "view/compositor.hpp"

namespace stereoscope {
namespace {

class VideoSink final : public ExportSink {
 public:
  VideoSink(const Options& options, const VideoOptions& video)
      : presentation_(options.view.presentation), video_(video), writer_(options.output, video) {}

  void add(std::size_t /*index*/, std::vector<Image> eyes) override {
    writer_.add(
        compose_layout(eyes, presentation_, video_.size, period_of(video_.fps) * frames_++));
  }

  void finish() override {
    to_the_end([this] { writer_.finish(); });
  }

 private:
  Presentation presentation_;
  VideoOptions video_;
  VideoWriter writer_;
  std::int64_t frames_ = 0;
};

double rate_of(const Input& input) {
  if (input.options().fps > 0) return *input.options().fps;
  if (const std::optional<double> own = input.source().info().fps) return *own;
  if (input.source().cameras() == nullptr) return usual_fps;
  log::warn("the cameras do not say their rate, so the video plays at {} fps. --fps gives another.",
            usual_fps);
  return usual_fps;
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
      options,
      VideoOptions{natural_canvas(layout, pipeline.output_size(0), pipeline.eyes()), rate_of(input),
                   if_taken(options), is_interleaved(layout) || is_anaglyph(layout)});
}

}  // namespace stereoscope
