#pragma once

#include <optional>
#include <stereoscope/source_options.hpp>
#include <stereoscope/view_options.hpp>
#include <string_view>

#include "base/size.hpp"

namespace stereoscope {

/// How a file or stream says that it holds both eyes. All is empty where it says nothing.
struct StatedLayout {
  std::optional<Split> split;
  bool right_first = false;  ///< Of the two parts that `split` gives.
  bool two_tracks = false;   ///< Or two pictures, as in MPO. Track 0 is the left eye's.
  bool mixed = false;        ///< In a way that no split undoes, as rows in turn.

  bool operator==(const StatedLayout&) const = default;
};

/// The tag that holds one of Matroska's names, in any container.
inline constexpr std::string_view stereo_mode_key = "stereo_mode";

/// From one of Matroska's names, as "left_right".
StatedLayout layout_of_stereo_mode(std::string_view name);
/// Empty if it has no split.
std::string_view stereo_mode_of(const StatedLayout& layout);

/// What a picture of this size may say of itself, if it was composed so.
StatedLayout layout_of(const Presentation& presentation, std::size_t eyes, Size canvas);

/// The layout to use: the stated one, unless --split gives another. Logs what was found.
StatedLayout choose_layout(std::optional<Split> given, const StatedLayout& stated,
                           std::string_view source);

}  // namespace stereoscope
