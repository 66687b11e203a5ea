#include <bit>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "base/cv_size.hpp"
#include "base/log.hpp"
#include "io/frames/decode_picture.hpp"
#include "source/live/v4l2_device.hpp"

namespace stereoscope::v4l2 {

bool is_jpeg(std::string_view pixel_format) {
  return pixel_format == "MJPG" || pixel_format == "JPEG";
}

bool is_converted(std::string_view pixel_format) {
  return pixel_format == "YUYV" || pixel_format == "UYVY" || is_jpeg(pixel_format);
}

bool Converter::to_rgb(std::string_view pixel_format, std::span<const std::uint8_t> bytes,
                       const RawFormat& stored, std::uint8_t* rgb) {
  if (is_jpeg(pixel_format)) return decode(bytes, stored.size, rgb);
  const cv::Size size = to_cv(stored.size);
  // A cv::Mat cannot be of constant memory, but this is only read.
  const cv::Mat input(size, CV_8UC2, const_cast<std::uint8_t*>(bytes.data()), stored.stride());
  cv::cvtColor(input, cv::Mat(size, CV_8UC3, rgb),
               pixel_format == "YUYV" ? cv::COLOR_YUV2RGB_YUYV : cv::COLOR_YUV2RGB_UYVY);
  return true;
}

bool Converter::decode(std::span<const std::uint8_t> bytes, Size size, std::uint8_t* rgb) {
  DecodedPicture picture;
  const bool readable = log::try_quietly([&] {
    picture = decode_picture({reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                             "an MJPEG frame", scratch_, size);
  });
  if (!readable) return false;
  // A flaw in most frames is the camera's habit. In a few, it is damage.
  const bool flawed = !picture.warning.empty();
  recent_flaws_ = static_cast<std::uint8_t>(recent_flaws_ << 1 | (flawed ? 1 : 0));
  constexpr int least_usual_flaws = 6;
  if (flawed && std::popcount(recent_flaws_) < least_usual_flaws) return false;
  if (flawed && !std::exchange(warned_of_flaws_, true))
    log::warn("{} (most frames are like that, so they are shown)", picture.warning);

  const RawFormat& format = picture.frame.format;
  if (format.bits != 8) return false;
  const cv::Mat decoded(size.height, size.width, CV_8UC(format.channels()),
                        const_cast<std::uint8_t*>(picture.frame.data));
  const cv::Mat output(decoded.size(), CV_8UC3, rgb);
  if (format.channels() == 1) {
    cv::cvtColor(decoded, output, cv::COLOR_GRAY2RGB);
  } else {
    decoded.copyTo(output);
  }
  return true;
}

}  // namespace stereoscope::v4l2
