#include "compute/maths/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stereoscope {
namespace {

/// In eighths, as Malvar, He and Cutler print them.
using Filter = std::array<std::array<double, 5>, 5>;

struct Filters {
  Filter green;
  Filter from_row;  ///< Red or blue at a green pixel that has it left and right.
  Filter opposite;  ///< Red at blue, or blue at red.
};

// clang-format off
constexpr Filters bilinear{
    {{{0, 0, 0, 0, 0}, {0, 0, 2, 0, 0}, {0, 2, 0, 2, 0}, {0, 0, 2, 0, 0}, {0, 0, 0, 0, 0}}},
    {{{0, 0, 0, 0, 0}, {0, 0, 0, 0, 0}, {0, 4, 0, 4, 0}, {0, 0, 0, 0, 0}, {0, 0, 0, 0, 0}}},
    {{{0, 0, 0, 0, 0}, {0, 2, 0, 2, 0}, {0, 0, 0, 0, 0}, {0, 2, 0, 2, 0}, {0, 0, 0, 0, 0}}}};
constexpr Filters malvar{
    {{{0, 0, -1, 0, 0}, {0, 0, 2, 0, 0}, {-1, 2, 4, 2, -1}, {0, 0, 2, 0, 0}, {0, 0, -1, 0, 0}}},
    {{{0, 0, 0.5, 0, 0}, {0, -1, 0, -1, 0}, {-1, 4, 5, 4, -1}, {0, -1, 0, -1, 0}, {0, 0, 0.5, 0, 0}}},
    {{{0, 0, -1.5, 0, 0}, {0, 2, 0, 2, 0}, {-1.5, 0, 6, 0, -1.5}, {0, 2, 0, 2, 0}, {0, 0, -1.5, 0, 0}}}};
// clang-format on

int reflect(int position, int length) {
  while (position < 0 || position >= length)
    position = position < 0 ? -position : 2 * (length - 1) - position;
  return position;
}

double encoded(double light, const Gamma& gamma) {
  if (!gamma.srgb) return std::pow(light, 1 / gamma.power);
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

}  // namespace

Reference::Reference(const RawView& raw, Demosaic method, const Grade& grade)
    : raw_(raw), method_(method), grade_(grade) {
  if (follows_edges(method))
    known_line_differences_.fill(std::vector(raw.format.size.area(), std::nan("")));
}

int Reference::site(int x, int y) const {
  const char letter = name_of(raw_.format.pattern)[2 * (y & 1) + (x & 1)];
  return static_cast<int>(std::string_view("rgb").find(letter));
}

int Reference::index(int x, int y) const {
  const Size size = raw_.format.size;
  return reflect(y, size.height) * size.width + reflect(x, size.width);
}

double Reference::sample(int x, int y, int channel) const {
  const RawFormat& format = raw_.format;
  const std::size_t index = reflect(x, format.size.width) * format.channels() + channel;
  const std::uint8_t* row = raw_.row(reflect(y, format.size.height));
  const int value = format.bits == 8 ? row[index] : row[2 * index] + 256 * row[2 * index + 1];
  if (value >= grade_.white_of(format)) return 1;
  if (format.pattern != Pattern::rgb) channel = is_mosaic(format.pattern) ? site(x, y) : 1;
  return std::clamp(
      grade_.gains.at(channel) * (value - grade_.black) / (grade_.white_of(format) - grade_.black),
      0.0, 1.0);
}

double Reference::convolve(const Filter& filter, bool transposed, int x, int y) const {
  double sum = 0;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      const double weight = transposed ? filter.at(column).at(row) : filter.at(row).at(column);
      if (weight != 0) sum += weight * sample(x + column - 2, y + row - 2);
    }
  }
  return sum / 8;
}

double Reference::filtered(int x, int y, int channel) const {
  const Filters& filters = method_ == Demosaic::bilinear ? bilinear : malvar;
  if (channel == 1) return convolve(filters.green, false, x, y);
  if (site(x, y) != 1) return convolve(filters.opposite, false, x, y);
  return convolve(filters.from_row, site(x + 1, y) != channel, x, y);
}

/// Green less the line's other colour, whichever is missing being Hamilton and Adams's estimate.
double Reference::line_difference(int x, int y, bool down) const {
  double& known = known_line_differences_.at(down ? 1 : 0)[index(x, y)];
  if (!std::isnan(known)) return known;
  const auto at = [&](int k) { return down ? sample(x, y + k) : sample(x + k, y); };
  const double missing = (at(-1) + at(1)) / 2 + (2 * at(0) - at(-2) - at(2)) / 4;
  return known = site(x, y) == 1 ? at(0) - missing : missing - at(0);
}

