#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "support/screen.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {

// From the X server that Wine draws on.
cv::Mat3b grab(const std::string& window) {
  std::string dump = run({"xwd", "-silent", "-nobdrs", "-id", window}).out;
  if (dump.size() < 100) throw std::runtime_error("xwd finds no such window");
  const auto field = [&](std::size_t index) {
    int value = 0;
    for (const char byte : dump.substr(4 * index, 4))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  };
  const cv::Size size(field(4), field(5));
  const std::size_t stride = field(12);
  const cv::Mat pixels(size, CV_8UC4, &dump.at(dump.size() - stride * size.height), stride);
  cv::Mat3b picture;
  cv::cvtColor(pixels, picture, cv::COLOR_BGRA2BGR);
  return picture;
}

}  // namespace stereoscope::test
