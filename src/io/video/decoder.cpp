#include "io/video/decoder.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/size.hpp"

namespace stereoscope::video {
namespace {

bool is_key(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_KEY
  return (frame.flags & AV_FRAME_FLAG_KEY) != 0;
#else
  return frame.key_frame != 0;
#endif
}

}  // namespace

std::string before_first_key_frame(std::ptrdiff_t frames) {
  return fmt::format(
      "{} frames before its first key frame are left out. If its eyes take turns, or pair by their "
      "order, check them with `stereoscope check`",
      frames);
}

Decoder::Decoder(const AVStream& track, const std::string& name, Mode mode)
    : name_(name), mode_(mode) {
  const AVCodecParameters& coded = *track.codecpar;
  if (coded.width > 0) check_size({coded.width, coded.height}, name);
  const AVCodec* decoder = ffmpeg().avcodec_find_decoder(coded.codec_id);
  const AVCodecDescriptor* facts = ffmpeg().avcodec_descriptor_get(coded.codec_id);
  if (decoder == nullptr || facts == nullptr) {
    throw Error(
        "{} has the codec {}, which this FFmpeg cannot decode. Convert it to H.264 or FFV1.", name,
        ffmpeg().avcodec_get_name(coded.codec_id));
  }
  intra_only_ = (facts->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  codec_ = own(ffmpeg().avcodec_alloc_context3(decoder));
  int result = ffmpeg().avcodec_parameters_to_context(codec_.get(), &coded);
  // H.264's decoder marks what is damaged, and also complains of a sound stream after a seek.
  if (coded.codec_id != AV_CODEC_ID_H264) complaints_.listen_to(*codec_);
  codec_->pkt_timebase = track.time_base;
  codec_->max_pixels = max_pixels;
  codec_->thread_count = mode == Mode::fast ? 0 : 1;
  // Threads lose the marks on damaged frames, and Motion JPEG sets none. Failing works for both,
  // but also for flaws that do no harm.
  if (mode == Mode::fast || intra_only_) codec_->err_recognition |= AV_EF_EXPLODE;
  if (result >= 0) result = ffmpeg().avcodec_open2(codec_.get(), decoder, nullptr);
  if (result < 0) {
    throw Error("FFmpeg cannot decode the {} in {}: {}. Copy it again.", facts->name, name,
                error_text(result));
  }
}

const AVFrame* Decoder::next(const std::function<const AVPacket*()>& next_packet) {
  for (bool draining = false;;) {
    int result = ffmpeg().avcodec_receive_frame(codec_.get(), frame_.get());
    if (result >= 0) break;
    if (result == AVERROR_EOF || (result == AVERROR(EAGAIN) && draining)) return nullptr;
    if (result == AVERROR(EAGAIN)) {
      const AVPacket* packet = next_packet();
      draining = packet == nullptr;
      result = send(packet);
      if (result >= 0 && (draining || (packet->flags & AV_PKT_FLAG_CORRUPT) == 0)) continue;
    }
    damaged_ = met_damage_ = true;
    if (mode_ == Mode::fast) return nullptr;
    key_before_damage_ = last_key_;
    // Here each packet is one frame, so an empty one can keep its place.
    if (intra_only_ && result < 0) return frame_.get();
  }
  judge_frame();
  if (!damaged_ && !warned_) pass_on_complaint();
  return frame_.get();
}

int Decoder::send(const AVPacket* packet) {
  if (packet != nullptr && (packet->flags & AV_PKT_FLAG_KEY) != 0) last_key_ = packet->pts;
  return ffmpeg().avcodec_send_packet(codec_.get(), packet);
}

void Decoder::judge_frame() {
  const AVFrame& frame = *frame_;
  if (frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    damaged_ = met_damage_ = true;
  } else if ((intra_only_ || is_key(frame)) &&
             (frame.pts == AV_NOPTS_VALUE || frame.pts != key_before_damage_)) {
    damaged_ = false;
  }
}

void Decoder::pass_on_complaint() {
  const std::string complaint = complaints_.first();
  warned_ = !complaint.empty();
  if (warned_) log::warn("{} may show wrong pictures, as FFmpeg says: {}", name_, complaint);
}

void Decoder::flush() {
  ffmpeg().avcodec_flush_buffers(codec_.get());
  damaged_ = false;
  key_before_damage_ = AV_NOPTS_VALUE;
}

}  // namespace stereoscope::video
