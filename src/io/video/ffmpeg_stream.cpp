// A container in a pipe, or an RTSP stream, decoded with no delay.
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/passwords.hpp"
#include "io/video/decoder.hpp"
#include "io/video/demuxer.hpp"
#include "io/video/frame_converter.hpp"
#include "io/video/libraries.hpp"
#include "io/video/video_stream.hpp"

namespace stereoscope {
namespace video {
namespace {

class FfmpegStream final : public VideoStream {
 public:
  FfmpegStream(const std::string& name, std::unique_ptr<Demuxer> demuxer,
               std::optional<Pattern> pattern, bool live)
      : name_(name), demuxer_(std::move(demuxer)), converter_(name, pattern), live_(live) {}

  [[nodiscard]] bool is_live() const override { return live_; }

  bool next(StreamFrame& frame) override {
    if (!decoder_) start_decoding();
    const AVFrame* decoded = decoder_->next([this] { return next_packet(); });
    if (decoded == nullptr) {
      report_end();
      return false;
    }
    set_times(*decoded, frame);
    frame.coding = decoder_->codec_name();
    frame.damaged = decoder_->damaged();
    if (frame.damaged) return true;
    // H.264 may say so only with its first frame.
    if (const StatedLayout stated = demuxer_->layout(track_, *decoded); stated != StatedLayout{})
      layout_ = stated;
    frame.layout = layout_;
    if (!orientation_) orientation_ = demuxer_->orientation(track_, *decoded);
    frame.orientation = *orientation_;
    frame.format = converter_.format_of(*decoded);
    frame.pixels.resize(frame.format.frame_bytes());
    converter_.convert(*decoded, frame.format, frame.pixels.data());
    return true;
  }

 private:
  /// At the first video track's first key frame, as a stream may be joined anywhere.
  void start_decoding() {
    std::vector<int> tracks;
    std::ptrdiff_t skipped = 0;
    while (true) {
      held_ = demuxer_->next();
      if (held_ == nullptr) report_no_frame();
      tracks = demuxer_->video_tracks();
      if (tracks.empty() || held_->stream_index != tracks.front()) continue;
      if ((held_->flags & AV_PKT_FLAG_KEY) != 0) break;
      ++skipped;
    }
    if (skipped > 0 && !live_) log::warn("{}: {}", name_, before_first_key_frame(skipped));
    track_ = tracks.front();
    if (tracks.size() > 1) {
      log::warn("{} has {} video tracks, and only the first is shown. Give each eye as a source.",
                name_, tracks.size());
    }
    decoder_.emplace(demuxer_->track(track_), name_, Decoder::Mode::careful);
  }

  const AVPacket* next_packet() {
    if (held_ != nullptr) return std::exchange(held_, nullptr);
    const AVPacket* packet = demuxer_->next();
    while (packet != nullptr && packet->stream_index != track_) packet = demuxer_->next();
    return packet;
  }

  void set_times(const AVFrame& decoded, StreamFrame& frame) {
    if (!demuxer_->has_times()) return;
    const AVStream& track = demuxer_->track(track_);
    const AVRational rate = track.avg_frame_rate;
    if (rate.num > 0 && rate.den > 0) frame.fps = av_q2d(rate);
    // RTSP's first frames and AVI's last have no time.
    if (decoded.best_effort_timestamp != AV_NOPTS_VALUE) {
      frame.time = to_duration(decoded.best_effort_timestamp, track);
    } else {
      frame.time = last_time_ ? *last_time_ + period_of(frame.fps.value_or(1000)) : Duration();
    }
    last_time_ = frame.time;
  }

  [[noreturn]] void report_no_frame() const {
    throw Error("{} ended before its first key frame. {}", name_,
                live_ ? "Check that it has video."
                      : "Most MP4 and MOV files cannot be piped: name the file, or send Matroska.");
  }

  void report_end() const {
    const std::string& problem = demuxer_->problem();
    if (live_) {
      throw Error("{} is lost: {}. Check the camera and the network.", name_,
                  problem.empty() ? "the server ended it" : problem);
    }
    if (!problem.empty())
      throw Error("{} is damaged: {}. Check the program that feeds it.", name_, problem);
  }

  std::string name_;
  std::unique_ptr<Demuxer> demuxer_;
  FrameConverter converter_;
  bool live_;
  int track_ = 0;
  std::optional<Decoder> decoder_;
  const AVPacket* held_ = nullptr;  ///< The next packet, if it has been read.
  StatedLayout layout_;
  std::optional<int> orientation_;
  std::optional<Duration> last_time_;
};

}  // namespace
}  // namespace video

std::unique_ptr<VideoStream> open_piped_video(const std::string& name, ReadPipe read,
                                              std::optional<Pattern> pattern) {
  require_part(OptionalPart::ffmpeg, name);
  video::ByteSource source{
      [read = std::move(read)](std::uint64_t /*offset*/, auto bytes) { return read(bytes); }};
  return std::make_unique<video::FfmpegStream>(
      name, std::make_unique<video::Demuxer>(name, std::move(source)), pattern, false);
}

std::unique_ptr<VideoStream> open_rtsp(const std::string& url, std::optional<Pattern> pattern,
                                       const std::stop_token& stop) {
  require_part(OptionalPart::ffmpeg, url);
  const std::string name = hide_passwords(url);
  // FFmpeg would take a part of such a password for the host's name, and look it up.
  const std::string_view rest = std::string_view(url).substr(url.find("//") + 2);
  if (const std::size_t sign = rest.rfind('@');
      sign != std::string_view::npos && rest.find_first_of("/?#") < sign && name != url) {
    throw UsageError(
        "{} has a /, ? or # before its last at sign. Write these as %2F, %3F, %23 and %40", name);
  }
  return std::make_unique<video::FfmpegStream>(
      name, std::make_unique<video::Demuxer>(name, url, stop), pattern, true);
}

}  // namespace stereoscope
