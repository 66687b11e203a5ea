#include "io/video/frame_converter.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "os/parallel.hpp"

namespace stereoscope::video {
namespace {

const AVPixFmtDescriptor& pixels_of(const AVFrame& frame) {
  return *ffmpeg().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool is_full_range(const AVFrame& frame) {
  return frame.color_range == AVCOL_RANGE_JPEG ||
         std::string_view(pixels_of(frame).name).starts_with("yuvj");
}

std::uint8_t* row_of(const AVFrame& frame, int plane, int y) {
  return frame.data[plane] + std::ptrdiff_t{frame.linesize[plane]} * y;
}

/// Samples side by side, each in the low bits of a byte or a word.
bool starts_with_plain_plane(const AVPixFmtDescriptor& pixels) {
  constexpr std::uint64_t others =
      AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_FLOAT;
  const AVComponentDescriptor& first = pixels.comp[0];
  return (pixels.flags & others) == 0 && first.depth >= 8 && first.depth <= 16 &&
         first.shift == 0 && first.step == divide_up(first.depth, 8);
}

/// As encoders store grey, and as H.264's decoder gives it.
bool has_neutral_chroma(const AVFrame& frame) {
  const AVPixFmtDescriptor& pixels = pixels_of(frame);
  if (pixels.nb_components < 3 || pixels.comp[2].plane != 2) return false;
  const int bits = pixels.comp[0].depth;
  const int width = divide_up(frame.width, 1 << pixels.log2_chroma_w);
  const cv::Mat neutral(1, width, bits == 8 ? CV_8U : CV_16U, cv::Scalar(1 << (bits - 1)));
  for (int y = 0; y < divide_up(frame.height, 1 << pixels.log2_chroma_h); ++y) {
    for (const int plane : {1, 2}) {
      const cv::Mat row(1, width, neutral.type(), row_of(frame, plane, y));
      if (cv::norm(row, neutral, cv::NORM_INF) > (1 << (bits - 8))) return false;
    }
  }
  return true;
}

}  // namespace

RawFormat FrameConverter::format_of(const AVFrame& frame) const {
  const AVPixFmtDescriptor& pixels = pixels_of(frame);
  const std::string_view name = pixels.name;
  const Packing order =
      (pixels.flags & AV_PIX_FMT_FLAG_BE) != 0 ? Packing::big_endian : Packing::none;
  const int bits = pixels.comp[0].depth;
  RawFormat format{{frame.width, frame.height}, Pattern::rgb, bits > 8 ? 16 : 8};
  // FFmpeg names a mosaic as ROS does, and adds the byte order.
  const std::optional<PixelFormat> mosaic =
      name.starts_with("bayer_")
          ? pixel_format_named(name.substr(0, name.find_last_of("0123456789") + 1))
          : std::nullopt;
  if (mosaic) {
    format = {format.size, mosaic->pattern, mosaic->bits, order};
  } else if (starts_with_plain_plane(pixels) &&
             (pixels.nb_components == 1 || (wants_mosaic_ && has_neutral_chroma(frame)))) {
    format = {format.size, Pattern::mono, bits, order};
  } else if (frame.colorspace == AVCOL_SPC_YCGCO || frame.colorspace > AVCOL_SPC_BT2020_CL) {
    throw Error("{} has a colour matrix that FFmpeg's scaler lacks. Convert it to BT.709.", name_);
  }
  check_format(format, name_);
  return format;
}

void FrameConverter::convert(const AVFrame& frame, const RawFormat& format, std::uint8_t* out) {
  if (format.pattern == Pattern::rgb) return convert_colour(frame, format, out);
  for (int y = 0; y < frame.height; ++y)
    std::copy_n(row_of(frame, 0, y), format.row_bytes(), out + format.stride() * y);
}

void FrameConverter::prepare_scalers(const AVFrame& frame, const RawFormat& format) {
  const std::array<int, 5> wanted{frame.width, frame.height, frame.format, frame.colorspace,
                                  frame.color_range};
  if (wanted == prepared_for_) return;
  prepared_for_ = {};
  // For these, the scaler takes no colour from other rows, so bands can be converted apart.
  const bool separable = frame.height % 2 == 0 &&
                         is_one_of(pixels_of(frame).name, "yuv420p yuvj420p yuv422p yuvj422p");
  constexpr int rows_worth_a_thread = 128;
  band_rows_ = separable ? rows_worth_a_thread : frame.height;
  // As in FFmpeg, a frame that names no matrix has BT.601's.
  const int* matrix = ffmpeg().sws_getCoefficients(
      frame.colorspace == AVCOL_SPC_RGB ? SWS_CS_DEFAULT : static_cast<int>(frame.colorspace));
  scalers_.clear();
  for (int top = 0; top < frame.height; top += band_rows_) {
    const int rows = std::min(band_rows_, frame.height - top);
    SwsContext* scaler = ffmpeg().sws_getContext(
        frame.width, rows, static_cast<AVPixelFormat>(frame.format), frame.width, rows,
        format.bits == 8 ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_RGB48LE, SWS_BICUBIC, nullptr, nullptr,
        nullptr);
    if (scaler == nullptr) {
      throw Error("{} has {} pixels, which FFmpeg cannot turn into RGB. Convert it to FFV1.", name_,
                  pixels_of(frame).name);
    }
    scalers_.emplace_back(scaler);
    constexpr int unchanged = 1 << 16;
    ffmpeg().sws_setColorspaceDetails(scaler, matrix, is_full_range(frame) ? 1 : 0, matrix, 1, 0,
                                      unchanged, unchanged);
  }
  prepared_for_ = wanted;
}

void FrameConverter::convert_colour(const AVFrame& frame, const RawFormat& format,
                                    std::uint8_t* out) {
  prepare_scalers(frame, format);
  // The scaler writes whole vectors: past the end of a row, or not up to it.
  constexpr int vector_pixels = 32;
  const bool direct = frame.width % vector_pixels == 0;
  const std::size_t stride =
      direct ? format.stride() : round_up(format.stride() + 1, std::size_t{6} * vector_pixels);
  if (!direct) padded_.resize(stride * frame.height);
  const int chroma_shift = pixels_of(frame).log2_chroma_h;
  in_parallel(static_cast<int>(scalers_.size()), cv::getNumThreads(), [&](int band) {
    const int top = band * band_rows_;
    const int rows = std::min(band_rows_, frame.height - top);
    const std::array<const std::uint8_t*, 4> from{
        row_of(frame, 0, top), row_of(frame, 1, top >> chroma_shift),
        row_of(frame, 2, top >> chroma_shift), frame.data[3]};
    const std::array<std::uint8_t*, 4> to{(direct ? out : padded_.data()) + stride * top};
    const std::array<int, 4> strides{static_cast<int>(stride)};
    ffmpeg().sws_scale(scalers_[band].get(), from.data(), std::data(frame.linesize), 0, rows,
                       to.data(), strides.data());
    for (int y = top; !direct && y < top + rows; ++y)
      std::copy_n(&padded_[stride * y], format.row_bytes(), out + format.stride() * y);
  });
}

}  // namespace stereoscope::video
