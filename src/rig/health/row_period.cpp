#include "rig/health/row_period.hpp"

#include <algorithm>
#include <vector>

#include "base/log.hpp"

namespace stereoscope::health {
namespace {

constexpr std::size_t runs = 96;
constexpr std::size_t run_bytes = 192;
// Whole groups of every packing, so that the bytes this far aside play the same part.
constexpr std::size_t aside = 60;
// Any difference costs much and a large one little more, or the noise in a sample's low byte would
// drown its high one.
constexpr std::uint8_t least_cost = 10;
constexpr std::uint8_t widest_gap = 20;
constexpr std::uint8_t unlike = least_cost + widest_gap;

int run_difference(const std::uint8_t* first, const std::uint8_t* second) {
  std::uint16_t sum = 0;
  for (std::size_t i = 0; i < run_bytes; ++i) {
    const std::uint8_t a = first[i];
    const std::uint8_t b = second[i];
    const auto gap = static_cast<std::uint8_t>((a > b ? a : b) - (a > b ? b : a));
    const auto cost = static_cast<std::uint8_t>((gap < widest_gap ? gap : widest_gap) +
                                                (gap > 0 ? least_cost : 0));
    sum = static_cast<std::uint16_t>(sum + cost);
  }
  return sum;
}

std::vector<double> likeness_by_distance(std::span<const std::uint8_t> bytes, std::size_t count) {
  std::vector<double> likeness(count, 1);
  const auto room = static_cast<double>(bytes.size() - count - run_bytes);
  for (std::size_t run = 0; run < runs; ++run) {
    // Uneven steps, which no row length keeps in one column.
    const double place =
        (static_cast<double>(run) + static_cast<double>(run * run % 97) / 97) / runs;
    const std::uint8_t* start = &bytes[static_cast<std::size_t>(place * room)];
    for (std::size_t distance = 0; distance < count; ++distance)
      likeness[distance] -=
          run_difference(start, start + distance) / double{unlike * runs * run_bytes};
  }
  return likeness;
}

/// How alike neighbouring rows are. In a mosaic that shows in the greens, a sample to either side.
double next_row_likeness(const std::vector<double>& likeness, std::size_t stride) {
  double best = 0;
  for (const std::size_t sample : {0, 1, 2})
    best = std::max(best, (likeness[stride - sample] + likeness[stride + sample]) / 2);
  return best;
}

}  // namespace

std::optional<RowPeriod> other_row_period(std::span<const std::uint8_t> bytes,
                                          std::size_t declared) {
  const std::size_t shortest = std::max(2 * aside, declared / 3);
  const std::size_t longest = 9 * declared / 4;
  const std::size_t count = 2 * longest + 2 * aside;
  if (declared < shortest || bytes.size() < 4 * (count + run_bytes)) return std::nullopt;
  const std::vector<double> likeness = likeness_by_distance(bytes, count);
  const auto fit = [&](std::size_t stride) {
    return likeness[2 * stride] + next_row_likeness(likeness, stride);
  };
  std::size_t best = declared;
  for (std::size_t stride = shortest; stride <= longest; ++stride) {
    if (fit(stride) > fit(best)) best = stride;
  }
  const auto prominence = [&](std::size_t stride) {
    return next_row_likeness(likeness, stride) - next_row_likeness(likeness, stride + aside);
  };
  // Two rows of a colourful mosaic fit better than one, but one still stands out.
  if (best % 2 == 0 && best / 2 >= shortest && prominence(best / 2) > 0.15 * prominence(best))
    best /= 2;

  const double found = likeness[2 * best];
  const double peak = found - std::max(likeness[2 * best - aside], likeness[2 * best + aside]);
  // A pattern that repeats along the rows is as alike at shorter distances.
  const double along_rows = std::ranges::max(std::span(likeness).subspan(aside, best / 3));
  const double margin = found - std::max(likeness[2 * declared], along_rows);
  log::debug("rows fit best at a stride of {}: {:.3f} alike, {:.3f} above the flanks, {:.3f} ahead",
             best, found, peak, margin);
  if (best == 2 * declared || 2 * best == declared || peak < 0.02 ||
      margin < std::max(0.008, 0.08 * peak))
    return std::nullopt;
  return RowPeriod{best, found, likeness[2 * declared]};
}

}  // namespace stereoscope::health
