#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace stereoscope {

class Sequence;
struct FileSpan;

/// What tells one eye's stored frames apart. Each list is empty, or has an item for every frame.
struct FrameLabels {
  std::string source;
  std::size_t count = 0;
  std::vector<std::string> names;
  std::vector<double> seconds;
  /// When each frame was stored, in seconds on a clock that both eyes share.
  std::vector<double> arrivals;
  /// Damage takes what was stored together, so its gaps say nothing about the clocks.
  bool damaged = false;
};

/// A left frame's index and a right frame's.
using Match = std::array<std::size_t, 2>;
using Matches = std::vector<Match>;

/// Pairs frames by time, by name or the numbers in names, or else in order. Frames left without a
/// partner are reported, and so are clocks that differ. Throws if nothing pairs. `clock_offset`
/// gets the seconds by which the right eye's clock was taken to be ahead.
Matches match_frames(const FrameLabels& left, const FrameLabels& right,
                     double* clock_offset = nullptr);

/// Pairs the frames of a stream that has the eyes in turn, left first. Its names and times tell
/// where frames are missing. Frames left without a partner are reported.
Matches match_alternate(const FrameLabels& frames, const std::vector<FileSpan>& files);

/// Pairs frames that have no names or times of their own, because files hold several. A file that
/// is missing, empty or cut short shifts nothing. Frames left without a partner are reported.
Matches match_by_files(const Sequence& left, const Sequence& right);

/// By name alone, and without a report. Empty if the names share nothing.
Matches match_names(const std::vector<std::string>& left, const std::vector<std::string>& right);

/// Warns of this eye's frames that are in no match.
void report_unpaired(const FrameLabels& side, std::size_t eye, const Matches& matches);

/// The median step from one value to the next; 0 for fewer than two.
double typical_gap(const std::vector<double>& values);

/// Frames a second, without regard to gaps and repeated times. Nothing if that is absurd.
std::optional<double> frame_rate(const std::vector<double>& seconds);

}  // namespace stereoscope
