// The room is traced once for each eye; a frame redraws only the blocks that balls or shadows
// touch.
#include "source/stored/demo.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/calib3d.hpp>

#include "base/error.hpp"
#include "embedded/demo_calibration_yml.hpp"
#include "rig/board/board_renderer.hpp"
#include "source/stored/demo_board.hpp"
#include "source/stored/demo_scene.hpp"

namespace stereoscope {
namespace {

using demo::Ball;
using demo::Vec;

constexpr std::size_t loop_pairs = 300;
constexpr double demo_fps = 30;
constexpr int block_side = 12;

/// An RGGB sensor's sample, with a gamma of 2 as cameras apply.
std::uint8_t expose(float light) {
  return static_cast<std::uint8_t>(255.9F * std::sqrt(std::min(light, 1.0F)));
}
int channel_at(int x, int y) { return (x & 1) + (y & 1); }

class DemoCamera {
 public:
  DemoCamera(const cv::FileStorage& rig, std::size_t eye, demo::Decor decor)
      : size_(rig["image_width"], rig["image_height"]),
        directions_(size_),
        positions_(size_),
        light_(size_),
        still_(size_) {
    const cv::Matx33d matrix = rig[eye == 0 ? "M1" : "M2"].mat();
    const cv::Matx33d to_camera = eye == 0 ? cv::Matx33d::eye() : cv::Matx33d(rig["R"].mat());
    if (eye == 1) origin_ = -(to_camera.t() * cv::Vec3d(rig["T"].mat()));
    pixel_angle_ = static_cast<float>(1 / matrix(0, 0));
    const cv::Mat distortion = rig[eye == 0 ? "D1" : "D2"].mat();
    cv::parallel_for_(cv::Range(0, size_.height), [&](const cv::Range& rows) {
      for (int y = rows.start; y < rows.end; ++y) aim_row(y, matrix, distortion, to_camera.t());
    });
    cv::parallel_for_(cv::Range(0, size_.height), [&](const cv::Range& rows) {
      for (int y = rows.start; y < rows.end; ++y) trace_row(y, decor);
    });
  }

  [[nodiscard]] RawFormat format() const { return {{size_.width, size_.height}, Pattern::rggb}; }

  void capture(const std::array<Ball, 3>& balls, std::uint8_t* out) const {
    cv::Mat1b frame(size_.height, size_.width, out);
    still_.copyTo(frame);
    for (int top = 0; top < size_.height; top += block_side) {
      for (int left = 0; left < size_.width; left += block_side) {
        const cv::Rect block = cv::Rect(left, top, block_side, block_side) & cv::Rect({}, size_);
        std::array<const Ball*, 3> near{};
        std::ranges::transform(balls, near.begin(), [&](const Ball& ball) {
          return touches(ball, block) ? &ball : nullptr;
        });
        if (near != std::array<const Ball*, 3>{}) redraw(block, near, frame);
      }
    }
  }

  /// `pose` is in the left camera's frame.
  void capture(const BoardRenderer& board, const cv::Affine3d& pose, cv::Mat1b& frame) const {
    cv::Mat1f light = light_.clone();
    board.draw(directions_, pose.translate(-cv::Vec3d(origin_)), 1.5, light);
    cv::sqrt(light, light);
    light.convertTo(frame, CV_8U, 255);
  }

 private:
  void aim_row(int y, const cv::Matx33d& matrix, const cv::Mat& distortion,
               const cv::Matx33d& to_world) {
    std::vector<cv::Point2d> pixels;
    pixels.reserve(size_.width);
    for (int x = 0; x < size_.width; ++x) pixels.emplace_back(x, y);
    std::vector<cv::Point2d> ideal;
    // The default of five rounds leaves the corners of so wide a lens a pixel out.
    cv::undistortPoints(pixels, ideal, matrix, distortion, cv::noArray(), cv::noArray(),
                        {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 30, 0.005});
    for (int x = 0; x < size_.width; ++x)
      directions_(y, x) = cv::normalize(to_world * cv::Vec3d(ideal[x].x, ideal[x].y, 1));
  }

  void trace_row(int y, demo::Decor decor) {
    // Four samples on a turned grid, a little wider than a pixel, as a lens's blur is.
    constexpr std::array<std::array<float, 2>, 4> offsets{
        {{-0.2F, -0.6F}, {0.6F, -0.2F}, {0.2F, 0.6F}, {-0.6F, 0.2F}}};
    for (int x = 0; x < size_.width; ++x) {
      const Vec across = directions_(y, x | 1) - directions_(y, x & ~1);
      const Vec down = directions_(y | 1, x) - directions_(y & ~1, x);
      float sum = 0;
      for (const auto& [dx, dy] : offsets) {
        const demo::RoomPoint point =
            demo::trace_room({origin_, directions_(y, x) + across * dx + down * dy}, decor);
        sum += std::min(point.colour[channel_at(x, y)], 1.0F);
        positions_(y, x) = point.position;
      }
      light_(y, x) = sum / offsets.size();
      still_(y, x) = expose(light_(y, x));
    }
  }

