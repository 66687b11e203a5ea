#include "view/cards.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/text.hpp"
#include "view/actions.hpp"

namespace stereoscope {
namespace {

constexpr int margin = 24;
constexpr int line_height = 26;
constexpr int font = cv::FONT_HERSHEY_SIMPLEX;
constexpr double text_scale = 0.56;

cv::Mat as_mat(Image& image) {
  return {image.format.size.height, image.format.size.width, CV_8UC4, image.bytes.data()};
}

int width_of(const std::string& text, double scale) {
  return cv::getTextSize(text, font, scale, 1, nullptr).width;
}

std::vector<std::string> wrap(std::string_view text, int width) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, " ")) {
    if (lines.empty() || width_of(lines.back() + ' ' + std::string(word), text_scale) > width) {
      lines.emplace_back(word);
    } else {
      lines.back() += ' ' + std::string(word);
    }
  }
  return lines;
}

}  // namespace

Image draw_help_card() {
  constexpr int description_column = 100;
  Image image({{440, 2 * margin + line_height * static_cast<int>(bindings().size())}, 8});
  cv::Mat card = as_mat(image);
  card = cv::Scalar(18, 20, 26, 230);
  int baseline = margin + line_height * 2 / 3;
  for (const Binding& binding : bindings()) {
    cv::putText(card, std::string(binding.key_name), {margin, baseline}, font, text_scale,
                {255, 200, 90, 255}, 1, cv::LINE_AA);
    cv::putText(card, std::string(binding.description), {description_column, baseline}, font,
                text_scale, {235, 235, 235, 255}, 1, cv::LINE_AA);
    baseline += line_height;
  }
  return image;
}

Image draw_warning_card(const Warning& warning, Size eye) {
  constexpr int width = 640;
  constexpr int stripe = 24;
  constexpr int title_height = 52;
  const int height = std::clamp(width * eye.height / std::max(eye.width, 1), 160, 4 * width);
  Image image({{width, height}, 8});
  cv::Mat card = as_mat(image);
  const cv::Scalar colour = warning.at_fault ? cv::Scalar(200, 20, 20) : cv::Scalar(150, 100, 0);
  const auto with_alpha = [&](double alpha) { return colour + cv::Scalar(0, 0, 0, alpha); };
  card = with_alpha(0);
  // A pause is the user's own doing, so the picture stays clear.
  for (int x = -height; x < width && !warning.paused; x += 3 * stripe)
    cv::line(card, {x, height}, {x + height, 0}, with_alpha(110), stripe, cv::LINE_AA);

  const std::vector<std::string> lines = wrap(warning.detail, width - 2 * margin);
  const int band = title_height + line_height * static_cast<int>(lines.size()) + margin / 2;
  int baseline = warning.paused ? 0 : (height - band) / 2;
  cv::rectangle(card, {0, baseline, width, band}, with_alpha(235), cv::FILLED);
  const auto write = [&](const std::string& text, double scale, int thickness, int advance) {
    baseline += advance;
    cv::putText(card, text, {(width - width_of(text, scale)) / 2, baseline - 8}, font, scale,
                cv::Scalar::all(255), thickness, cv::LINE_AA);
  };
  write(warning.title, 1.2, 2, title_height);
  for (const std::string& line : lines) write(line, text_scale, 1, line_height);
  return image;
}

}  // namespace stereoscope
