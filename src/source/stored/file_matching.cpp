#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/log.hpp"
#include "source/stored/frame_matching.hpp"
#include "source/stored/stream_positions.hpp"
#include "source/stored/time_matching.hpp"

namespace stereoscope {
namespace {

/// One eye's files, and the stream that they were cut from.
struct Stream {
  explicit Stream(const Sequence& sequence)
      : files(sequence.files()),
        usual(usual_count(files)),
        positions(frame_positions(files)),
        slots(file_positions(files).back() + 1) {
    for (const std::optional<std::uint64_t>& place : positions)
      length = place ? *place + 1 : length;
  }

  const std::vector<FileSpan>& files;
  std::optional<std::size_t> usual;
  std::vector<std::optional<std::uint64_t>> positions;
  std::uint64_t slots;       ///< Files, with those that are missing.
  std::uint64_t length = 0;  ///< Frames, likewise.
};

double relative_difference(std::uint64_t one, std::uint64_t other) {
  const auto [low, high] = std::minmax(one, other);
  return high == 0 ? 0 : static_cast<double>(high - low) / static_cast<double>(high);
}

Matches partner_files(const Sequence& left, const Sequence& right) {
  std::array<FrameLabels, 2> eyes;
  const std::array times{file_times(left.files()), file_times(right.files())};
  const Duration origin = times[0].empty() ? Duration() : times[0].front();
  for (const std::size_t eye : {0, 1}) {
    const Sequence& sequence = eye == 0 ? left : right;
    eyes.at(eye) = {sequence.name(), sequence.files().size(), names_of(sequence.files()),
                    to_seconds(times.at(eye), origin)};
  }
  Matches by_name = match_names(eyes[0].names, eyes[1].names);
  const TimeMatches by_time = match_times(eyes[0], eyes[1]);
  if (by_time.matches.size() <= by_name.size()) return by_name;
  if (!by_time.warning.empty()) log::warn("{}", by_time.warning);
  return by_time.matches;
}

/// As when a recorder starts a new file at a size, and the eyes' frames differ in size.
bool are_cut_differently(const Stream& left, const Stream& right, const Matches& partners) {
  if (left.usual && left.usual == right.usual) return false;
  int more_unlike = 0;
  for (const Match& files : partners) {
    const FileSpan& one = left.files[files[0]];
    const FileSpan& other = right.files[files[1]];
    if (one.readable && other.readable && !one.cut_short && !other.cut_short)
      more_unlike += one.count == other.count ? -1 : 1;
  }
  if (more_unlike <= 0 && !(left.usual && right.usual)) return false;
  return left.length == right.length || relative_difference(left.length, right.length) <
                                            relative_difference(left.slots, right.slots);
}

Matches within_files(const Stream& left, const Stream& right, const Matches& partners) {
  Matches matches;
  for (const Match& files : partners) {
    const FileSpan& one = left.files[files[0]];
    const FileSpan& other = right.files[files[1]];
    if (!one.readable || !other.readable) continue;
    for (std::size_t i = 0; i < std::min(one.count, other.count); ++i)
      matches.push_back({one.first + i, other.first + i});
  }
  return matches;
}

Matches along_streams(const Stream& left, const Stream& right) {
  std::map<std::uint64_t, std::size_t> right_frames;
  for (std::size_t i = 0; i < right.positions.size(); ++i) {
    if (right.positions[i]) right_frames.emplace(*right.positions[i], i);
  }
  Matches matches;
  for (std::size_t i = 0; i < left.positions.size(); ++i) {
    const auto found =
        left.positions[i] ? right_frames.find(*left.positions[i]) : right_frames.end();
    if (found != right_frames.end()) matches.push_back({i, found->second});
  }
  return matches;
}

/// With a name for each frame, for the report.
FrameLabels labels_of(const Sequence& sequence) {
  FrameLabels labels{sequence.name(), sequence.count()};
  for (const FileSpan& file : sequence.files()) {
    for (std::size_t i = 0; i < file.count; ++i)
      labels.names.push_back(file.count == 1 ? file.name
                                             : fmt::format("{} frame {}", file.name, i));
  }
  return labels;
}

}  // namespace

Matches match_by_files(const Sequence& left, const Sequence& right) {
  const Stream one(left);
  const Stream other(right);
  const Matches partners = partner_files(left, right);
  Matches matches;
  if (!partners.empty() && !are_cut_differently(one, other, partners)) {
    matches = within_files(one, other, partners);
  } else {
    matches = along_streams(one, other);
    if (one.length != other.length) {
      log::warn("{} and {} share no number or time; pairing their frames in order", left.name(),
                right.name());
    }
  }
  if (matches.empty()) {
    throw Error("no frame of {} has a partner in {} that can be read. Copy the files again.",
                left.name(), right.name());
  }
  if (matches.size() < left.count()) report_unpaired(labels_of(left), 0, matches);
  if (matches.size() < right.count()) report_unpaired(labels_of(right), 1, matches);
  return matches;
}

}  // namespace stereoscope
