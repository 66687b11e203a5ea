#include <algorithm>
#include <numeric>
#include <set>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/name_times.hpp"
#include "source/stored/frame_matching.hpp"
#include "source/stored/stream_positions.hpp"
#include "source/stored/time_matching.hpp"

namespace stereoscope {
namespace {

using Words = std::vector<std::string>;
using FramePositions = std::vector<std::optional<std::uint64_t>>;

/// The runs of letters and the runs of digits, in lower case.
Words words_in(const std::string& name) {
  Words words;
  char last = ' ';
  for (const char c : to_lower(name)) {
    const auto is_letter = [](char each) { return each >= 'a' && each <= 'z'; };
    const bool runs_on = is_digit(c) ? is_digit(last) : is_letter(last);
    last = c;
    if (!is_digit(c) && !is_letter(c)) continue;
    if (!runs_on) words.emplace_back();
    words.back() += c;
  }
  return words;
}

/// Whether each name is the right eye's, by its word at `place`; empty if that does not say.
std::vector<bool> sides_at(const std::vector<Words>& names, std::size_t place) {
  std::set<std::string> seen;
  std::size_t changes = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (place >= names[i].size()) return {};
    seen.insert(names[i][place]);
    if (seen.size() > 2) return {};
    changes += i > 0 && names[i][place] != names[i - 1][place] ? 1 : 0;
  }
  if (seen.size() != 2) return {};
  const std::string& left = *seen.begin();
  const std::string& right = *seen.rbegin();
  const std::string both = left + ' ' + right;
  const bool cameras =
      place > 0 && names.front()[place - 1].starts_with("cam") && (both == "0 1" || both == "1 2");
  const bool says_sides =
      cameras || both == "l r" || (contains(left, "left") && contains(right, "right"));
  const bool alternates = changes > 1 && 3 * changes >= names.size() &&
                          (both == "0 1" || both == "1 2" || both == "a b" ||
                           (left.ends_with('l') && right.ends_with('r')));
  std::vector<bool> is_right;
  for (std::size_t i = 0; (says_sides || alternates) && i < names.size(); ++i)
    is_right.push_back(names[i][place] == right);
  return is_right;
}

/// From names such as 0007_left and 0007_right, or 0007_0 and 0007_1.
std::vector<bool> sides_in(Words names) {
  if (const std::optional<NameTimes> timed = times_in_names(names)) names = timed->rests;
  const std::vector<Words> words = transformed(names, words_in);
  for (std::size_t place = words.empty() ? 0 : words.front().size(); place-- > 0;) {
    if (std::vector<bool> sides = sides_at(words, place); !sides.empty()) return sides;
  }
  return {};
}

/// Each frame with the next, where `belong_together` says so of the first of them.
template <typename Test>
Matches neighbours(std::size_t count, const Test& belong_together) {
  Matches matches;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    if (!belong_together(i)) continue;
    matches.push_back({i, i + 1});
    ++i;
  }
  return matches;
}

Matches by_sides(const FrameLabels& frames, const std::vector<bool>& is_right,
                 const FramePositions& positions) {
  std::array<FrameLabels, 2> eyes;
  std::array<std::vector<std::size_t>, 2> indices;
  const bool timed = !frames.seconds.empty();
  for (std::size_t i = 0; i < frames.count; ++i) {
    const std::size_t eye = is_right[i] ? 1 : 0;
    indices.at(eye).push_back(i);
    eyes.at(eye).names.push_back(frames.names[i]);
    if (timed) eyes.at(eye).seconds.push_back(frames.seconds[i]);
  }
  const double period = shared_period(eyes[0].seconds, eyes[1].seconds);
  Matches in_turn = neighbours(frames.count, [&](std::size_t i) {
    if (is_right[i] || !is_right[i + 1]) return false;
    if (timed) return period == 0 || frames.seconds[i + 1] - frames.seconds[i] < 0.75 * period;
    return positions[i] && positions[i + 1] == *positions[i] + 1;
  });
  Matches alike = timed ? match_nearest(eyes[0].seconds, eyes[1].seconds)
                        : match_names(eyes[0].names, eyes[1].names);
  if (alike.empty() || (timed && alike.size() <= in_turn.size())) return in_turn;
  for (Match& match : alike) match = {indices[0][match[0]], indices[1][match[1]]};
  return alike;
}

/// A left eye has an even place. But where plain order leaves no frame over and no gap inside a
/// pair, the gaps may as well be pauses, or shots that were deleted.
Matches by_positions(const FrameLabels& frames, const FramePositions& positions) {
  const auto adjacent = [&](std::size_t i) {
    return positions[i] && positions[i + 1] == *positions[i] + 1;
  };
  const auto is_even = [&](std::size_t i) { return positions[i].value_or(0) % 2 == 0; };
  Matches plain = neighbours(frames.count, adjacent);
  if (2 * plain.size() != frames.count)
    return neighbours(frames.count, [&](std::size_t i) { return is_even(i) && adjacent(i); });
  const auto odd =
      std::ranges::find_if(plain, [&](const Match& pair) { return !is_even(pair[0]); });
  if (odd != plain.end()) {
    const std::size_t frame = odd->front();
    log::warn(
        "{}: the gap before {} would hold an odd number of frames. Pairing in plain order; if a "
        "frame was lost there, the eyes are swapped after it",
        frames.source, frames.names.empty() ? fmt::format("frame {}", frame) : frames.names[frame]);
  }
  return plain;
}

