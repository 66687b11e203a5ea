#include <opencv2/cudastereo.hpp>

#include "apps/bench/baselines.hpp"

namespace stereoscope::bench {
namespace {

/// OpenCV's copy of libSGM, with eight paths and its own defaults.
class OpencvSgm final : public TimedMatcher {
 public:
  OpencvSgm(const std::array<cv::Mat, max_eyes>& grey, int count)
      : left_(grey[0]),
        right_(grey[1]),
        matcher_(cv::cuda::createStereoSGM(0, count, 10, 120, 5, cv::StereoSGBM::MODE_HH)) {}

  void match() override {
    matcher_->compute(left_, right_, sixteenths_, stream_);
    stream_.waitForCompletion();
  }

  cv::Mat disparities() override {
    cv::Mat result;
    cv::Mat(sixteenths_).convertTo(result, CV_32F, 1.0 / 16);
    return result;
  }

 private:
  cv::cuda::GpuMat left_;
  cv::cuda::GpuMat right_;
  cv::cuda::GpuMat sixteenths_;
  cv::cuda::Stream stream_;
  cv::Ptr<cv::cuda::StereoSGM> matcher_;
};

}  // namespace

std::unique_ptr<TimedMatcher> make_opencv_sgm(const std::array<cv::Mat, max_eyes>& grey,
                                              int count) {
  return std::make_unique<OpencvSgm>(grey, count);
}

}  // namespace stereoscope::bench
