#include "io/video/demuxer.hpp"

#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope::video {

Demuxer::Demuxer(std::string name, ByteSource source)
    : name_(std::move(name)), source_(std::move(source)) {
  constexpr int buffer_bytes = 1 << 16;
  auto* buffer = static_cast<std::uint8_t*>(ffmpeg().av_malloc(buffer_bytes));
  if (buffer == nullptr) throw std::bad_alloc();
  input_ = own(ffmpeg().avio_alloc_context(buffer, buffer_bytes, 0, this, read_bytes, nullptr,
                                           source_.size ? seek_bytes : nullptr));
  // With no frame_size, the reader of piped pictures asks for the pipe's length.
  const int result =
      open("video" + source_.extension, {{"protocol_whitelist", "none"}, {"frame_size", "4096"}});
  if (result < 0) {
    throw Error(
        "FFmpeg cannot read {}: {}. Copy it again, or convert it with the program that made it.",
        name_, error_text(result));
  }
  // It reads ahead, which would delay a pipe. If it fails, the decoder has more to say.
  if (source_.size) ffmpeg().avformat_find_stream_info(format_.get(), nullptr);
}

Demuxer::Demuxer(std::string name, const std::string& url, std::stop_token stop)
    : name_(std::move(name)), stop_(std::move(stop)) {
  // UDP loses parts of large frames, and then the picture until the next key frame.
  const int result = open(url, {{"protocol_whitelist", "rtp,udp,tcp,tls"},
                                {"rtsp_flags", "prefer_tcp"},
                                {"allowed_media_types", "video"}});
  if (result < 0) {
    throw Error("cannot open {}: {}. Check the address, the path, and any user name and password.",
                name_, error_text(result));
  }
}

Demuxer::~Demuxer() {
  stop_ = {};  // Or the server would not be told that we leave.
  format_.reset();
}

int Demuxer::open(const std::string& url, Settings settings) {
  AVFormatContext* format = own(ffmpeg().avformat_alloc_context()).release();
  format->pb = input_.get();
  format->interrupt_callback = {
      [](void* demuxer) { return static_cast<Demuxer*>(demuxer)->stop_.stop_requested() ? 1 : 0; },
      this};
  AVDictionary* options = nullptr;
  for (const auto& [key, value] : settings) ffmpeg().av_dict_set(&options, key, value, 0);
  // It frees the context if it fails.
  const int result = ffmpeg().avformat_open_input(&format, url.c_str(), nullptr, &options);
  ffmpeg().av_dict_free(&options);
  format_.reset(format);
  if (failure_) std::rethrow_exception(failure_);
  return result;
}

