#include "io/frames/name_times.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/name_stamp.hpp"

namespace stereoscope {
namespace {

using Stamps = std::vector<NameStamp>;
using Numbers = std::vector<std::int64_t>;

constexpr std::size_t nanosecond_digits = 9;
/// Names that step by less are counters.
constexpr std::int64_t shortest_period_ns = 900'000;

bool is_dated(StampForm form) { return form == StampForm::date || form == StampForm::epoch; }

/// Where a name's `run`th run of digits begins.
std::size_t run_begin(std::string_view name, std::size_t run) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (is_digit(name[at]) && (at == 0 || !is_digit(name[at - 1])) && run-- == 0) return at;
  }
  return std::string_view::npos;
}

/// Between the values that differ, in rising order.
Numbers steps_of(const Numbers& values) { return steps_between(sorted_unique(values)); }

std::int64_t number_in(std::string_view digits) {
  return parse_number<std::int64_t>(digits.substr(0, nanosecond_digits)).value_or(0);
}

/// With each fraction padded to `width` digits: in front, as a count of subunits, or else behind.
Numbers times_of(const Stamps& stamps, std::size_t width = 0) {
  Numbers times;
  for (const NameStamp& stamp : stamps) {
    std::int64_t part = number_in(stamp.fraction);
    for (std::size_t i = width > 0 ? width : stamp.fraction.size(); i < nanosecond_digits; ++i)
      part *= 10;
    times.push_back(stamp.whole * stamp.unit_ns + part * stamp.unit_ns / second_ns);
  }
  return times;
}

double unevenness(const Numbers& times) {
  double sum = 0;
  for (const std::int64_t step : steps_of(times))
    sum += static_cast<double>(step) * static_cast<double>(step);
  return sum;
}

/// What the digits after the whole units look like, over all the names.
struct Fractions {
  explicit Fractions(const Stamps& stamps) {
    std::vector<std::pair<std::int64_t, std::int64_t>> parts;
    for (const NameStamp& stamp : stamps) {
      const std::string_view digits = stamp.fraction;
      parts.emplace_back(stamp.whole, number_in(digits));
      if (digits.empty()) continue;
      after_point = stamp.after_point;
      narrowest = std::min(narrowest, digits.size());
      widest = std::max(widest, digits.size());
      leading_zero = leading_zero || (digits.size() > 1 && digits.starts_with('0'));
      trailing_zero = trailing_zero || (digits.size() > 1 && digits.ends_with('0'));
    }
    parts = sorted_unique(std::move(parts));
    std::size_t ones = 0;
    std::size_t short_steps = 0;
    std::size_t restarts = 0;
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const std::int64_t step = parts[i].second - parts[i - 1].second;
      ones += step == 1 ? 1 : 0;
      short_steps += step >= 1 && step <= 4 ? 1 : 0;
      restarts += step <= 0 ? 1 : 0;
      carries = carries || (parts[i].first - parts[i - 1].first == 1 && parts[i].second == 0 &&
                            (parts[i - 1].second == 9 || parts[i - 1].second == 99));
    }
    // Two eyes a millisecond apart make half the steps ones. A counter's other steps are short too.
    const std::size_t steps = parts.size() - 1;
    count_up = ones > 0 && 2 * ones >= steps && 4 * short_steps >= 3 * (steps - restarts);
  }

  /// As 0.05, 0.1, 0.15.
  [[nodiscard]] bool are_trimmed() const { return narrowest < widest && leading_zero; }

  bool after_point = false;
  std::size_t narrowest = std::string_view::npos;
  std::size_t widest = 0;
  bool leading_zero = false;
  bool trailing_zero = false;
  bool count_up = false;  ///< Mostly by one.
  bool carries = false;   ///< From .9 or .99 to the next whole unit.
};

bool is_counter(const Fractions& fractions, StampForm form) {
  const std::size_t widest = fractions.widest;
  if (fractions.are_trimmed()) return false;
  if (!fractions.after_point)
    return fractions.count_up || widest > nanosecond_digits || (widest != 3 && widest < 6);
  if (!fractions.count_up) return false;
  // Tenths and hundredths of a second count up by one too.
  const bool unpadded = fractions.narrowest < widest && fractions.trailing_zero;
  return widest > 2 || unpadded || (form == StampForm::seconds && !fractions.carries);
}

