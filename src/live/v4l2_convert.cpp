#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "live/v4l2_device.hpp"

namespace stereoscope::v4l2 {
namespace {

/// A decoder would fill in what is missing. Cameras pad after the end marker.
bool is_whole_jpeg(std::span<const std::uint8_t> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return text.starts_with("\xFF\xD8") &&
         text.find("\xFF\xD9", text.rfind("\xFF\xDA")) != std::string_view::npos;
}

}  // namespace

bool is_jpeg(std::string_view pixel_format) {
  return pixel_format == "MJPG" || pixel_format == "JPEG";
}

bool is_converted(std::string_view pixel_format) {
  return pixel_format == "YUYV" || pixel_format == "UYVY" || is_jpeg(pixel_format);
}

bool convert_to_rgb(std::string_view pixel_format, std::span<const std::uint8_t> bytes,
                    const RawFormat& stored, std::uint8_t* rgb) {
  const cv::Size size(stored.size.width, stored.size.height);
  cv::Mat output(size, CV_8UC3, rgb);
  // A cv::Mat cannot be of constant memory, but these are only read.
  auto* input = const_cast<std::uint8_t*>(bytes.data());
  if (!is_jpeg(pixel_format)) {
    cv::cvtColor(cv::Mat(size, CV_8UC2, input, stored.stride()), output,
                 pixel_format == "YUYV" ? cv::COLOR_YUV2RGB_YUYV : cv::COLOR_YUV2RGB_UYVY);
    return true;
  }
  if (!is_whole_jpeg(bytes)) return false;
  try {
    const cv::Mat decoded = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, input),
                                         cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
    if (decoded.size() != size) return false;
    cv::cvtColor(decoded, output, cv::COLOR_BGR2RGB);
    return true;
  } catch (const cv::Exception&) {
    return false;
  }
}

}  // namespace stereoscope::v4l2
