// OpenCV's own conversion has no limited-range 4:4:4, and takes a 2x2's colour from one pixel.
#include "io/video/yuv.hpp"

#include <opencv2/imgproc.hpp>

namespace stereoscope::video {
namespace {

/// In 32768ths.
struct PlaneWeights {
  std::int16_t red, green, blue;
  int zero_level;
};
constexpr int weight_bits = 15;
constexpr PlaneWeights y_weights{8414, 16519, 3208, 16};
constexpr PlaneWeights cb_weights{-4857, -9535, 14392, 128};
constexpr PlaneWeights cr_weights{14392, -12052, -2340, 128};

cv::Mat extended_to(const cv::Mat& picture, cv::Size size) {
  if (picture.size() == size) return picture;
  cv::Mat extended;
  cv::copyMakeBorder(picture, extended, 0, size.height - picture.rows, 0, size.width - picture.cols,
                     cv::BORDER_REPLICATE);
  return extended;
}

/// Gives the plane's end.
std::uint8_t* fill_plane(const cv::Mat& rgba, PlaneWeights weights, std::size_t stride,
                         std::uint8_t* plane) {
  const int offset = (2 * weights.zero_level + 1) << (weight_bits - 1);
  const auto width = static_cast<std::size_t>(rgba.cols);
  for (int y = 0; y < rgba.rows; ++y, plane += stride) {
    const std::uint8_t* row = rgba.ptr(y);
    for (std::size_t x = 0; x < width; ++x) {
      const int sum =
          weights.red * row[4 * x] + weights.green * row[4 * x + 1] + weights.blue * row[4 * x + 2];
      plane[x] = static_cast<std::uint8_t>((sum + offset) >> weight_bits);
    }
  }
  return plane;
}

}  // namespace

std::vector<std::uint8_t> to_yuv(const ImageView& picture, const YuvFormat& format) {
  const cv::Mat given(picture.format.size.height, picture.format.size.width, CV_8UC4,
                      const_cast<std::uint8_t*>(picture.pixels));
  const cv::Mat whole = extended_to(given, {format.size.width, format.size.height});
  cv::Mat colour = format.full_colour ? whole : cv::Mat();
  if (!format.full_colour) {
    const cv::Size half(divide_up(whole.cols, 2), divide_up(whole.rows, 2));
    cv::resize(extended_to(whole, half * 2), colour, half, 0, 0, cv::INTER_AREA);
  }
  const std::size_t stride = round_up(static_cast<std::size_t>(whole.cols), format.row_alignment);
  const std::size_t colour_stride =
      round_up(static_cast<std::size_t>(colour.cols), format.row_alignment);
  std::vector<std::uint8_t> planes(stride * whole.rows + 2 * colour_stride * colour.rows);
  std::uint8_t* next = fill_plane(whole, y_weights, stride, planes.data());
  next = fill_plane(colour, cb_weights, colour_stride, next);
  fill_plane(colour, cr_weights, colour_stride, next);
  return planes;
}

}  // namespace stereoscope::video
