#include <opencv2/imgproc.hpp>

#include "apps/bench/baselines.hpp"

namespace stereoscope::bench {
namespace {

class PlainOpenCv final : public OpenCvCpu {
 public:
  explicit PlainOpenCv(const Workload& workload) : size_(workload.format().size) {
    for (std::size_t index = 0; index < max_eyes; ++index) {
      const RemapTable& table = workload.table(index);
      Eye& eye = eyes_.at(index);
      cv::convertMaps(cv::Mat(table.x).reshape(1, size_.height),
                      cv::Mat(table.y).reshape(1, size_.height), eye.whole, eye.fraction, CV_16SC2);
    }
  }

  void process(const FramePair& pair) override {
    for (std::size_t index = 0; index < max_eyes; ++index) {
      const Frame& frame = pair.eyes.at(index);
      Eye& eye = eyes_.at(index);
      // Three channels, as most people use; OpenCV's name for RGGB is BG.
      cv::cvtColor(cv::Mat(size_.height, size_.width, CV_8UC1, frame.buffer.data() + frame.offset),
                   eye.colour, cv::COLOR_BayerBG2RGB);
      cv::remap(eye.colour, eye.rectified, eye.whole, eye.fraction, cv::INTER_LINEAR);
    }
  }

  [[nodiscard]] Image read(std::size_t eye) const override {
    Image image(ImageFormat{size_});
    cv::Mat rgba(size_.height, size_.width, CV_8UC4, image.bytes.data());
    cv::cvtColor(eyes_.at(eye).rectified, rgba, cv::COLOR_RGB2RGBA);
    return image;
  }

 private:
  struct Eye {
    cv::Mat whole, fraction, colour, rectified;
  };

  Size size_;
  std::array<Eye, max_eyes> eyes_;
};

}  // namespace

std::unique_ptr<OpenCvCpu> make_opencv_cpu(const Workload& workload) {
  return std::make_unique<PlainOpenCv>(workload);
}

ThreadLimit::ThreadLimit(int threads) : before_(cv::getNumThreads()) { cv::setNumThreads(threads); }

ThreadLimit::~ThreadLimit() { cv::setNumThreads(before_); }

}  // namespace stereoscope::bench
