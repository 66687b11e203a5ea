#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace stereoscope {

/// What tells one eye's stored frames apart. Each list is empty, or has an item for every frame.
struct FrameLabels {
  std::string source;
  std::size_t count = 0;
  std::vector<std::string> names;
  std::vector<double> seconds;
};

/// A left frame's index and a right frame's.
using Match = std::array<std::size_t, 2>;

/// Pairs frames by name, by the numbers or times in them, or else in order. Frames left without a
/// partner are reported. Throws if nothing pairs.
std::vector<Match> match_frames(const FrameLabels& left, const FrameLabels& right);

/// The median step from one value to the next; 0 for fewer than two.
double typical_gap(const std::vector<double>& values);

}  // namespace stereoscope
