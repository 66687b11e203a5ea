#include "health/row_period.hpp"

#include <algorithm>
#include <vector>

#include "core/log.hpp"

namespace stereoscope::health {
namespace {

constexpr std::size_t runs = 96;
constexpr std::size_t run_bytes = 192;
// Whole groups of every packing, so that the bytes this far aside play the same part.
constexpr std::size_t aside = 60;
// A cap on each difference, or the noise in a sample's low byte would drown its high one.
constexpr std::uint8_t unlike = 24;

int run_difference(const std::uint8_t* first, const std::uint8_t* second) {
  std::uint16_t sum = 0;
  for (std::size_t i = 0; i < run_bytes; ++i) {
    const std::uint8_t a = first[i];
    const std::uint8_t b = second[i];
    const auto gap = static_cast<std::uint8_t>((a > b ? a : b) - (a > b ? b : a));
    sum = static_cast<std::uint16_t>(sum + (gap < unlike ? gap : unlike));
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

}  // namespace

std::optional<RowPeriod> other_row_period(std::span<const std::uint8_t> bytes, std::size_t stride) {
  // Two rows of twice the declared length, with their padding.
  const std::size_t count = 9 * stride / 2 + 2 * aside;
  const std::size_t shortest = std::max(3 * aside, stride / 3);
  if (stride < shortest || bytes.size() < 4 * (count + run_bytes)) return std::nullopt;
  const std::vector<double> likeness = likeness_by_distance(bytes, count);
  const auto likest = [&](std::size_t from, std::size_t to) {
    const std::span part = std::span(likeness).subspan(from, to - from);
    return from + static_cast<std::size_t>(std::ranges::max_element(part) - part.begin());
  };
  const std::size_t best = likest(shortest, count - aside);
  const double peak = likeness[best] - std::max(likeness[best - aside], likeness[best + aside]);
  const double declared = std::max(likeness[stride], likeness[2 * stride]);
  // A pattern that repeats along the rows has peaks as high at shorter distances.
  const double rival = std::max(declared, likeness[likest(aside / 2, best / 3)]);
  log::debug("bytes are most alike {} apart: {:.3f}, {:.3f} above their flanks; declared {:.3f}",
             best, likeness[best], peak, declared);
  if (best % stride == 0 || peak < 0.02 || likeness[best] - rival < std::max(0.01, 0.08 * peak))
    return std::nullopt;
  return RowPeriod{best, likeness[best], declared};
}

}  // namespace stereoscope::health
