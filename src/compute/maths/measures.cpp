#include "compute/maths/measures.hpp"

#include <algorithm>
#include <cmath>

#include "image/unpack.hpp"

namespace stereoscope {
namespace {

/// Calls `visit(x, y)` on a grid of even positions, at least `border` from the top and left edges.
template <typename Visit>
void for_each_spot(Size frame, Rectangle area, int border, int most, const Visit& visit) {
  const int left = std::max(area.x, border) & ~1;
  const int top = std::max(area.y, border) & ~1;
  const int width = std::min(area.x + area.size.width, frame.width - border - 1) - left;
  const int height = std::min(area.y + area.size.height, frame.height - border - 1) - top;
  const int across = 2 * std::max(1, divide_up(width, 2 * most));
  const int down = 2 * std::max(1, divide_up(height, 2 * most));
  for (int y = top; y < top + height; y += down) {
    for (int x = left; x < left + width; x += across) visit(x, y);
  }
}

/// At an even position: a pixel's own channel, or that of a mosaic's 2x2.
int sample_of(const RawView& frame, int x, int y, int channel) {
  const Pattern pattern = frame.format.pattern;
  if (pattern == Pattern::rgb) return read_sample(frame, 3 * x + channel, y);
  if (pattern == Pattern::mono) return read_sample(frame, x, y);
  return read_sample(frame, x + (red_column(pattern) ^ (channel > 0 ? 1 : 0)),
                     y + (red_row(pattern) ^ (channel > 1 ? 1 : 0)));
}

}  // namespace

std::vector<Light> sample_light(const RawView& frame, const Grade& levels, Rectangle area) {
  const double range = levels.white_of(frame.format) - levels.black;
  std::vector<Light> spots;
  for_each_spot(frame.format.size, area, 0, 40, [&](int x, int y) {
    Light& spot = spots.emplace_back();
    for (int channel = 0; channel < 3; ++channel)
      spot.at(channel) = (sample_of(frame, x, y, channel) - levels.black) / range;
  });
  return spots;
}

std::optional<WhiteBalance> balance_of_grey(std::span<const Light> spots) {
  Light sum{};
  for (const Light& spot : spots) {
    if (const double brightest = std::ranges::max(spot); brightest > 0.98 || brightest < 0.01)
      continue;
    for (std::size_t channel = 0; channel < 3; ++channel) sum.at(channel) += spot.at(channel);
  }
  if (std::ranges::min(sum) <= 0) return std::nullopt;
  return WhiteBalance{std::clamp(sum[1] / sum[0], least_gain, most_gain),
                      std::clamp(sum[1] / sum[2], least_gain, most_gain)};
}

std::optional<WhiteBalance> balance_of_scene(std::span<const Light> spots) {
  const std::optional<WhiteBalance> rough = balance_of_grey(spots);
  if (!rough) return std::nullopt;
  std::vector<Light> greyish;
  std::ranges::copy_if(spots, std::back_inserter(greyish), [&](const Light& spot) {
    const auto [least, most] = std::minmax({spot[0] * (*rough)[0], spot[1], spot[2] * (*rough)[1]});
    return most < 2 * least;
  });
  return greyish.size() < spots.size() / 10 ? rough : balance_of_grey(greyish).value_or(*rough);
}

double sharpness(const RawView& frame, const Grade& levels, Rectangle area) {
  double squares = 0;
  double sum = 0;
  int count = 0;
  for_each_spot(frame.format.size, area, 2, 100, [&](int x, int y) {
    const auto green = [&](int dx, int dy) { return sample_of(frame, x + dx, y + dy, 1); };
    const double laplacian =
        green(0, 0) - (green(-2, 0) + green(2, 0) + green(0, -2) + green(0, 2)) / 4.0;
    squares += laplacian * laplacian;
    sum += green(0, 0) - levels.black;
    ++count;
  });
  return sum > 0 ? 100 * std::sqrt(squares * count) / sum : 0;
}

}  // namespace stereoscope
