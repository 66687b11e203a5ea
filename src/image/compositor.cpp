// shaders/eyes.glsl says the same in GLSL.
#include "image/compositor.hpp"

#include <opencv2/imgproc.hpp>

namespace stereoscope {
namespace {

using Picture = cv::Mat_<cv::Vec4b>;

const cv::Vec4b opaque_black(0, 0, 0, 255);

void draw(const ImageView& eye, const Pane& pane, Picture& canvas) {
  const Rectangle place = pane.covered();
  if (place.size.area() == 0) return;
  // OpenCV puts pixel centres on whole numbers. At half size, its bilinear read is the exact mean.
  const Point first = pane.to_picture({place.x + 0.5, place.y + 0.5});
  const cv::Matx23d to_picture(1 / pane.scale.x, 0, first.x - 0.5, 0, 1 / pane.scale.y,
                               first.y - 0.5);
  Picture part = canvas(cv::Rect(place.x, place.y, place.size.width, place.size.height));
  const cv::_InputArray bytes(eye.pixels, static_cast<int>(eye.format.bytes()));
  const cv::Mat picture = bytes.getMat().reshape(4, eye.format.size.height);
  if (to_picture == cv::Matx23d::eye() && picture.size() == part.size())
    return picture.copyTo(part);
  cv::warpAffine(picture, part, to_picture, part.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
}

void mix_dubois(Picture& left, const Picture& right) {
  constexpr int steps = 8192;
  std::array<float, 256> light{};
  for (std::size_t level = 0; level < light.size(); ++level) {
    const double value = static_cast<double>(level) / 255;
    light.at(level) = static_cast<float>(value < 0.04045 ? value / 12.92
                                                         : std::pow((value + 0.055) / 1.055, 2.4));
  }
  std::array<std::uint8_t, steps + 1> encoded{};
  for (int step = 0; step <= steps; ++step) {
    const double value = static_cast<double>(step) / steps;
    encoded.at(step) = cv::saturate_cast<std::uint8_t>(
        255 * (value < 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055));
  }
  const cv::Matx33f from_left(0.437F, 0.449F, 0.164F, -0.062F, -0.062F, -0.024F, -0.048F, -0.050F,
                              -0.017F);
  const cv::Matx33f from_right(-0.011F, -0.032F, -0.007F, 0.377F, 0.761F, 0.009F, -0.026F, -0.093F,
                               1.234F);
  const auto light_of = [&](const cv::Vec4b& pixel) {
    return cv::Vec3f(light[pixel[0]], light[pixel[1]], light[pixel[2]]);
  };
  left.forEach([&](cv::Vec4b& pixel, const int* at) {
    const cv::Vec3f sum = from_left * light_of(pixel) + from_right * light_of(right(at[0], at[1]));
    for (int channel = 0; channel < 3; ++channel)
      pixel[channel] = encoded[std::clamp(cvRound(sum[channel] * steps), 0, steps)];
  });
}

std::uint8_t luma(const cv::Vec4b& pixel) {
  return cv::saturate_cast<std::uint8_t>(0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2]);
}

void mix(Layout layout, Picture& left, const Picture& right) {
  if (layout == Layout::anaglyph) return mix_dubois(left, right);
  if (layout == Layout::blend) return cv::addWeighted(left, 0.5, right, 0.5, 0, left);
  if (layout == Layout::difference) {
    cv::absdiff(left, right, left);
    return cv::add(left, cv::Scalar(opaque_black), left);
  }
  left.forEach([&](cv::Vec4b& pixel, const int* at) {
    const cv::Vec4b& other = right(at[0], at[1]);
    if (layout == Layout::anaglyph_grey) {
      pixel = {luma(pixel), luma(other), luma(other), 255};
    } else if (((layout == Layout::columns ? 0 : at[0]) + (layout == Layout::rows ? 0 : at[1])) %
                   2 !=
               0) {
      pixel = other;
    }
  });
}

}  // namespace

Image compose_layout(std::span<const ImageView> eyes, const Presentation& presentation, Size canvas,
                     Duration time) {
  std::vector<Size> sizes;
  for (const ImageView& eye : eyes) sizes.push_back(eye.format.size);
  std::vector<Pane> panes = arrange(presentation, sizes, canvas);
  if (panes.size() > 1 && takes_turns(presentation.layout)) panes = {panes.at(wiggle_turn(time))};
  Image image({canvas});
  Picture first(canvas.height, canvas.width, reinterpret_cast<cv::Vec4b*>(image.bytes.data()));
  first = opaque_black;
  const bool mixed = panes.size() > 1 && is_mixed(presentation.layout);
  Picture second = mixed ? first.clone() : first;
  for (const Pane& pane : panes) draw(eyes[pane.eye], pane, &pane == panes.data() ? first : second);
  if (mixed) mix(presentation.layout, first, second);
  return image;
}

}  // namespace stereoscope
