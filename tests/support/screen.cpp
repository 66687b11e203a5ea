#include "support/screen.hpp"

#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {

std::string xdotool(std::vector<std::string> words) {
  words.insert(words.begin(), "xdotool");
  return std::string(trim(run(words).out));
}

std::string find_window(const std::string& title) {
  return xdotool({"search", "--onlyvisible", "--limit", "1", "--name", '^' + title});
}

cv::Mat3b grab(const std::string& window) {
  std::string dump = run({"xwd", "-silent", "-nobdrs", "-id", window}).out;
  // Its header is a row of big-endian words, and its last bytes are the pixels.
  const auto field = [&](std::size_t index) {
    int value = 0;
    for (const char byte : dump.substr(4 * index, 4))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  };
  const cv::Size size(field(4), field(5));
  const std::size_t stride = field(12);
  const cv::Mat pixels(size, CV_8UC(field(11) / 8), &dump.at(dump.size() - stride * size.height),
                       stride);
  cv::Mat3b picture;
  cv::cvtColor(pixels, picture, cv::COLOR_BGRA2BGR);
  return picture;
}

}  // namespace stereoscope::test