int Demuxer::read_bytes(void* demuxer, std::uint8_t* bytes, int count) {
  auto& self = *static_cast<Demuxer*>(demuxer);
  try {
    const std::size_t got =
        self.source_.read(self.position_, {bytes, static_cast<std::size_t>(count)});
    self.position_ += got;
    return got > 0 ? static_cast<int>(got) : AVERROR_EOF;
  } catch (const std::exception&) {
    self.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

std::int64_t Demuxer::seek_bytes(void* demuxer, std::int64_t offset, int whence) {
  auto& self = *static_cast<Demuxer*>(demuxer);
  if ((whence & AVSEEK_SIZE) != 0) return static_cast<std::int64_t>(*self.source_.size);
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  self.position_ = offset;
  return offset;
}

AVPacket* Demuxer::next() {
  int result = 0;
  do {
    ffmpeg().av_packet_unref(packet_.get());
    result = ffmpeg().av_read_frame(format_.get(), packet_.get());
  } while (result == AVERROR(EAGAIN) && !stop_.stop_requested());
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  // Multipart JPEG ends with a boundary, which FFmpeg takes for damage.
  const bool ended = result == AVERROR_EOF || (holds_pictures() && input_->eof_reached != 0);
  problem_ = result >= 0 || ended ? "" : error_text(result);
  if (holds_pictures()) packet_->flags |= AV_PKT_FLAG_KEY;
  if (!has_times()) packet_->pts = packet_->dts = AV_NOPTS_VALUE;
  return result >= 0 ? packet_.get() : nullptr;
}

void Demuxer::seek(int track, std::int64_t place) {
  ffmpeg().av_seek_frame(format_.get(), track, place,
                         has_times() ? AVSEEK_FLAG_BACKWARD : AVSEEK_FLAG_BYTE);
}

std::vector<int> Demuxer::video_tracks() const {
  std::vector<int> found;
  for (int index = 0; std::cmp_less(index, format_->nb_streams); ++index) {
    if (track(index).codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        (track(index).disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
      found.push_back(index);
  }
  return found;
}

bool Demuxer::holds_pictures() const {
  const std::string_view kind = format_->iformat->name;
  return kind.ends_with("_pipe") || kind.ends_with("jpeg");
}

bool Demuxer::has_times() const {
  return (format_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0 && !holds_pictures() &&
         !is_one_of(format_->iformat->name, "h264 hevc");
}

std::optional<Duration> Demuxer::stated_length() const {
  if (format_->duration <= 0 || format_->duration_estimation_method != AVFMT_DURATION_FROM_STREAM)
    return std::nullopt;
  return std::chrono::microseconds(std::min(format_->duration, std::int64_t{1} << 50));
}

const std::uint8_t* Demuxer::side_data(int index, AVPacketSideDataType of_track,
                                       const AVFrame& frame, AVFrameSideDataType of_frame) const {
#if LIBAVFORMAT_VERSION_MAJOR < 61
  if (const std::uint8_t* data = ffmpeg().av_stream_get_side_data(&track(index), of_track, nullptr))
    return data;
#else
  const AVCodecParameters& coded = *track(index).codecpar;
  if (const AVPacketSideData* found = ffmpeg().av_packet_side_data_get(
          coded.coded_side_data, coded.nb_coded_side_data, of_track))
    return found->data;
#endif
  const AVFrameSideData* own_data = ffmpeg().av_frame_get_side_data(&frame, of_frame);
  return own_data != nullptr ? own_data->data : nullptr;
}

StatedLayout Demuxer::layout(int index, const AVFrame& frame) const {
  const auto* stereo = reinterpret_cast<const AVStereo3D*>(
      side_data(index, AV_PKT_DATA_STEREO3D, frame, AV_FRAME_DATA_STEREO3D));
  if (stereo == nullptr) return layout_of_stereo_mode(tag_of(format_->metadata, stereo_mode_key));
  const bool right_first = (stereo->flags & AV_STEREO3D_FLAG_INVERT) != 0;
  switch (stereo->type) {
    case AV_STEREO3D_SIDEBYSIDE:
    case AV_STEREO3D_SIDEBYSIDE_QUINCUNX: return {Split::side_by_side, right_first};
    case AV_STEREO3D_TOPBOTTOM: return {Split::top_bottom, right_first};
    case AV_STEREO3D_FRAMESEQUENCE: return {Split::alternate, right_first};
    case AV_STEREO3D_COLUMNS: return {Split::columns, right_first};
    case AV_STEREO3D_LINES:
    case AV_STEREO3D_CHECKERBOARD: return {.mixed = true};
    default: return {};
  }
}

int Demuxer::orientation(int index, const AVFrame& frame) const {
  const std::uint8_t* data =
      side_data(index, AV_PKT_DATA_DISPLAYMATRIX, frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (data == nullptr) return 1;
  // It shows (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y).
  std::array<std::int32_t, 9> m{};
  std::memcpy(m.data(), data, sizeof m);
  const bool transposed = std::abs(std::int64_t{m[1]}) > std::abs(std::int64_t{m[0]});
  const bool reverse_x = (transposed ? m[3] : m[0]) < 0;
  const bool reverse_y = (transposed ? m[1] : m[4]) < 0;
  return (transposed ? 4 : 0) + (reverse_y ? (reverse_x ? 3 : 4) : (reverse_x ? 2 : 1));
}

}  // namespace stereoscope::video
