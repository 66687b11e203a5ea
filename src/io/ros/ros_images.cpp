#include "io/ros/ros_images.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "image/unpack.hpp"
#include "io/damage.hpp"
#include "io/frames/decode_picture.hpp"

namespace stereoscope::ros {
namespace {

constexpr int as_it_is = -1;

struct Encoding {
  std::string_view name;
  int type;  ///< OpenCV's.
  int to_rgb = as_it_is;
};

/// Apart from the mosaics.
constexpr std::array<Encoding, 18> encodings{{
    {"mono8", CV_8UC1},
    {"8uc1", CV_8UC1},
    {"mono16", CV_16UC1},
    {"16uc1", CV_16UC1},
    {"rgb8", CV_8UC3},
    {"rgb16", CV_16UC3},
    {"bgr8", CV_8UC3, cv::COLOR_BGR2RGB},
    {"8uc3", CV_8UC3, cv::COLOR_BGR2RGB},
    {"bgr16", CV_16UC3, cv::COLOR_BGR2RGB},
    {"rgba8", CV_8UC4, cv::COLOR_RGBA2RGB},
    {"rgba16", CV_16UC4, cv::COLOR_RGBA2RGB},
    {"bgra8", CV_8UC4, cv::COLOR_BGRA2RGB},
    {"8uc4", CV_8UC4, cv::COLOR_BGRA2RGB},
    {"bgra16", CV_16UC4, cv::COLOR_BGRA2RGB},
    {"yuv422", CV_8UC2, cv::COLOR_YUV2RGB_UYVY},
    {"uyvy", CV_8UC2, cv::COLOR_YUV2RGB_UYVY},
    {"yuv422_yuy2", CV_8UC2, cv::COLOR_YUV2RGB_YUYV},
    {"yuyv", CV_8UC2, cv::COLOR_YUV2RGB_YUYV},
}};

std::uint8_t* grow(std::string& scratch, std::size_t bytes) {
  if (scratch.size() < bytes) scratch.resize(bytes);
  return reinterpret_cast<std::uint8_t*>(scratch.data());
}

/// The packing is a constant, so that the loop has no branch.
template <int Bits, Packing Storage>
void unpack_as(const RawView& frame, std::uint8_t* words) {
  const int samples = frame.format.size.width * frame.format.channels();
  for (int y = 0; y < frame.format.size.height; ++y) {
    const std::uint8_t* row = frame.row(y);
    for (int index = 0; index < samples; ++index, words += 2) {
      const auto word = static_cast<std::uint16_t>(read_sample(row, index, Bits, Storage));
      std::memcpy(words, &word, sizeof word);
    }
  }
}

template <Packing Storage>
void unpack_as(const RawView& frame, std::uint8_t* words) {
  frame.format.bits == 10 ? unpack_as<10, Storage>(frame, words)
                          : unpack_as<12, Storage>(frame, words);
}

RawView to_words(const RawView& frame, std::string& scratch) {
  const RawFormat format = storable(frame.format);
  std::uint8_t* words = grow(scratch, format.frame_bytes());
  switch (frame.format.packing) {
    case Packing::pfnc: unpack_as<Packing::pfnc>(frame, words); break;
    case Packing::gige: unpack_as<Packing::gige>(frame, words); break;
    case Packing::mipi: unpack_as<Packing::mipi>(frame, words); break;
    default: unpack_as<16, Packing::big_endian>(frame, words);
  }
  return {words, format};
}

std::optional<PixelFormat> mosaic_named(std::string_view name) {
  return name.starts_with("bayer_") ? pixel_format_named(name) : std::nullopt;
}

/// A copy without padding, as RGB unless it has one channel.
RawView to_plain(const cv::Mat& image, Pattern one_channel, int to_rgb, std::string& scratch) {
  const RawFormat format{{image.cols, image.rows},
                         image.channels() == 1 ? one_channel : Pattern::rgb,
                         image.depth() == CV_8U ? 8 : 16};
  check_format(format, "an image");
  cv::Mat plain(image.size(), CV_MAKETYPE(image.depth(), format.channels()),
                grow(scratch, format.frame_bytes()));
  to_rgb == as_it_is ? image.copyTo(plain) : cv::cvtColor(image, plain, to_rgb);
  return {plain.data, format};
}

Encoding encoding_named(std::string_view name) {
  if (const std::optional<PixelFormat> mosaic = mosaic_named(name))
    return {name, mosaic->bits == 8 ? CV_8UC1 : CV_16UC1};
  const auto* found = std::ranges::find(encodings, to_lower(name), &Encoding::name);
  if (found != encodings.end()) return *found;
  throw Error(
      {.option = "topics"},
      "an image has the encoding '{:.40}', and not a mono, Bayer, RGB or YUV 4:2:2 one. Choose "
      "other --topics.",
      name);
}

}  // namespace

RawFormat storable(RawFormat format) {
  format.padded_stride = 0;
  if (format.packing != Packing::msb) format.packing = Packing::none;
  return format;
}

Image to_image(const RawView& frame, std::string& scratch) {
  // In the order of `Pattern`.
  constexpr std::array<Names<6>, 2> names{
      {{"bayer_rggb8", "bayer_grbg8", "bayer_gbrg8", "bayer_bggr8", "mono8", "rgb8"},
       {"bayer_rggb16", "bayer_grbg16", "bayer_gbrg16", "bayer_bggr16", "mono16", "rgb16"}}};
  const RawView plain = storable(frame.format) == frame.format ? frame : to_words(frame, scratch);
  const RawFormat& format = plain.format;
  return {static_cast<std::uint32_t>(format.size.height),
          static_cast<std::uint32_t>(format.size.width),
          names.at(format.bits == 8 ? 0 : 1).at(static_cast<std::size_t>(format.pattern)),
          false,
          static_cast<std::uint32_t>(format.row_bytes()),
          {reinterpret_cast<const char*>(plain.data), format.frame_bytes()}};
}

RawView to_frame(const Image& image, std::string& scratch) {
  const Encoding encoding = encoding_named(image.encoding);
  const Size size = image.size();
  check_size(size, "an image");
  const int channels = CV_MAT_CN(encoding.type);
  const std::size_t sample_bytes = CV_MAT_DEPTH(encoding.type) == CV_8U ? 1 : 2;
  const std::size_t row_bytes = sample_bytes * channels * image.width;
  if (image.step < row_bytes || image.data.size() < std::size_t{image.step} * image.height ||
      (channels == 2 && size.width % 2 != 0))
    throw DamageError("an image's data does not fit its size, {}", to_string(size));
  const Pattern pattern =
      channels == 1 ? mosaic_named(image.encoding).value_or(PixelFormat{}).pattern : Pattern::rgb;
  const bool swapped = image.big_endian && sample_bytes == 2;
  const auto* data = reinterpret_cast<const std::uint8_t*>(image.data.data());
  if (encoding.to_rgb == as_it_is && !swapped && image.step == row_bytes)
    return {data, {size, pattern, sample_bytes == 1 ? 8 : 16}};

  // A message's words may lie at odd addresses.
  cv::Mat aligned(size.height, size.width, encoding.type);
  for (int y = 0; y < size.height; ++y) {
    std::uint8_t* row = aligned.ptr(y);
    std::copy_n(data + std::size_t{image.step} * y, row_bytes, row);
    for (std::size_t i = 0; swapped && i < row_bytes; i += 2) std::swap(row[i], row[i + 1]);
  }
  return to_plain(aligned, pattern, encoding.to_rgb, scratch);
}

RawView to_frame(const CompressedImage& image, std::string& scratch, std::string* warning) {
  DecodedPicture decoded = decode_picture(
      image.data, fmt::format("an image of the format '{:.60}'", image.format), scratch);
  if (warning != nullptr) *warning = std::move(decoded.warning);
  // As "bayer_rggb8; jpeg compressed mono8": the camera's encoding, and then the one that it was
  // converted to, if it was. That conversion demosaics.
  const std::string format = to_lower(image.format);
  const std::vector<std::string_view> words = split(format, ";, ");
  const auto compressed = std::ranges::find(words, "compressed");
  const std::string_view converted = words.end() - compressed > 1 ? compressed[1] : "";
  RawView frame = decoded.frame;
  if (frame.format.pattern == Pattern::mono && !words.empty()) {
    if (const auto mosaic = mosaic_named(converted.empty() ? words.front() : converted))
      frame.format.pattern = mosaic->pattern;
  } else if (frame.format.pattern == Pattern::rgb && converted.starts_with("rgb")) {
    // OpenCV's encoder took those for BGR.
    cv::Mat pixels(frame.format.size.height, frame.format.size.width,
                   frame.format.bits == 8 ? CV_8UC3 : CV_16UC3,
                   const_cast<std::uint8_t*>(frame.data));  // They are in `scratch`.
    cv::cvtColor(pixels, pixels, cv::COLOR_BGR2RGB);
  }
  return frame;
}

}  // namespace stereoscope::ros