/// Nothing if the times are too uneven to tell.
std::optional<Matches> by_times(const FrameLabels& frames) {
  const std::vector<double>& seconds = frames.seconds;
  if (seconds.size() < 4) return std::nullopt;
  const std::vector<double> gaps = steps_between(seconds);
  std::vector<double> double_gaps;
  for (std::size_t i = 2; i < seconds.size(); ++i)
    double_gaps.push_back(seconds[i] - seconds[i - 2]);
  const double short_gap = quantile(gaps, 0.2);
  const double period = quantile(double_gaps, 0.25);
  // Partners that were taken together lie closer than one pair and the next.
  const auto close = std::ranges::count_if(gaps, [&](double gap) { return gap < 0.35 * period; });
  if (short_gap < 0.3 * period && 10 * close >= 3 * std::ssize(gaps)) {
    return neighbours(seconds.size(), [&](std::size_t i) {
      return gaps[i] < period / 2 && (i + 1 == gaps.size() || gaps[i] <= gaps[i + 1]);
    });
  }
  // Whatever the delay between the eyes, a lost frame leaves a gap in one of them.
  if (std::ranges::max(double_gaps) < 1.25 * period)
    return neighbours(seconds.size(), [](std::size_t /*frame*/) { return true; });
  std::vector<double> usual = gaps;
  std::erase_if(usual, [&](double gap) { return gap > 1.6 * short_gap; });
  const double sum = std::accumulate(usual.begin(), usual.end(), 0.0);
  const auto count = static_cast<double>(usual.size());
  if (count < 0.55 * static_cast<double>(gaps.size())) return std::nullopt;
  const Positions positions = positions_by_time(seconds, sum / count);
  if (positions.empty()) return std::nullopt;
  return by_positions(frames, FramePositions(positions.begin(), positions.end()));
}

/// Where whole files hold whole pairs, each starts with a left eye, whatever was lost before it.
FramePositions positions_for_pairs(const std::vector<FileSpan>& files) {
  const auto has_whole_pairs = [&](const FileSpan& file) {
    return !file.readable || file.cut_short || file.count % 2 == 0 ||
           (&file == &files.back() && file.count > 1);
  };
  const std::optional<std::size_t> usual = usual_count(files);
  if (usual ? *usual % 2 != 0 : !std::ranges::all_of(files, has_whole_pairs))
    return frame_positions(files);
  FramePositions positions;
  std::uint64_t next = 0;
  for (const FileSpan& file : files) {
    next = round_up(next, 2);
    for (std::size_t frame = 0; frame < file.count; ++frame)
      positions.push_back(file.readable ? std::optional(next++) : std::nullopt);
  }
  return positions;
}

void warn_of_gaps(const FrameLabels& frames, const FramePositions& positions) {
  const double period = typical_period(frames.seconds);
  for (std::size_t i = 1; i < frames.seconds.size(); ++i) {
    const bool explained =
        !positions[i] || !positions[i - 1] || *positions[i] != *positions[i - 1] + 1;
    if (explained || frames.seconds[i] - frames.seconds[i - 1] < 1.75 * period) continue;
    return log::warn(
        "{}: its timestamps are uneven, with a gap before frame {}. If a frame was lost there, the "
        "eyes are swapped after it",
        frames.source, i);
  }
}

void report(const FrameLabels& frames, const Matches& matches, bool sides_known) {
  Matches paired;
  for (const Match& match : matches) {
    for (const std::size_t frame : match) paired.push_back({frame, frame});
  }
  if (paired.size() == frames.count) return;
  if (paired.size() + 1 == frames.count && !sides_known && matches.back()[1] + 2 == frames.count) {
    log::warn("{}: the last frame has no partner and is not shown", frames.source);
  } else {
    report_unpaired(frames, 0, paired);
  }
  if (sides_known || frames.names.empty()) return;
  // Nothing can be missing before number 0.
  if (const std::string& first = frames.names.front();
      first.find_first_of("123456789") != std::string::npos) {
    log::warn("{}: if a frame is missing before {}, the eyes may be swapped", frames.source, first);
  }
}

Matches by_order(const FrameLabels& frames, const std::vector<FileSpan>& files,
                 const FramePositions& positions) {
  if (std::optional<Matches> timed = by_times(frames)) return *timed;
  warn_of_gaps(frames, positions);
  const auto lost = std::ranges::find_if(
      files, [&](const FileSpan& file) { return file.readable && !positions[file.first]; });
  if (lost != files.end()) {
    log::warn(
        "{}: an unknown number of frames is missing before {}, so the eyes cannot be told apart "
        "from there on. Play those files by themselves",
        frames.source, lost->name);
  }
  return by_positions(frames, positions);
}

}  // namespace

Matches match_alternate(const FrameLabels& frames, const std::vector<FileSpan>& files) {
  const FramePositions positions = positions_for_pairs(files);
  const std::vector<bool> is_right = sides_in(frames.names);
  Matches matches =
      is_right.empty() ? by_order(frames, files, positions) : by_sides(frames, is_right, positions);
  if (frames.count > 1) report(frames, matches, !is_right.empty());
  return matches;
}

}  // namespace stereoscope