/// ROS's sec and nsec are often written without padding, so that .50000000 is 0.05.
Numbers times_with_fractions(const Stamps& stamps, const Fractions& fractions) {
  const std::size_t width = fractions.widest > 6 ? nanosecond_digits : fractions.widest;
  if (fractions.leading_zero || fractions.widest > nanosecond_digits || width % 3 != 0)
    return times_of(stamps);
  if (!fractions.after_point) return times_of(stamps, width);
  if (fractions.narrowest == fractions.widest || width != fractions.widest) return times_of(stamps);
  const Numbers counted = times_of(stamps, width);
  const Numbers decimal = times_of(stamps);
  return fractions.trailing_zero || unevenness(counted) < unevenness(decimal) ? counted : decimal;
}

/// Only a steady rate tells a clock's ticks from other long numbers, and suggests their unit.
bool find_tick_unit(Stamps& stamps, std::string& assumed_unit) {
  const Numbers values = transformed(stamps, &NameStamp::whole);
  const Numbers steps = steps_of(values);
  const std::int64_t usual = median(steps);
  const auto steady = std::ranges::count_if(
      steps, [&](std::int64_t step) { return std::abs(step - usual) <= usual / 4; });
  if (steps.size() < 2 || 5 * steady < 3 * std::ssize(steps)) return false;
  if (std::ranges::count(stamps, 0, &NameStamp::unit_ns) == 0) return true;
  const std::int64_t largest = std::ranges::max(values);
  const bool round =
      std::ranges::all_of(values, [](std::int64_t each) { return each % 1000 == 0; });
  const bool nanoseconds = usual >= 2'000'000 && usual <= 2 * second_ns;
  const bool microseconds = usual >= 2000 && usual < 2'000'000 && !round && largest >= 1'000'000 &&
                            largest < second_ns * 1'000'000;
  if (!nanoseconds && !microseconds) return false;
  for (NameStamp& stamp : stamps) stamp.unit_ns = nanoseconds ? 1 : 1000;
  assumed_unit = nanoseconds ? "nanoseconds" : "microseconds";
  return true;
}

void pass_midnight(Numbers& times) {
  constexpr std::int64_t hour = 3600 * second_ns;
  const Numbers steps = steps_of(times);
  if (steps.empty() || std::ranges::max(steps) < 20 * hour) return;
  for (std::int64_t& time : times) time += time < 12 * hour ? 24 * hour : 0;
}

/// Empty if the stamps are not times after all.
Numbers to_times(Stamps& stamps, StampForm form, std::string& assumed_unit) {
  if (form == StampForm::ticks && !find_tick_unit(stamps, assumed_unit)) return {};
  const bool dated = is_dated(form);
  const Fractions fractions(stamps);
  const bool has_counter = fractions.widest > 0 && is_counter(fractions, form);
  if (!dated && form != StampForm::ticks && (has_counter || fractions.widest == 0)) return {};
  if (has_counter) {
    for (NameStamp& stamp : stamps) {
      stamp.fraction = {};
      stamp.end = stamp.whole_end;
    }
  }
  Numbers times = has_counter || fractions.widest == 0 ? times_of(stamps)
                                                       : times_with_fractions(stamps, fractions);
  if (form == StampForm::clock) pass_midnight(times);
  if (times.size() == 1) return dated ? times : Numbers();
  // Both eyes may lie in one folder, with each time twice. A recording's time is in every name.
  const Numbers steps = steps_of(times);
  const std::size_t least =
      has_counter && fractions.widest > 1 ? times.size() : (times.size() + 1) / 2;
  if (steps.empty() || steps.size() + 1 < least) return {};
  // Ticks since a computer started can look like a date, but would be hours apart.
  constexpr std::int64_t minute = 60 * second_ns;
  if (form == StampForm::epoch && fractions.widest == 0 && median(steps) > 90 * minute &&
      median(steps) % minute != 0)
    return {};
  const std::int64_t long_step = quantile(steps, 0.75);
  const bool counts_units =
      fractions.widest == 0 && stamps[0].unit_ns < second_ns && long_step == stamps[0].unit_ns;
  return long_step < shortest_period_ns || counts_units ? Numbers() : times;
}

/// The runs of letters and of digits, less those that name an eye: left, R, imgL, cam0.
std::string without_eye(std::string_view text) {
  std::string spaced;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool capital_side = i > 0 && text[i - 1] >= 'a' && (text[i] == 'L' || text[i] == 'R');
    if (capital_side || (i > 0 && is_digit(text[i]) != is_digit(text[i - 1]))) spaced += ' ';
    spaced += text[i];
  }
  spaced = to_lower(spaced);
  std::string kept;
  std::string_view last;
  for (const std::string_view word : split(spaced, "_-=., ")) {
    const bool side =
        word == "l" || word == "r" || contains(word, "left") || contains(word, "right");
    const bool camera = last.ends_with("cam") || last == "camera" || last == "eye";
    if (!side && !(camera && word.size() == 1)) kept.append(word) += ' ';
    last = word;
  }
  return kept;
}

