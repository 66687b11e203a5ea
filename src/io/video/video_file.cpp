// One track of a video file, with any frame read exactly.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/video_signatures.hpp"
#include "io/video/decoder.hpp"
#include "io/video/frame_converter.hpp"
#include "io/video/libraries.hpp"
#include "io/video/video_index.hpp"

namespace stereoscope {
namespace video {
namespace {

bool is_named(const AVStream& track, std::string_view side) {
  const std::string name = to_lower(fmt::format("{} {}", tag_of(track.metadata, "title"),
                                                tag_of(track.metadata, "handler_name")));
  return std::ranges::count(split(name, " _-./()"), side) > 0;
}

/// Those named left and right, or else the first two of the largest, or the largest alone.
std::vector<int> eye_tracks(const Demuxer& demuxer) {
  std::vector<int> tracks = demuxer.video_tracks();
  if (tracks.empty()) return tracks;
  const auto named = [&](std::string_view side) {
    return std::ranges::find_if(tracks,
                                [&](int each) { return is_named(demuxer.track(each), side); });
  };
  if (const auto left = named("left"), right = named("right");
      left != tracks.end() && right != tracks.end() && left != right)
    return {*left, *right};
  const auto size = [&](int each) {
    return Size{demuxer.track(each).codecpar->width, demuxer.track(each).codecpar->height};
  };
  const Size largest =
      size(std::ranges::max(tracks, {}, [&](int each) { return size(each).area(); }));
  std::erase_if(tracks, [&](int each) { return size(each) != largest; });
  tracks.resize(std::min<std::size_t>(tracks.size(), 2));
  return tracks;
}

class VideoFile final : public FrameFile {
 public:
  VideoFile(InputFile file, const RawOptions& options, std::size_t eye)
      : file_(std::move(file)),
        demuxer_(open_demuxer()),
        tracks_(eye_tracks(*demuxer_)),
        track_(track_for(eye)),
        index_(*demuxer_, track_),
        converter_(file_.name(), options.pattern) {
    find_first_frame();
    container_ = decoder_->codec_name();
    format_ = converter_.format_of(*frame_);
    layout_ =
        tracks_.size() > 1 ? StatedLayout{.two_tracks = true} : demuxer_->layout(track_, *frame_);
    orientation_ = demuxer_->orientation(track_, *frame_);
    set_open_warnings(oddities());
  }

  [[nodiscard]] std::string_view container() const override { return container_; }
  [[nodiscard]] std::size_t count() const override { return index_.frames; }
  [[nodiscard]] std::size_t first_whole() const override { return first_; }
  RawFormat format() override { return format_; }
  int orientation(std::size_t /*index*/) override { return orientation_; }
  StatedLayout layout() override { return layout_; }
  [[nodiscard]] std::optional<Duration> timestamp(std::size_t index) const override {
    return index_.times.empty() ? std::nullopt : std::optional(index_.times.at(index));
  }

  void read(std::size_t index, std::uint8_t* out) override {
    if (!decode(static_cast<std::int64_t>(index))) {
      throw Error("frame {} of {} is damaged, or is predicted from one that is. Copy it again.",
                  index, file_.name());
    }
    if (const RawFormat format = converter_.format_of(*frame_); format != format_) {
      throw Error("frame {} of {} is {}, and the first is {}. Cut the video there.", index,
                  file_.name(), to_string(format), to_string(format_));
    }
    converter_.convert(*frame_, format_, out);
  }

 private:
  [[nodiscard]] std::unique_ptr<Demuxer> open_demuxer() const {
    const auto read_file = [this](std::uint64_t offset, std::span<std::uint8_t> bytes) {
      const std::uint64_t left = file_.size() - std::min(offset, file_.size());
      bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), left));
      file_.read(offset, bytes);
      return bytes.size();
    };
    const std::filesystem::path path = file_.name();
    return std::make_unique<Demuxer>(
        file_.name(),
        ByteSource{read_file, file_.size(), has_video_name(path) ? path.extension().string() : ""});
  }

  [[nodiscard]] int track_for(std::size_t eye) const {
    if (eye < tracks_.size()) return tracks_[eye];
    throw Error("{} has no {}video track. Name another file.", file_.name(),
                eye > 0 ? "second " : "");
  }

  void find_first_frame() {
    while (first_ < index_.frames && !decode(first_)) ++first_;
    if (first_ == index_.frames)
      throw Error("{} has no frame that can be decoded. Copy it again.", file_.name());
  }

  [[nodiscard]] std::vector<std::string> oddities() const {
    std::vector<std::string> found;
    if (const std::size_t all = demuxer_->video_tracks().size(); all > tracks_.size()) {
      found.push_back(fmt::format(
          "using {} of its {} video tracks. `ffmpeg -i VIDEO -map 0:v:N -c copy` takes out another",
          tracks_.size(), all));
    }
    if (const auto key = std::ranges::find_if(index_.packets, &VideoIndex::Packet::key);
        key != index_.packets.begin())
      found.push_back(before_first_key_frame(key - index_.packets.begin()));
    if (index_.cut_short) found.push_back(fmt::format("it is cut short after {} frames", count()));
    return found;
  }

  /// Whether `frame_` is then that frame, and whole.
  bool decode(std::int64_t wanted) {
    while (!decoder_ || wanted <= passed_ || wanted > current_) {
      const auto [key_frame, key_packet] = *std::prev(index_.key_frames.upper_bound(wanted));
      if (!decoder_ || wanted <= passed_ || key_packet > next_packet_)
        start_at(key_frame, key_packet);
      advance();
    }
    return wanted == current_ && !decoder_->damaged();
  }

