#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/frame.hpp"

// The text files in which data sets list their frames' times.
namespace stereoscope {

enum class TimeList {
  lines,           ///< A line for each frame, in order: seconds, a date, or a clock's ticks.
  numbered_lines,  ///< The same, but a frame's name is its line's number, from 0, as in KITTI.
  euroc,           ///< Rows of nanoseconds and a file's name.
  exported,        ///< Our times.csv.
};

struct ListedTime {
  Duration time{};
  std::optional<FrameStamp> stamp;  ///< Its camera's own id and time, if the list has them.
};

/// An item for each of this eye's frames, whose names have no extension. Throws `DamageError` if
/// the text lacks one.
std::vector<ListedTime> parse_time_list(TimeList kind, std::string_view content,
                                        const std::vector<std::string>& names, std::size_t eye);

}  // namespace stereoscope