/// Whether the times run on from one recording, day or count to the next, as the text before them
/// goes.
bool follow_natural_order(const std::vector<std::string>& names, const NameTimes& found) {
  std::map<std::string, std::vector<Duration>, decltype(&natural_less)> recordings(natural_less);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string start(names[i].begin(), std::ranges::mismatch(names[i], found.rests[i]).in1);
    recordings[without_eye(start)].push_back(*found.times[i]);
  }
  Duration latest = Duration::min();
  for (const auto& [start, times] : recordings) {
    if (std::ranges::min(times) < latest) return false;
    latest = std::ranges::max(times);
  }
  return true;
}

/// Whole seconds that several frames of one eye share say neither their pace nor their partners.
bool are_too_coarse(const NameTimes& found) {
  std::map<Duration, std::string> rests;
  bool shared = false;
  for (std::size_t i = 0; i < found.times.size(); ++i) {
    if (!found.times[i]) continue;
    if (found.times[i]->count() % second_ns != 0) return false;
    const std::string rest = without_eye(found.rests[i]);
    shared = shared || rests.emplace(*found.times[i], rest).first->second != rest;
  }
  return shared;
}

std::string digit_shape(std::string name) {
  std::ranges::replace_if(name, is_digit, '0');
  return name;
}

/// As 20240501_000001, which is a valid time of day as far as 20240501_000060.
bool is_date_and_counter(const std::vector<std::string>& names, const NameTimes& found,
                         const Stamps& stamps, const Numbers& times) {
  std::set<std::string> stray_shapes;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!found.times[i]) stray_shapes.insert(digit_shape(names[i]));
  }
  bool in_first_minute = true;
  for (std::size_t i = 0, next = 0; i < names.size(); ++i) {
    if (!found.times[i]) continue;
    if (stray_shapes.contains(digit_shape(names[i]))) return true;
    const NameStamp& stamp = stamps[next++];
    in_first_minute = in_first_minute && stamp.fraction.empty() &&
                      names[i].substr(stamp.whole_end - 6, 4) == "0000";
  }
  const Numbers steps = steps_of(times);
  return in_first_minute && !steps.empty() && std::ranges::min(steps) < 60 * second_ns;
}

std::optional<NameTimes> read_names(const std::vector<std::string>& names, std::size_t run,
                                    StampForm form) {
  // A stray such as preview.png must not cost the others their times.
  const bool dated = is_dated(form);
  const std::size_t most_strays = dated ? names.size() / 4 : 0;
  Stamps stamps;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t begin = run_begin(names[i], run);
    const auto stamp =
        begin == std::string_view::npos ? std::nullopt : read_stamp(names[i], begin, form);
    if (stamp) {
      stamps.push_back(*stamp);
      owners.push_back(i);
    } else if (i + 1 - stamps.size() > most_strays) {
      return std::nullopt;
    }
  }
  NameTimes found{std::vector<std::optional<Duration>>(names.size()), names};
  const Numbers times = to_times(stamps, form, found.assumed_unit);
  if (times.empty()) return std::nullopt;
  std::set<std::string_view> starts;
  for (std::size_t i = 0; i < times.size(); ++i) {
    found.times[owners[i]] = std::chrono::nanoseconds(times[i]);
    found.rests[owners[i]].replace(stamps[i].begin, stamps[i].end - stamps[i].begin, " ");
    starts.insert(std::string_view(names[owners[i]]).substr(0, stamps[i].begin));
  }
  found.counted = starts.size() == times.size();
  if (dated && are_too_coarse(found)) return std::nullopt;
  if (form == StampForm::date && is_date_and_counter(names, found, stamps, times))
    return std::nullopt;
  return found;
}

}  // namespace

std::string frame_name(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  const bool is_number = extension.find_first_not_of(".0123456789") == std::string::npos;
  return (is_number ? path.filename() : path.stem()).string();
}

std::optional<NameTimes> times_in_names(const std::vector<std::string>& names) {
  constexpr std::size_t most_runs = 16;
  if (names.empty()) return std::nullopt;
  for (const StampForm form : {StampForm::date, StampForm::epoch, StampForm::clock,
                               StampForm::seconds, StampForm::ticks}) {
    for (std::size_t run = 0; run < most_runs; ++run) {
      std::optional<NameTimes> found = read_names(names, run, form);
      if (!found) continue;
      // Without a date, a number only might be a time, and so cannot overrule the rest of the name.
      if (!is_dated(form) && !follow_natural_order(names, *found)) return std::nullopt;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace stereoscope
