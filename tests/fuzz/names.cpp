// What is read from names: formats, and the numbers and times that pair frames.
#include <algorithm>

#include "base/passwords.hpp"
#include "base/text.hpp"
#include "fuzzing.hpp"
#include "image/pixel_format.hpp"
#include "io/frames/format_choice.hpp"
#include "io/frames/name_times.hpp"
#include "source/stored/frame_matching.hpp"

void stereoscope::fuzz(std::string_view input) {
  std::array<FrameLabels, 2> sides;
  for (const std::string_view name : split(input, "\n")) {
    options_in_name(name);
    pixel_format_named(name);
    hide_passwords(name);
    FrameLabels& side = sides.at(sides[0].count > sides[1].count ? 1 : 0);
    side.names.emplace_back(name);
    ++side.count;
  }
  if (sides[1].count == 0) return;
  for (FrameLabels& side : sides) std::ranges::sort(side.names, natural_less);
  for (FrameLabels& side : sides) {
    const std::optional<NameTimes> named = times_in_names(side.names);
    for (std::size_t i = 0; named && i < side.count; ++i)
      side.seconds.push_back(to_milliseconds(named->times[i].value_or(Duration())) / 1000);
  }
  for (const Match& match : match_frames(sides[0], sides[1])) {
    if (match[0] >= sides[0].count || match[1] >= sides[1].count) std::abort();
  }
}
