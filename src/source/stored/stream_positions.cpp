#include "source/stored/stream_positions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/name_times.hpp"
#include "source/stored/time_matching.hpp"

namespace stereoscope {
namespace {

using Words = std::vector<std::string>;

struct NameNumber {
  std::uint64_t value;
  std::string_view before;
};

/// The `field`th run of digits from the end.
std::optional<NameNumber> number_in(std::string_view name, std::size_t field) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::size_t most_digits = 12;
  for (;; --field) {
    name = name.substr(0, name.find_last_of(digits) + 1);
    if (name.empty()) return std::nullopt;
    const std::string_view run = name.substr(name.find_last_not_of(digits) + 1);
    name.remove_suffix(run.size());
    if (field > 0) continue;
    const auto value = parse_number<std::uint64_t>(run);
    if (!value || run.size() > most_digits) return std::nullopt;
    return NameNumber{*value, name};
  }
}

/// Empty unless this number rises in steps of one size, or multiples of it. With `may_restart`, it
/// may start again where the name before it changes.
Positions positions_by_number(const Words& names, std::size_t field, bool may_restart) {
  std::vector<NameNumber> numbers;
  for (const std::string& name : names) {
    const std::optional<NameNumber> number = number_in(name, field);
    if (!number) return {};
    numbers.push_back(*number);
  }
  const auto starts_recording = [&](std::size_t i) {
    return may_restart && numbers[i].before != numbers[i - 1].before;
  };
  std::uint64_t step = 0;
  std::uint64_t least_step = ~std::uint64_t{0};
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    if (starts_recording(i)) continue;
    if (numbers[i].value <= numbers[i - 1].value) return {};
    step = std::gcd(step, numbers[i].value - numbers[i - 1].value);
    least_step = std::min(least_step, numbers[i].value - numbers[i - 1].value);
  }
  if (step != least_step) return {};
  // Of two files, one step may be any number of lost ones.
  if (numbers.size() == 2 && step < 10) step = 1;
  const std::uint64_t lowest = std::ranges::min(numbers, {}, &NameNumber::value).value;
  Positions positions;
  std::uint64_t start = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    // Each recording starts with a left eye.
    if (i > 0 && starts_recording(i)) start = round_up(positions.back() + 1, 2);
    positions.push_back(start + (numbers[i].value - lowest) / step);
  }
  return positions;
}

}  // namespace

std::vector<double> to_seconds(const std::vector<Duration>& times, Duration origin) {
  return transformed(times, [&](Duration time) { return to_milliseconds(time - origin) / 1000; });
}

Words names_of(const std::vector<FileSpan>& files) { return transformed(files, &FileSpan::name); }

std::vector<Duration> file_times(const std::vector<FileSpan>& files) {
  std::vector<Duration> times;
  const std::optional<NameTimes> named = times_in_names(names_of(files));
  if (!named) return {};
  for (const std::optional<Duration>& time : named->times) {
    if (!time) return {};
    times.push_back(*time);
  }
  return times;
}

Positions positions_by_time(const std::vector<double>& seconds, double period) {
  if (seconds.empty() || !(period > 0)) return {};
  constexpr double most_periods = 1e9;
  Positions positions{0};
  for (const double gap : steps_between(seconds)) {
    const double periods = gap / period;
    if (periods < 0.5 || periods > most_periods || std::abs(periods - std::round(periods)) > 0.3)
      return {};
    positions.push_back(positions.back() + std::llround(periods));
  }
  return positions;
}

Positions file_positions(const std::vector<FileSpan>& files) {
  Words names = names_of(files);
  const std::optional<NameTimes> timed = times_in_names(names);
  if (timed) names = timed->rests;
  constexpr std::size_t most_fields = 8;
  for (std::size_t field = 0; field < most_fields; ++field) {
    if (Positions positions = positions_by_number(names, field, false); !positions.empty())
      return positions;
  }
  Positions positions;
  if (!timed) {
    positions = positions_by_number(names, 0, true);
  } else if (const std::vector<Duration> times = file_times(files); !times.empty()) {
    const std::vector<double> seconds = to_seconds(times, times.front());
    positions = positions_by_time(seconds, typical_period(seconds));
  }
  if (positions.empty()) {
    positions.resize(files.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  return positions;
}

std::optional<std::size_t> usual_count(const std::vector<FileSpan>& files) {
  std::vector<std::size_t> counts;
  for (const FileSpan& file : files) {
    if (file.readable) counts.push_back(file.count);
  }
  if (counts.empty()) return std::nullopt;
  const std::size_t most = std::ranges::max(counts);
  // The last is as long as the recording left it.
  if (counts.back() < most) counts.pop_back();
  const bool usual = 2 * std::ranges::count(counts, most) > std::ssize(counts);
  return usual ? std::optional(most) : std::nullopt;
}

std::vector<std::optional<std::uint64_t>> frame_positions(const std::vector<FileSpan>& files) {
  const Positions slots = file_positions(files);
  const std::optional<std::size_t> usual = usual_count(files);
  std::vector<std::optional<std::uint64_t>> positions;
  std::uint64_t next = 0;
  bool known = true;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const FileSpan& file = files[i];
    const std::uint64_t missing = i == 0 ? 0 : slots[i] - slots[i - 1] - 1;
    known = known && (usual || missing == 0);
    next += missing * usual.value_or(0);
    const bool placed = known && (file.readable || usual == std::size_t{1});
    for (std::size_t frame = 0; frame < file.count; ++frame)
      positions.push_back(placed ? std::optional(next + frame) : std::nullopt);
    const bool lost_frames = !file.readable || file.cut_short;
    known = known && (usual || !lost_frames);
    next += lost_frames ? usual.value_or(0) : file.count;
  }
  return positions;
}

}  // namespace stereoscope
