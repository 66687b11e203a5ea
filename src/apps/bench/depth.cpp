// From a rectified pair to its disparity, both in the memory of the processor that matches them.
#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "apps/bench/baselines.hpp"
#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "base/error.hpp"
#include "compute/depth/matcher.hpp"

namespace stereoscope::bench {
namespace {

/// A slanted wall with boards before it, all with a grainy texture and noise.
class DepthScene {
 public:
  DepthScene(Size size, int count) : truth_(size.height, size.width) {
    const auto reach = static_cast<float>(std::min(count, size.width / 5));
    const int board = std::min(size.width, size.height) / 4;
    cv::Mat2f places(truth_.size());
    truth_.forEach([&](float& disparity, const int* at) {
      const auto [y, x] = std::pair(at[0], at[1]);
      const float down = static_cast<float>(y) / static_cast<float>(size.height);
      const bool on_board = x / board % 3 == 1 && y / board % 2 == 1;
      disparity = reach * (0.3F + 0.3F * down + (on_board ? 0.2F : 0));
      places(y, x) = {static_cast<float>(x) - disparity, static_cast<float>(y)};
    });
    cv::RNG random(1);
    cv::Mat1f grains(truth_.size() / 3);
    random.fill(grains, cv::RNG::UNIFORM, 30, 225);
    std::array<cv::Mat1f, max_eyes> clean;
    cv::resize(grains, clean[1], truth_.size(), 0, 0, cv::INTER_CUBIC);
    cv::remap(clean[1], clean[0], places, {}, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      cv::Mat1f noise(truth_.size());
      random.fill(noise, cv::RNG::NORMAL, 0, 2);
      cv::add(clean.at(eye), noise, grey.at(eye), {}, CV_8U);
    }
  }

  /// Of the pixels that both eyes see, those that are unknown or more than 1 px off.
  [[nodiscard]] double wrong_share(const cv::Mat1f& disparities) const {
    double seen = 0;
    double wrong = 0;
    for (int y = 0; y < truth_.rows; ++y) {
      for (int x = 0; x < truth_.cols; ++x) {
        if (truth_(y, x) > static_cast<float>(x)) continue;
        ++seen;
        if (!(std::abs(disparities(y, x) - truth_(y, x)) <= 1)) ++wrong;
      }
    }
    return wrong / seen;
  }

  std::array<cv::Mat, max_eyes> grey;

 private:
  cv::Mat1f truth_;
};

class OurMatcher final : public TimedMatcher {
 public:
  OurMatcher(EngineKind engine, const DepthScene& scene, int count)
      : backend_(make_backend(engine, nullptr)),
        device_(backend_->make_depth_device()),
        format_{{scene.grey[0].cols, scene.grey[0].rows}},
        matcher_(device_->make_matcher({format_, {0, count}})),
        disparity_(device_->allocate(sizeof(float) * format_.size.area())),
        confidence_(device_->allocate(format_.size.area())) {
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      cv::Mat rgba;
      cv::cvtColor(scene.grey.at(eye), rgba, cv::COLOR_GRAY2RGBA);
      pictures_.at(eye) = device_->allocate(format_.bytes());
      device_->upload(pictures_.at(eye).get(), rgba.data, format_.bytes());
      device_->queue().finish();
    }
  }

  void match() override {
    matcher_->match({pictures_[0].get(), pictures_[1].get(),
                     reinterpret_cast<float*>(disparity_.get()), confidence_.get()});
    // A sleeping wait can end a millisecond late.
    WorkQueue& queue = device_->queue();
    for (const WorkQueue::Mark done = queue.mark(); !queue.time_of(done);) continue;
  }

  cv::Mat disparities() override {
    cv::Mat1f result(format_.size.height, format_.size.width);
    device_->download(result.data, disparity_.get(), sizeof(float) * result.total());
    device_->queue().finish();
    return result;
  }

  [[nodiscard]] std::size_t memory_bytes() const { return matcher_->memory_bytes(); }

 private:
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<DepthDevice> device_;
  ImageFormat format_;
  std::unique_ptr<Matcher> matcher_;
  std::array<DepthDevice::Memory, max_eyes> pictures_;
  DepthDevice::Memory disparity_;
  DepthDevice::Memory confidence_;
};

/// With the penalties that OpenCV's manual suggests, and its checks on.
class OpencvSgbm final : public TimedMatcher {
 public:
  OpencvSgbm(const DepthScene& scene, int count, int mode)
      : grey_(scene.grey),
        matcher_(cv::StereoSGBM::create(0, count, 5, 8 * 25, 32 * 25, 1, 0, 10, 100, 2, mode)) {}

