#include "view/help_card.hpp"

#include <opencv2/imgproc.hpp>

#include "view/actions.hpp"

namespace stereoscope {

Image draw_help_card() {
  constexpr int margin = 24;
  constexpr int line = 28;
  constexpr int description_column = 110;
  Image image({{400, 2 * margin + line * static_cast<int>(bindings().size())}, 8});
  cv::Mat card(image.format.size.height, image.format.size.width, CV_8UC4, image.bytes.data());
  card = cv::Scalar(18, 20, 26, 230);
  const auto write = [&](std::string_view text, cv::Point at, const cv::Scalar& colour) {
    cv::putText(card, std::string(text), at, cv::FONT_HERSHEY_SIMPLEX, 0.58, colour, 1,
                cv::LINE_AA);
  };
  int baseline = margin + line * 2 / 3;
  for (const Binding& binding : bindings()) {
    write(binding.key_name, {margin, baseline}, {255, 200, 90, 255});
    write(binding.description, {description_column, baseline}, {235, 235, 235, 255});
    baseline += line;
  }
  return image;
}

}  // namespace stereoscope
