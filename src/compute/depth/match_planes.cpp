#include "compute/depth/match_planes.hpp"

#include "base/error.hpp"

namespace stereoscope::matching {
namespace {

void check_limits(const MatchSetup& setup) {
  const Size size = setup.format.size;
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > MatchSetup::most_side) {
    throw Error(
        "depth needs pictures of at most {0}x{0} pixels, and these have {1}x{2}. Use "
        "binning or a region of the sensor.",
        MatchSetup::most_side, size.width, size.height);
  }
  const auto [least, count] = setup.range;
  if (count < 1 || count > DisparityRange::most_count || least < -MatchSetup::most_side ||
      least > MatchSetup::most_side) {
    throw Error("depth cannot search {} disparities from {}. Give --disparities from 1 to {}.",
                count, least, DisparityRange::most_count);
  }
}

}  // namespace

Planes::Planes(const MatchSetup& match, std::uint8_t* memory)
    : setup(match),
      width(match.vertical ? match.format.size.height : match.format.size.width),
      height(match.vertical ? match.format.size.width : match.format.size.height),
      pitch((divide_up(width, block) + 2) * block) {
  check_limits(match);
  const auto place = [&]<typename Value>(Value*& plane, int count) {
    constexpr int alignment = 256;
    if (memory != nullptr) plane = reinterpret_cast<Value*>(memory + bytes);
    bytes += static_cast<std::size_t>(divide_up(count, alignment)) * alignment * sizeof(Value);
  };
  const auto place_planes = [&](auto*&... planes) { (place(planes, cells()), ...); };
  for (std::size_t k = 0; k < 2; ++k) {
    place_planes(grey.at(k), detail.at(k));
    place(clear_rows.at(k), height);
    place(clear_columns.at(k), width);
  }
  for (std::size_t k = 0; k < 3; ++k) place_planes(colour.at(k), terms.at(k), row_sums.at(k));
  place_planes(jump_from_above, jump_from_left, winners, claims, checked, filled, trust, smooth,
               agreement, refined, confidence);
}

}  // namespace stereoscope::matching