  [[nodiscard]] bool touches(const Ball& ball, const cv::Rect& block) const {
    const Vec direction = directions_(block.y + block.height / 2, block.x + block.width / 2);
    const auto within = [&](const Vec& centre, float radius) {
      const float slack = 1.5F * block_side * pixel_angle_ * centre[2];
      return Ball{centre, radius, {}}.miss_distance({origin_, direction}) < slack;
    };
    return within(ball.centre, ball.radius) || within(ball.shadow_centre(), ball.shadow_reach());
  }

  void redraw(const cv::Rect& block, const std::array<const Ball*, 3>& near,
              cv::Mat1b& frame) const {
    for (int y = block.y; y < block.br().y; ++y) {
      for (int x = block.x; x < block.br().x; ++x) {
        float light = light_(y, x);
        for (const Ball* ball : near)
          light *= ball != nullptr ? ball->light_left(positions_(y, x)) : 1;
        const demo::Ray ray{origin_, directions_(y, x)};
        for (const Ball* ball : near) {
          if (ball == nullptr) continue;
          const float cover =
              0.5F - ball->miss_distance(ray) / (1.5F * pixel_angle_ * ball->centre[2]);
          if (cover > 0)
            light = std::lerp(light, ball->shade(ray)[channel_at(x, y)], std::min(cover, 1.0F));
        }
        frame(y, x) = expose(light);
      }
    }
  }

  cv::Size size_;
  Vec origin_;
  float pixel_angle_ = 0;
  cv::Mat3f directions_;
  cv::Mat3f positions_;
  cv::Mat1f light_;
  cv::Mat1b still_;
};

class Demo : public PairReader {
 public:
  explicit Demo(demo::Decor decor = demo::Decor::chequered) {
    info_.calibration = embedded::demo_calibration_yml;
    info_.pairs = loop_pairs;
    info_.fps = demo_fps;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      info_.add_eye({cameras_.emplace_back(rig_, eye, decor).format(), 0, "demo"});
    }
  }

 protected:
  const cv::FileStorage rig_{std::string(embedded::demo_calibration_yml),
                             cv::FileStorage::READ | cv::FileStorage::MEMORY};
  std::vector<DemoCamera> cameras_;

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override {
    const std::array<Ball, 3> balls = demo::balls_at(static_cast<float>(index) / loop_pairs);
    for (std::size_t eye = 0; eye < max_eyes; ++eye)
      cameras_[eye].capture(balls, buffer + info_.eyes[eye].offset);
  }
};

/// A plain room with no balls, and a board that rests in each pose and moves on to the next.
class BoardDemo final : public Demo {
 public:
  BoardDemo(const Board& board, bool moving)
      : Demo(demo::Decor::plain),
        renderer_(board),
        poses_(demo::board_poses(board, rig_)),
        pose_pairs_(moving ? rest_pairs + move_pairs : 1) {
    info_.pairs = poses_.size() * pose_pairs_;
  }

 private:
  static constexpr std::size_t rest_pairs = 33;
  static constexpr std::size_t move_pairs = 15;

  void fill(std::size_t index, std::uint8_t* buffer) override {
    const std::size_t pose = index / pose_pairs_;
    const std::size_t moved = std::max(index % pose_pairs_, rest_pairs) - rest_pairs;
    const bool known = std::exchange(drawn_, {pose, moved}) == std::pair(pose, moved);
    const cv::Affine3d placed = demo::pose_between(poses_[pose], poses_[(pose + 1) % poses_.size()],
                                                   static_cast<double>(moved) / move_pairs);
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      cv::Mat1b& frame = frames_.at(eye);
      if (!known || frame.empty()) cameras_[eye].capture(renderer_, placed, frame);
      std::copy_n(frame.data, frame.total(), buffer + info_.eyes[eye].offset);
    }
  }

  BoardRenderer renderer_;
  std::vector<cv::Affine3d> poses_;
  std::size_t pose_pairs_;
  std::pair<std::size_t, std::size_t> drawn_;
  std::array<cv::Mat1b, max_eyes> frames_;
};

}  // namespace

std::unique_ptr<PairReader> open_demo(const Options& options, bool real_time) {
  const RawOptions& raw = options.files.raw;
  if (options.sources.size() > 1 || options.files.split || raw.size || raw.bits || raw.packing ||
      raw.pattern.value_or(Pattern::rggb) != Pattern::rggb) {
    throw UsageError(
        "the demo holds both eyes, in a format of its own. Give it alone; for a file of that name, "
        "write ./demo");
  }
  if (options.board.empty()) return std::make_unique<Demo>();
  return std::make_unique<BoardDemo>(parse_board(options.board), real_time);
}

}  // namespace stereoscope
