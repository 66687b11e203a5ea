#include "source/stored/frame_matching.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "source/stored/time_matching.hpp"

namespace stereoscope {
namespace {

using Keys = std::vector<std::string>;

/// The runs of digits in a name, without leading zeros; a decimal point stays inside its number.
std::vector<std::string> numbers_in(std::string_view name) {
  std::vector<std::string> numbers;
  for (std::size_t at = name.find_first_of("0123456789"); at != std::string_view::npos;) {
    const std::size_t end = name.find_first_not_of("0123456789.", at);
    std::string_view number = name.substr(at, end - at);
    while (number.size() > 1 && number.starts_with('0') && is_digit(number[1]))
      number.remove_prefix(1);
    numbers.emplace_back(number);
    at = name.find_first_of("0123456789", end);
  }
  return numbers;
}

std::string without_side(const std::string& name) {
  std::string key = to_lower(name);
  for (const std::string_view side : {"left", "right"}) replace_first(key, side);
  return key;
}

/// The last `fields` numbers of each name.
Keys number_keys(const Keys& names, std::size_t fields) {
  return transformed(names, [&](const std::string& name) {
    const std::vector<std::string> numbers = numbers_in(name);
    const auto kept = static_cast<std::ptrdiff_t>(std::min(fields, numbers.size()));
    return join({numbers.end() - kept, numbers.end()}, " ");
  });
}

/// Each name's `field`th number from the end.
Keys one_number_keys(const Keys& names, std::size_t field) {
  return transformed(names, [&](const std::string& name) {
    const std::vector<std::string> numbers = numbers_in(name);
    return field < numbers.size() ? numbers[numbers.size() - 1 - field] : "";
  });
}

/// Nothing unless the keys tell each side's frames apart.
Matches match_equal(const Keys& left, const Keys& right) {
  const auto index = [](const Keys& keys) {
    std::map<std::string_view, std::size_t> positions;
    for (const std::string& key : keys) positions.emplace(key, positions.size());
    return positions;
  };
  const auto right_positions = index(right);
  Matches matches;
  if (index(left).size() != left.size() || right_positions.size() != right.size()) return matches;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (const auto found = right_positions.find(left[i]); found != right_positions.end())
      matches.push_back({i, found->second});
  }
  return matches;
}

std::vector<double> as_times(const Keys& keys) {
  std::vector<double> times;
  for (const std::string& key : keys) {
    const std::optional<double> time = parse_number<double>(key);
    if (!time) return {};
    times.push_back(*time);
  }
  return times;
}

bool has_repeats(const std::vector<double>& times) {
  return std::ranges::adjacent_find(times) != times.end();
}

/// Frames that repeat a time pair in order, which a lost frame upsets. So more pairs by such times
/// are no better than fewer by name, unless the names mostly fail.
bool pairs_enough(const Matches& by_name, const Matches& by_time, bool times_repeat) {
  return (times_repeat ? 2 : 1) * by_name.size() >= by_time.size();
}

Matches match_in_order(const FrameLabels& left, const FrameLabels& right) {
  const bool named = left.names.size() > 1 && right.names.size() > 1;
  if (named && left.count != right.count) {
    throw Error(
        "{} has {} frames and {} has {}, and their names share no number or time. Number them "
        "alike.",
        left.source, left.count, right.source, right.count);
  }
  if (named || left.count != right.count || (left.seconds.size() > 1 && right.seconds.size() > 1)) {
    log::warn("{} and {} share no number or time; pairing their frames in order", left.source,
              right.source);
  }
  Matches matches;
  for (std::size_t i = 0; i < std::min(left.count, right.count); ++i) matches.push_back({i, i});
  return matches;
}

/// Whether names that pair up are to be believed over the times that the frames also have. A
/// counter that each camera keeps for itself slips when a frame is lost, and the times then jump.
bool names_outrank_times(const FrameLabels& left, const FrameLabels& right, const Matches& by_name,
                         TimeMatches& by_time) {
  if (by_time.matches.empty()) return true;
  const bool repeats = has_repeats(left.seconds) || has_repeats(right.seconds);
  if (!pairs_enough(by_name, by_time.matches, repeats) || by_name == by_time.matches) return false;
  const std::vector<double> differences = time_differences(left, right, by_name);
  const double period = shared_period(left.seconds, right.seconds);
  const double usual = median(differences);
  if (std::ranges::any_of(differences,
                          [&](double each) { return std::abs(each - usual) > 0.75 * period; }))
    return false;
  by_time = {};
  if (std::abs(usual) > 0.9 * period) {
    by_time.offset = usual;
    by_time.warning = fmt::format(
        "frames of one number in {} and {} have timestamps {:.3f} s apart. Pairing by number, "
        "which is right if the clocks differ by that",
        left.source, right.source, std::abs(usual));
  }
  return true;
}

void report_repeats(const FrameLabels& side, std::size_t paired) {
  if (paired == side.count || !has_repeats(side.seconds)) return;
  log::warn("{}: some frames repeat the timestamp of the frame before", side.source);
}

}  // namespace