Reference::Estimates Reference::estimates(int x, int y) const {
  const auto [known, is_new] = known_estimates_.try_emplace(index(x, y));
  Estimates& sum = known->second;
  if (!is_new) return sum;
  double weights = 0;
  for (const auto& [dx, dy] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    const bool down = dy != 0;
    double mean = 0;
    double roughness = 0.002;
    for (int k = 0; k < 5; ++k) {
      mean += line_difference(x + k * dx, y + k * dy, down) / 5;
      for (int side = -1; side <= 1; ++side) {
        const int u = x + k * dx + side * dy;
        const int v = y + k * dy + side * dx;
        roughness +=
            std::abs(line_difference(u + dx, v + dy, down) - line_difference(u - dx, v - dy, down));
      }
    }
    const auto at = [&, right = dx, below = dy](int k) {
      return sample(x + k * right, y + k * below);
    };
    const auto straight = [&](int k) { return (at(k - 1) + at(k + 1)) / 2 - at(k); };
    const auto curvature = [&](int k) { return (2 * at(k) - at(k - 2) - at(k + 2)) / 4; };
    const double weight = 1 / (roughness * roughness);
    sum.smooth += weight * mean;
    sum.straight += weight * (straight(0) - straight(1)) / 2;
    sum.colour_curvature += weight * curvature(0) / 2;
    sum.green_curvature -= weight * curvature(1) / 2;
    weights += weight;
  }
  return sum = {sum.smooth / weights, sum.straight / weights, sum.colour_curvature / weights,
                sum.green_curvature / weights};
}

Reference::Fit Reference::fit(int x, int y) const {
  const Estimates here = estimates(x, y);
  if (method_ == Demosaic::directional) return {here.smooth};
  const auto [known, is_new] = known_fits_.try_emplace(index(x, y));
  if (!is_new) return known->second;
  double covariance = 0;
  double green_variance = 0;
  double colour_variance = 0;
  double change = 0;
  for (int v = y - 4; v <= y + 4; v += 2) {
    for (int u = x - 4; u <= x + 4; u += 2) {
      const std::array round{estimates(u - 2, v), estimates(u + 2, v), estimates(u, v - 2),
                             estimates(u, v + 2)};
      const double colour = 4 * sample(u, v) - sample(u - 2, v) - sample(u + 2, v) -
                            sample(u, v - 2) - sample(u, v + 2);
      double green = colour + 4 * estimates(u, v).sharp(0.5, 0.5);
      for (const Estimates& near : round) green -= near.sharp(0.5, 0.5);
      covariance += colour * green / 25;
      green_variance += green * green / 25;
      colour_variance += colour * colour / 25;
      change += (std::pow(round[0].smooth - round[1].smooth, 2) +
                 std::pow(round[2].smooth - round[3].smooth, 2)) /
                25;
    }
  }
  const double to_green = std::clamp((covariance + 1e-3) / (colour_variance + 1e-3), 0.0, 2.0);
  const double to_colour = std::clamp((covariance + 1e-3) / (green_variance + 1e-3), 0.0, 2.0);
  const double share = 1 / (1 + std::pow(0.025 * colour_variance / (change + 1e-5), 2));
  return known->second = {std::lerp(here.smooth, here.sharp(to_green, to_colour), share),
                          std::lerp(1.0, to_colour, share)};
}

double Reference::from_differences(int x, int y, int channel) const {
  const double green = sample(x, y) + (site(x, y) == 1 ? 0 : fit(x, y).difference);
  if (channel == 1) return green;
  double sum = 0;
  int count = 0;
  for (int v = y - 1; v <= y + 1; ++v) {
    for (int u = x - 1; u <= x + 1; ++u) {
      if (site(u, v) != channel) continue;
      const Fit near = fit(u, v);
      sum += sample(u, v) + near.gain * (green - (sample(u, v) + near.difference));
      ++count;
    }
  }
  return sum / count;
}

Reference::Colour Reference::pixel(int x, int y) const {
  const Pattern pattern = raw_.format.pattern;
  Colour light{};
  for (int channel = 0; channel < 3; ++channel) {
    if (!is_mosaic(pattern) || site(x, y) == channel) {
      light.at(channel) = sample(x, y, pattern == Pattern::rgb ? channel : 0);
    } else {
      light.at(channel) = std::clamp(
          follows_edges(method_) ? from_differences(x, y, channel) : filtered(x, y, channel), 0.0,
          1.0);
    }
  }
  Colour shown{};
  for (std::size_t row = 0; row < 3; ++row) {
    const double mixed =
        std::inner_product(light.begin(), light.end(), &grade_.matrix.at(3 * row), 0.0);
    shown.at(row) = encoded(std::clamp(mixed, 0.0, 1.0), grade_.gamma);
  }
  return shown;
}

Reference::Colour Reference::colour(double x, double y) const {
  const Size size = raw_.format.size;
  Colour sum{};
  for (const double row : {std::floor(y), std::floor(y) + 1}) {
    for (const double column : {std::floor(x), std::floor(x) + 1}) {
      const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
      if (!(weight > 0 && column >= 0 && row >= 0 && column < size.width && row < size.height))
        continue;
      const Colour corner = pixel(static_cast<int>(column), static_cast<int>(row));
      for (std::size_t channel = 0; channel < 3; ++channel)
        sum.at(channel) += weight * corner.at(channel);
    }
  }
  return sum;
}

}  // namespace stereoscope
