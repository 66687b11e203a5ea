#include "io/frames/time_lists.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/damage.hpp"
#include "io/frames/name_stamp.hpp"
#include "io/frames/name_times.hpp"

namespace stereoscope {
namespace {

using TimesByName = std::map<std::string, ListedTime>;

/// Sums and differences of times up to this do not overflow.
constexpr std::int64_t latest_listed_ns = 4 * second_ns * second_ns;

/// Without blank ones and comments.
std::vector<std::string> lines_with_content(std::string_view content) {
  const std::string text = tidy_text(content);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, "\n")) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) lines.emplace_back(trim(line));
  }
  return lines;
}

std::vector<std::string_view> cells_of(std::string_view row) {
  std::vector<std::string_view> cells = transformed(split(row, ",;\t\""), trim);
  std::erase(cells, "");
  return cells;
}

std::optional<Duration> nanoseconds_in(std::string_view text) {
  const std::int64_t count = parse_number<std::int64_t>(text).value_or(-1);
  return count >= 0 && count < latest_listed_ns ? std::optional(Duration(count)) : std::nullopt;
}

/// As 0.1036 or 1.036e-01. A whole number does not say its unit.
std::optional<Duration> seconds_in(std::string_view text) {
  const std::size_t point = text.find('.');
  const std::optional<double> seconds = parse_number<double>(text);
  if (!seconds || !(*seconds >= 0 && *seconds < 4 * second_ns)) return std::nullopt;
  if (point == std::string_view::npos || text.find_first_of("eE") != std::string_view::npos)
    return Duration(std::llround(*seconds * second_ns));
  // A double is too short for the nanoseconds of a date.
  const auto whole = parse_number<std::int64_t>(text.substr(0, point)).value_or(0);
  const double fraction = parse_number<double>(text.substr(point)).value_or(0);
  return Duration(whole * second_ns + std::llround(fraction * second_ns));
}

/// Nanoseconds in the unit that the first line names, as "#timestamp [us]" or Matroska's header
/// does.
std::optional<std::int64_t> stated_unit(std::string_view content) {
  const std::string text = tidy_text(content);
  const std::string header = to_lower(text.substr(0, text.find('\n')));
  if (contains(header, "[ms]") || contains(header, "format v2")) return 1'000'000;
  return contains(header, "[us]") || contains(header, "[\u00b5s]") ? std::optional(1000)
                                                                   : std::nullopt;
}

std::optional<Duration> time_in(std::string_view text, std::int64_t unit) {
  const double nanoseconds = parse_number<double>(text).value_or(-1) * static_cast<double>(unit);
  if (!(nanoseconds >= 0 && nanoseconds < static_cast<double>(latest_listed_ns)))
    return std::nullopt;
  const std::optional<std::int64_t> whole = parse_number<std::int64_t>(text);
  return Duration(whole ? *whole * unit : std::llround(nanoseconds));
}

std::vector<std::optional<Duration>> times_in_lines(const std::vector<std::string>& lines,
                                                    std::optional<std::int64_t> unit) {
  if (unit)
    return transformed(lines, [&](const std::string& line) { return time_in(line, *unit); });
  const auto has_point = [](const std::string& line) { return contains(line, "."); };
  std::vector<std::optional<Duration>> seconds = transformed(lines, seconds_in);
  if (std::ranges::any_of(lines, has_point) &&
      std::ranges::count(seconds, std::optional<Duration>()) == 0)
    return seconds;
  const std::optional<NameTimes> found = times_in_names(lines);
  if (!found) throw DamageError("its lines are not all seconds, dates or a steady clock's ticks");
  return found->times;
}

/// The number that ends the name.
std::string frame_number(std::string_view name) {
  const auto number =
      parse_number<std::size_t>(name.substr(name.find_last_not_of("0123456789") + 1));
  return number ? std::to_string(*number) : "";
}

TimesByName times_by_line(const std::vector<std::string>& lines, std::optional<std::int64_t> unit,
                          const std::vector<std::string>* names_in_order) {
  if (names_in_order != nullptr && names_in_order->size() != lines.size())
    throw DamageError("it has {} lines for {} frames", lines.size(), names_in_order->size());
  TimesByName listed;
  const std::vector<std::optional<Duration>> times = times_in_lines(lines, unit);
  for (std::size_t line = 0; line < times.size(); ++line) {
    if (times[line])
      listed[names_in_order != nullptr ? (*names_in_order)[line] : std::to_string(line)] = {
          *times[line]};
  }
  return listed;
}

TimesByName euroc_times(const std::vector<std::string>& rows, std::optional<std::int64_t> unit) {
  TimesByName listed;
  for (const std::string& row : rows) {
    const std::vector<std::string_view> cells = cells_of(row);
    if (cells.size() < 2) continue;
    const std::optional<Duration> time = unit ? time_in(cells[0], *unit) : nanoseconds_in(cells[0]);
    if (time) listed[frame_name(cells[1])] = {*time};
  }
  return listed;
}

TimesByName exported_times(const std::vector<std::string>& rows, std::size_t eye) {
  if (rows.empty() || !squash(rows[0]).starts_with("indextimensleftidlefttimens"))
    throw DamageError("it is not an export's");
  TimesByName listed;
  for (const std::string& row : rows) {
    const std::vector<std::string_view> cells = cells_of(row);
    // An empty time_ns would shift the rest.
    if (cells.size() < 4 + 2 * eye || cells.size() % 2 != 0) continue;
    const std::optional<Duration> time = nanoseconds_in(cells[1]);
    const auto id = parse_number<std::uint64_t>(cells[2 + 2 * eye]);
    const std::optional<Duration> own = nanoseconds_in(cells[3 + 2 * eye]);
    if (!time) continue;
    ListedTime& frame = listed[frame_number(cells[0])] = {*time};
    if (id && own) frame.stamp = FrameStamp{*id, *own};
  }
  return listed;
}

}  // namespace

std::vector<ListedTime> parse_time_list(TimeList kind, std::string_view content,
                                        const std::vector<std::string>& names, std::size_t eye) {
  const std::vector<std::string> lines = lines_with_content(content);
  const std::optional<std::int64_t> unit = stated_unit(content);
  const TimesByName listed = kind == TimeList::euroc      ? euroc_times(lines, unit)
                             : kind == TimeList::exported ? exported_times(lines, eye)
                             : kind == TimeList::lines    ? times_by_line(lines, unit, &names)
                                                          : times_by_line(lines, unit, nullptr);
  const bool by_number = kind == TimeList::numbered_lines || kind == TimeList::exported;
  std::vector<ListedTime> times;
  for (const std::string& name : names) {
    const auto found = listed.find(by_number ? frame_number(name) : name);
    if (found == listed.end()) throw DamageError("it has no time for {}", name);
    if (!times.empty() && found->second.time < times.back().time)
      throw DamageError("its times go back at {}", name);
    times.push_back(found->second);
  }
  return times;
}

}  // namespace stereoscope