  void match() override { matcher_->compute(grey_[0], grey_[1], sixteenths_); }

  cv::Mat disparities() override {
    cv::Mat result;
    sixteenths_.convertTo(result, CV_32F, 1.0 / 16);
    return result;
  }

 private:
  std::array<cv::Mat, max_eyes> grey_;
  cv::Ptr<cv::StereoSGBM> matcher_;
  cv::Mat sixteenths_;
};

class DepthRows {
 public:
  DepthRows(const Options& options, Size size, int count)
      : options_(options), size_(size), count_(count) {}

  void add_ours(EngineKind engine) {
    const std::string name = name_for(name_of(engine));
    if (!is_wanted(options_, name)) return;
    OurMatcher matcher(engine, scene(), count_);
    measure(name, matcher);
    rows.back().figures.push_back({"memory_mb", static_cast<double>(matcher.memory_bytes()) / 1e6});
    const cv::Mat found = matcher.disparities();
    if (scene().wrong_share(found) > 0.2 ||
        (!first_.empty() && cv::countNonZero(found != first_) > 0))
      throw Error("{} gave wrong disparities. Please report this with `stereoscope info`.", name);
    first_ = found;
  }

  template <typename Make>
  void add_peer(std::string_view kind, const Make& make) {
    // They need a picture that is wider than their range.
    if (is_wanted(options_, name_for(kind)) && size_.width > 2 * count_)
      measure(name_for(kind), *make(scene()));
  }

  std::vector<Row> rows;

 private:
  [[nodiscard]] std::string name_for(std::string_view kind) const {
    return fmt::format("depth/{}/{}", kind, count_);
  }

  const DepthScene& scene() { return scene_ ? *scene_ : scene_.emplace(size_, count_); }

  void measure(const std::string& name, TimedMatcher& matcher) {
    const Samples times =
        repeat(options_, [&](std::size_t /*turn*/) { return time([&] { matcher.match(); }); });
    rows.push_back({name,
                    size_,
                    {{"p50_ms", times.percentile(0.5)},
                     {"p99_ms", times.percentile(0.99)},
                     {"wrong_share", scene().wrong_share(matcher.disparities())}}});
  }

  const Options& options_;
  Size size_;
  int count_;
  std::optional<DepthScene> scene_;
  cv::Mat first_;  ///< Our engines must agree to the bit.
};

}  // namespace

std::vector<Row> measure_depth(const Options& options, Size size) {
  const bool asked = options.suite == Suite::depth ||
                     std::ranges::any_of(options.rows, [](const std::string& part) {
                       return part.starts_with("depth");
                     });
  if (!asked && !options.rows.empty()) return {};
  const bool on_cuda = Machine::probe(true).cuda.problem.empty() &&
                       uses_cuda(options.engine.value_or(EngineKind::cuda));
  // At larger sizes, the CPU's rows would take most of a whole run's time.
  const bool on_cpu =
      (asked || size.area() <= 1'000'000) && !uses_cuda(options.engine.value_or(EngineKind::cpu));
  const ThreadLimit two_cores(2);

  std::vector<Row> all;
  for (const int count : {128, 256}) {
    DepthRows rows(options, size, count);
    if (on_cuda) rows.add_ours(EngineKind::cuda);
#ifdef STEREOSCOPE_WITH_OPENCV_SGM
    // It counts the bytes of its eight paths in an int.
    if (on_cuda && 8 * size.area() * count <= std::numeric_limits<int>::max()) {
      rows.add_peer("opencv",
                    [&](const DepthScene& scene) { return make_opencv_sgm(scene.grey, count); });
    }
#endif
    if (on_cpu) {
      rows.add_ours(EngineKind::cpu);
      for (const auto& peer : {std::pair("opencv-cpu", cv::StereoSGBM::MODE_SGBM),
                               std::pair("opencv-cpu-3way", cv::StereoSGBM::MODE_SGBM_3WAY)}) {
        rows.add_peer(peer.first, [&](const DepthScene& scene) {
          return std::make_unique<OpencvSgbm>(scene, count, peer.second);
        });
      }
    }
    all.insert(all.end(), rows.rows.begin(), rows.rows.end());
  }
  return all;
}

}  // namespace stereoscope::bench