  void start_at(std::int64_t key_frame, std::size_t key_packet) {
    if (decoder_) {
      decoder_->flush();
    } else {
      decoder_.emplace(demuxer_->track(track_), file_.name(),
                       careful_ ? Decoder::Mode::careful : Decoder::Mode::fast);
    }
    passed_ = current_ = key_frame - 1;
    first_key_frame_ = key_frame;
    first_packet_ = next_packet_ = key_packet;
    held_ = seek_packet(key_packet);
    if (held_ != nullptr) return;
    // Reading from the start always works.
    demuxer_ = open_demuxer();
    for (std::size_t place = 0; place <= key_packet; ++place) held_ = read_packet();
  }

  /// Null if the format cannot find it.
  AVPacket* seek_packet(std::size_t place) {
    const VideoIndex::Packet& wanted = index_.packets[place];
    if (wanted.stamp == AV_NOPTS_VALUE ||
        std::ranges::count(index_.packets, wanted.stamp, &VideoIndex::Packet::stamp) > 1)
      return nullptr;
    demuxer_->seek(track_, wanted.seek_to);
    AVPacket* packet = read_packet();
    while (packet != nullptr && index_.stamp_of(*packet) != wanted.stamp) {
      if (index_.decoding_stamp(*packet) > wanted.stamp) return nullptr;
      packet = read_packet();
    }
    return packet != nullptr && packet->size == wanted.bytes ? packet : nullptr;
  }

  AVPacket* read_packet() {
    AVPacket* packet = demuxer_->next();
    while (packet != nullptr && packet->stream_index != track_) packet = demuxer_->next();
    return packet;
  }

  /// Whether it is shown before the key frame where we started, and so needs frames before that.
  [[nodiscard]] bool is_leading(std::size_t place) const {
    const VideoIndex::Packet& packet = index_.packets[place];
    if (index_.shows_order) return packet.stamp < index_.packets[first_packet_].stamp;
    return place > first_packet_ && packet.frame != VideoIndex::no_frame &&
           packet.frame <= first_key_frame_ && first_key_frame_ > 0;
  }

  /// With its place in the index for a time, which its frame then carries.
  const AVPacket* next_packet() {
    while (next_packet_ < index_.packets.size()) {
      AVPacket* packet = held_ != nullptr ? std::exchange(held_, nullptr) : read_packet();
      if (packet == nullptr) break;
      const std::size_t place = next_packet_++;
      if (is_leading(place)) continue;
      packet->pts = static_cast<std::int64_t>(place);
      packet->dts = AV_NOPTS_VALUE;
      return packet;
    }
    return nullptr;
  }

  /// Takes one frame from the decoder, or gives the decoder up for a slower way.
  void advance() {
    frame_ = decoder_->next([this] { return next_packet(); });
    if (decoder_->met_damage() && !std::exchange(careful_, true)) return decoder_.reset();
    if (frame_ == nullptr) {
      passed_ = std::exchange(current_, index_.frames);
      return;
    }
    const auto place = static_cast<std::size_t>(frame_->pts);
    if (place >= index_.packets.size()) return;
    const VideoIndex::Packet& packet = index_.packets[place];
    if (packet.frame == VideoIndex::no_frame) return;
    if (counting_) return count_frame(place);
    const bool order_in_doubt = !index_.has_pts || packet.frame != current_ + 1;
    if (order_in_doubt && !index_.shows_order && decoder_->reorders()) {
      counting_ = true;
      index_.key_frames.erase(std::next(index_.key_frames.begin()), index_.key_frames.end());
      return decoder_.reset();
    }
    if (packet.frame > current_) passed_ = std::exchange(current_, packet.frame);
  }

  /// Key frames are noted as they pass, so that only the first jump to one starts from the start.
  void count_frame(std::size_t place) {
    const VideoIndex::Packet& packet = index_.packets[place];
    // A key frame is never shown earlier than it is stored, which makes up for lost frames.
    passed_ = std::exchange(current_, std::max(current_ + 1, packet.key ? packet.frame : 0));
    if (packet.key) index_.key_frames.emplace(current_, place);
  }

  InputFile file_;
  std::unique_ptr<Demuxer> demuxer_;
  std::vector<int> tracks_;
  int track_;
  VideoIndex index_;
  FrameConverter converter_;

  std::int64_t first_ = 0;  ///< The first frame that is whole, which these are of.
  std::string_view container_;
  RawFormat format_;
  StatedLayout layout_;
  int orientation_ = 1;

  std::optional<Decoder> decoder_;
  bool careful_ = false;   ///< Since damage was met.
  bool counting_ = false;  ///< Since frames came in an order that the index does not show.
  std::int64_t first_key_frame_ = 0;  ///< Where decoding last started.
  std::size_t first_packet_ = 0;
  std::size_t next_packet_ = 0;
  AVPacket* held_ = nullptr;  ///< The next packet, if it has been read.
  const AVFrame* frame_ = nullptr;
  std::int64_t current_ = 0;  ///< The number of `frame_`.
  std::int64_t passed_ = 0;   ///< Of the frame before it. Any between the two are lost.
};

}  // namespace
}  // namespace video

std::unique_ptr<FrameFile> open_video(InputFile file, const RawOptions& options,
                                      std::size_t track) {
  require_part(OptionalPart::ffmpeg, file.name());
  return std::make_unique<video::VideoFile>(std::move(file), options, track);
}

}  // namespace stereoscope
