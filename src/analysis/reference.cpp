#include "analysis/reference.hpp"

#include <algorithm>
#include <cmath>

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
  return length - 1 - std::abs(length - 1 - std::abs(position));
}

double sample(const RawView& raw, int x, int y, int channel) {
  const RawFormat& format = raw.format;
  const std::size_t index = reflect(x, format.size.width) * format.channels() + channel;
  const std::uint8_t* row = raw.row(reflect(y, format.size.height));
  const int value = format.bits == 8 ? row[index] : row[2 * index] + 256 * row[2 * index + 1];
  return std::min(1.0, static_cast<double>(value) / format.white());
}

double convolve(const RawView& raw, const Filter& filter, bool transposed, int x, int y) {
  double sum = 0;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      const double weight = transposed ? filter.at(column).at(row) : filter.at(row).at(column);
      if (weight != 0) sum += weight * sample(raw, x + column - 2, y + row - 2, 0);
    }
  }
  return std::clamp(sum / 8, 0.0, 1.0);
}

double demosaiced(const RawView& raw, Demosaic method, int x, int y, int channel) {
  const RawFormat& format = raw.format;
  if (x < 0 || y < 0 || x >= format.size.width || y >= format.size.height) return 0;
  if (!is_mosaic(format.pattern))
    return sample(raw, x, y, format.pattern == Pattern::rgb ? channel : 0);

  const auto site = [&](int column, int row) {
    return name_of(format.pattern)[2 * (row % 2) + column % 2];
  };
  const char wanted = std::string_view("rgb")[channel];
  const Filters& filters = method == Demosaic::bilinear ? bilinear : malvar;
  if (site(x, y) == wanted) return sample(raw, x, y, 0);
  if (wanted == 'g') return convolve(raw, filters.green, false, x, y);
  if (site(x, y) != 'g') return convolve(raw, filters.opposite, false, x, y);
  return convolve(raw, filters.from_row, site(x + 1, y) != wanted, x, y);
}

}  // namespace

std::array<double, 3> reference_colour(const RawView& raw, Demosaic method, double x, double y) {
  std::array<double, 3> colour{};
  if (!(x > -1 && y > -1 && x < raw.format.size.width && y < raw.format.size.height)) return colour;
  for (const double row : {std::floor(y), std::floor(y) + 1}) {
    for (const double column : {std::floor(x), std::floor(x) + 1}) {
      const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
      for (int channel = 0; channel < 3 && weight > 0; ++channel) {
        colour.at(channel) += weight * demosaiced(raw, method, static_cast<int>(column),
                                                  static_cast<int>(row), channel);
      }
    }
  }
  return colour;
}

}  // namespace stereoscope
