#include "publish/stream_publisher.hpp"

#include <opencv2/core.hpp>

#include "base/log.hpp"
#include "base/passwords.hpp"
#include "image/compositor.hpp"
#include "os/new_file.hpp"
#include "sink/input_guard.hpp"
#include "sink/video_rules.hpp"
#include "sink/video_timeline.hpp"

namespace stereoscope {
namespace {

SinkSetup as_sink_setup(const PublisherSetup& setup) {
  return {setup.options, setup.source, setup.from_cameras, setup.picture};
}

VideoFormat first_stream_format(const PublisherSetup& setup) {
  const double speed = setup.from_cameras ? 1 : setup.options.recording.speed.value_or(1);
  return video_format_for(setup.options.view.presentation, setup.picture, setup.source.eyes.size(),
                          speed * video_rate(as_sink_setup(setup)));
}

/// The window's choices, without its zoom, which is for inspecting.
Presentation stream_presentation(Presentation shown) {
  set_zoom(shown, 1);
  if (needs_two_pictures(shown.layout)) shown.layout = Layout::side_by_side;
  return shown;
}

/// A config file that also serves `export` may ask for pictures of 16 bits.
ImageView in_eight_bits(const EyeImage& eye, Image& spare) {
  const ImageView view = view_of(eye);
  if (eye.depth == 8 || eye.pixels == nullptr) return view;
  spare = Image({eye.size});
  const auto samples = static_cast<int>(spare.bytes.size());
  cv::_InputArray(reinterpret_cast<const std::uint16_t*>(view.pixels), samples)
      .getMat()
      .convertTo(cv::Mat(1, samples, CV_8U, spare.bytes.data()), CV_8U, 1.0 / 257);
  return spare.view();
}

class StreamPublisher final : public Publisher {
 public:
  StreamPublisher(const PublisherSetup& setup, const VideoFormat& format,
                  std::unique_ptr<VideoOutput> output, Duration patience = usual_patience)
      : name_(hide_passwords(setup.target)),
        real_time_(!setup.lossless),
        keeps_times_(keeps_times(as_sink_setup(setup))),
        patience_(patience),
        format_(format),
        fitting_(format),
        timeline_(period_of(format.fps)),
        output_(std::move(output)) {}

  [[nodiscard]] Demand demand() const override { return {.pictures = output_->has_reader()}; }
  [[nodiscard]] Duration patience() const override { return patience_; }

  bool send(const OutgoingPair& outgoing, const std::stop_token& stop) override {
    const StereoPair& pair = outgoing.pair;
    if (pair.left.pixels == nullptr || !output_->has_reader()) return true;
    const Presentation presentation = stream_presentation(outgoing.presentation);
    follow(video_format_for(presentation, pair.left.size, pair.eyes(), format_.fps));
    const Duration time = timeline_.place(time_of(outgoing));
    std::array<Image, 2> spares;
    const std::array eyes{in_eight_bits(pair.left, spares[0]),
                          in_eight_bits(pair.right, spares[1])};
    return output_->write(
        compose_layout({eyes.data(), pair.eyes()}, presentation, format_.size, time), time, stop);
  }

  void finish(const std::stop_token& stop) override { output_->finish(stop); }

 private:
  /// In real time, a stream keeps to the clock through loops, pauses and skipped pairs.
  [[nodiscard]] std::optional<Duration> time_of(const OutgoingPair& outgoing) const {
    if (real_time_) return outgoing.taken.time_since_epoch();
    if (!keeps_times_ || !outgoing.pair.time_ns) return std::nullopt;
    return std::chrono::nanoseconds(*outgoing.pair.time_ns);
  }

  void follow(const VideoFormat& fitting) {
    const VideoFormat before = std::exchange(fitting_, fitting);
    if (fitting == before) return;
    if (output_->change_format(fitting)) {
      format_ = fitting;
    } else if (fitting.size != format_.size && fitting.size != before.size) {
      log::warn("--to {} cannot change its size, so pictures of {} are fitted into {}", name_,
                to_string(fitting.size), to_string(format_.size));
    } else if (fitting.full_colour && !format_.full_colour && !before.full_colour) {
      log::warn("--to {} may mix the eyes' colours in this layout. Start with its --layout", name_);
    }
  }

  std::string name_;
  bool real_time_;
  bool keeps_times_;
  Duration patience_;
  VideoFormat format_;
  VideoFormat fitting_;  ///< What the last pair would have had in a new stream.
  VideoTimeline timeline_;
  std::unique_ptr<VideoOutput> output_;
};

void check_pipeline_files(const Options& options, const std::vector<std::filesystem::path>& files) {
  refuse_if_input(options, files);
  for (const std::filesystem::path& file : files) {
    refuse_shared_outputs(options, "", {"--to", file});
    check_new_file(file, if_exists(options.overwrite));
  }
}

}  // namespace

std::unique_ptr<Publisher> open_y4m_publisher(const PublisherSetup& setup) {
  const VideoFormat format = first_stream_format(setup);
  return std::make_unique<StreamPublisher>(setup, format, open_y4m_output(format));
}

std::unique_ptr<Publisher> open_gstreamer_publisher(const PublisherSetup& setup) {
  // An encoder may hold many frames, and a file is useless until its end is written.
  constexpr std::chrono::seconds patience(20);
  const VideoFormat format = first_stream_format(setup);
  auto output =
      open_gstreamer_output(std::string(setup.target), format, !setup.lossless,
                            [&](const auto& files) { check_pipeline_files(setup.options, files); });
  return std::make_unique<StreamPublisher>(setup, format, std::move(output), patience);
}

std::unique_ptr<Publisher> open_rtsp_publisher(const PublisherSetup& setup) {
  const VideoFormat format = first_stream_format(setup);
  const PublishOptions& wanted = setup.options.publish;
  return std::make_unique<StreamPublisher>(
      setup, format,
      open_rtsp_output(std::string(setup.target), format, {wanted.encoder, wanted.megabits}));
}

}  // namespace stereoscope