Matches match_names(const Keys& left, const Keys& right) {
  if (left.empty() || right.empty()) return {};
  // The reading of the names that pairs the most frames wins.
  Matches best = match_equal(transformed(left, without_side), transformed(right, without_side));
  const auto consider = [&](Matches matches) {
    if (matches.size() > best.size()) best = std::move(matches);
  };
  const std::size_t fields =
      std::min(numbers_in(left.front()).size(), numbers_in(right.front()).size());
  // Longer keys first: a shorter one might pair frames of different recordings.
  for (std::size_t count = fields; count > 0 && best.empty(); --count) {
    consider(match_equal(number_keys(left, count), number_keys(right, count)));
  }
  const bool by_whole_name = !best.empty();
  for (std::size_t field = 0; field < fields; ++field) {
    const Keys left_keys = one_number_keys(left, field);
    const Keys right_keys = one_number_keys(right, field);
    if (!by_whole_name) consider(match_equal(left_keys, right_keys));
    // Times have many digits; a counter must match exactly.
    constexpr std::size_t least_time_digits = 7;
    if (left_keys.back().size() < least_time_digits) continue;
    const std::vector<double> left_times = as_times(left_keys);
    const std::vector<double> right_times = as_times(right_keys);
    Matches nearest = match_nearest(left_times, right_times);
    if (!pairs_enough(best, nearest, has_repeats(left_times) || has_repeats(right_times)))
      best = std::move(nearest);
  }
  return best;
}

void report_unpaired(const FrameLabels& side, std::size_t eye, const Matches& matches) {
  if (side.count == matches.size()) return;
  std::vector<bool> paired(side.count);
  for (const Match& match : matches) paired[match.at(eye)] = true;
  constexpr std::size_t most_listed = 5;
  Keys listed;
  for (std::size_t i = 0; i < side.count && listed.size() <= most_listed; ++i) {
    if (paired[i]) continue;
    listed.push_back(side.names.empty() ? fmt::format("frame {}", i) : side.names[i]);
  }
  if (listed.size() > most_listed) listed.back() = "...";
  log::warn("{}: {} of {} frames left out, with no partner in the other eye: {}", side.source,
            side.count - matches.size(), side.count, join(listed, ", "));
}

double typical_gap(const std::vector<double>& values) {
  std::vector<double> gaps = steps_between(values);
  std::ranges::sort(gaps);
  return gaps.empty() ? 0 : gaps[(gaps.size() - 1) / 2];
}

std::optional<double> frame_rate(const std::vector<double>& seconds) {
  const double usual = typical_period(seconds);
  if (!(usual > 1e-4 && usual < 3600)) return std::nullopt;
  // The mean undoes rounding: 30 frames a second are 33, 33 and 34 ms apart.
  std::vector<double> gaps = steps_between(seconds);
  std::erase_if(gaps, [&](double gap) { return std::abs(gap - usual) > usual / 4; });
  return static_cast<double>(gaps.size()) / std::accumulate(gaps.begin(), gaps.end(), 0.0);
}

Matches match_frames(const FrameLabels& left, const FrameLabels& right, double* clock_offset) {
  TimeMatches found = match_times(left, right);
  if (found.matches.size() < std::max(left.count, right.count) || found.offset != 0 ||
      has_repeats(left.seconds) || has_repeats(right.seconds)) {
    Matches by_name = match_names(left.names, right.names);
    if (!by_name.empty() && names_outrank_times(left, right, by_name, found))
      found.matches = std::move(by_name);
  }
  if (found.matches.empty()) found = {match_in_order(left, right)};
  if (!found.warning.empty()) log::warn("{}", found.warning);
  for (const std::size_t eye : {0, 1}) {
    report_repeats(eye == 0 ? left : right, found.matches.size());
    report_unpaired(eye == 0 ? left : right, eye, found.matches);
  }
  if (clock_offset != nullptr) *clock_offset = found.offset;
  return found.matches;
}

}  // namespace stereoscope
