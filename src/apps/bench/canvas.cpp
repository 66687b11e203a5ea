#include <algorithm>
#include <cmath>
#include <random>

#include "apps/bench/measuring.hpp"
#include "base/error.hpp"

namespace stereoscope::bench {
namespace {

/// The mean of a channel over a box, which lies inside the picture.
double mean_over(const Image& picture, int channel, Point centre, Point box) {
  const auto share = [](int pixel, double middle, double length) {
    return (std::min(pixel + 1.0, middle + length / 2) -
            std::max<double>(pixel, middle - length / 2)) /
           length;
  };
  double sum = 0;
  for (auto y = static_cast<int>(centre.y - box.y / 2); y < centre.y + box.y / 2; ++y) {
    for (auto x = static_cast<int>(centre.x - box.x / 2); x < centre.x + box.x / 2; ++x)
      sum += share(x, centre.x, box.x) * share(y, centre.y, box.y) * picture.at(x, y, channel);
  }
  return sum;
}

/// What a pane should show at a point of the canvas. Nothing on the edge of its picture.
std::optional<double> level_at(const Pane& pane, const Image& picture, int channel, Point point) {
  const Point centre = pane.to_picture(point);
  Point box{1 / pane.scale.x, 1 / pane.scale.y};
  // Between a quarter and a whole pixel, enlarging is smooth.
  if (std::max(box.x, box.y) >= 0.25) box = {std::max(box.x, 1.0), std::max(box.y, 1.0)};
  const double inside = std::min(std::min(centre.x, pane.picture.width - centre.x) / box.x,
                                 std::min(centre.y, pane.picture.height - centre.y) / box.y);
  if (std::abs(inside) < 1) return std::nullopt;
  return inside > 0 ? mean_over(picture, channel, centre, box) : 0;
}

}  // namespace

void Canvas::draw(const EyeTextures& eyes) {
  framebuffer_.bind();
  painter_.draw({eyes, size});
  queue_.finish();
}

Duration Canvas::show(StereoPipeline& pipeline, const FramePair& pair) {
  const Duration taken = time([&] {
    pipeline.process(pair);
    draw({pipeline.texture(0), pipeline.texture(1)});
  });
  pipeline.finish_pair();
  return taken;
}

void Canvas::check(std::string_view row, const std::array<Image, max_eyes>& eyes) const {
  constexpr int checked = 3000;
  constexpr int tolerance = 2;
  const Image drawn = gl::read(framebuffer_.texture().view());
  for (const Pane& pane : arrange({}, {eyes[0].format.size, eyes[1].format.size}, size)) {
    std::minstd_rand random(static_cast<unsigned>(pane.eye) + 1);
    for (int i = 0; i < checked; ++i) {
      const int x = pane.cell.x + static_cast<int>(random() % pane.cell.size.width);
      const int y = pane.cell.y + static_cast<int>(random() % pane.cell.size.height);
      const int channel = i % 3;
      const int level = drawn.at(x, size.height - 1 - y, channel);
      const auto expected = level_at(pane, eyes.at(pane.eye), channel, {x + 0.5, y + 0.5});
      if (!expected || std::abs(level - *expected) <= tolerance) continue;
      throw Error(
          "{} is drawn wrongly: channel {} at ({}, {}) of the window is {}, not {:.1f}. Please "
          "report this with `stereoscope info`.",
          row, channel, x, y, level, *expected);
    }
  }
}

}  // namespace stereoscope::bench
