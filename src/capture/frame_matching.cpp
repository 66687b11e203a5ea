#include "capture/frame_matching.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace stereoscope {
namespace {

using Matches = std::vector<Match>;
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
  for (const std::string_view side : {"left", "right"}) {
    if (const std::size_t at = key.find(side); at != std::string::npos) key.erase(at, side.size());
  }
  return key;
}

/// The last `fields` numbers of each name.
Keys number_keys(const Keys& names, std::size_t fields) {
  Keys keys;
  for (const std::string& name : names) {
    const std::vector<std::string> numbers = numbers_in(name);
    const auto kept = static_cast<std::ptrdiff_t>(std::min(fields, numbers.size()));
    keys.push_back(join({numbers.end() - kept, numbers.end()}, " "));
  }
  return keys;
}

/// Each name's `field`th number from the end.
Keys one_number_keys(const Keys& names, std::size_t field) {
  Keys keys;
  for (const std::string& name : names) {
    const std::vector<std::string> numbers = numbers_in(name);
    keys.push_back(field < numbers.size() ? numbers[numbers.size() - 1 - field] : "");
  }
  return keys;
}

/// Nothing unless the keys tell each side's frames apart.
Matches match_equal(const Keys& left, const Keys& right) {
  const auto index = [](const Keys& keys) {
    std::map<std::string_view, std::size_t> places;
    for (const std::string& key : keys) places.emplace(key, places.size());
    return places;
  };
  const auto right_places = index(right);
  Matches matches;
  if (index(left).size() != left.size() || right_places.size() != right.size()) return matches;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (const auto found = right_places.find(left[i]); found != right_places.end())
      matches.push_back({i, found->second});
  }
  return matches;
}

/// Pairs times that are each other's nearest, and less than half a period apart.
Matches match_nearest(const std::vector<double>& left, const std::vector<double>& right) {
  Matches matches;
  if (left.empty() || right.empty() || !std::ranges::is_sorted(left) ||
      !std::ranges::is_sorted(right))
    return matches;
  const auto nearest = [](const std::vector<double>& times, double time) {
    auto after = std::ranges::lower_bound(times, time);
    if (after == times.end() || (after != times.begin() && time - after[-1] < *after - time))
      --after;
    return static_cast<std::size_t>(after - times.begin());
  };
  const double left_gap = typical_gap(left);
  const double right_gap = typical_gap(right);
  const double period =
      left_gap > 0 && right_gap > 0 ? std::min(left_gap, right_gap) : std::max(left_gap, right_gap);
  for (std::size_t i = 0; i < left.size(); ++i) {
    const std::size_t j = nearest(right, left[i]);
    if (nearest(left, right[j]) == i && std::abs(left[i] - right[j]) < period / 2)
      matches.push_back({i, j});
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

/// The reading of the names that pairs the most frames.
Matches match_names(const Keys& left, const Keys& right) {
  Keys plain_left;
  Keys plain_right;
  std::ranges::transform(left, std::back_inserter(plain_left), without_side);
  std::ranges::transform(right, std::back_inserter(plain_right), without_side);
  Matches best = match_equal(plain_left, plain_right);
  const auto consider = [&](Matches matches) {
    if (matches.size() > best.size()) best = std::move(matches);
  };
  const std::size_t fields =
      std::min(numbers_in(left.front()).size(), numbers_in(right.front()).size());
  // Longer keys first: a shorter one might pair frames of different takes.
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
    if (left_keys.back().size() >= least_time_digits)
      consider(match_nearest(as_times(left_keys), as_times(right_keys)));
  }
  return best;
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

}  // namespace

double typical_gap(const std::vector<double>& values) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < values.size(); ++i) gaps.push_back(values[i] - values[i - 1]);
  std::ranges::sort(gaps);
  return gaps.empty() ? 0 : gaps[(gaps.size() - 1) / 2];
}

Matches match_frames(const FrameLabels& left, const FrameLabels& right) {
  Matches matches = match_nearest(left.seconds, right.seconds);
  if (matches.empty() && !left.names.empty() && !right.names.empty())
    matches = match_names(left.names, right.names);
  if (matches.empty()) matches = match_in_order(left, right);
  report_unpaired(left, 0, matches);
  report_unpaired(right, 1, matches);
  return matches;
}

}  // namespace stereoscope
