#include "io/frames/name_stamp.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"

namespace stereoscope {
namespace {

constexpr std::string_view digit_set = "0123456789";
/// Sums and differences of times up to this do not overflow.
constexpr std::int64_t latest_ns = 4 * second_ns * second_ns;

constexpr std::string_view letter_set = "abcdefghijklmnopqrstuvwxyz";

class StampReader {
 public:
  StampReader(std::string_view name, std::size_t begin) : name_(name), at_(begin) {
    stamp_.begin = begin;
  }

  std::optional<NameStamp> date() {
    const std::optional<std::int64_t> days = take_day();
    const bool iso = days && name_.substr(at_).starts_with('T');
    if (!days || !take_time_of_day(true)) return std::nullopt;
    stamp_.whole += *days * 86'400;
    take_fraction("._-,");
    take_half_of_day();
    take_zone(iso);
    return stamp_;
  }

  std::optional<NameStamp> epoch() {
    if (starts_with_day() || !take_number()) return std::nullopt;
    // From 2004 to 2096: the ranges of the four units are far apart.
    for (std::int64_t per_second = 1; per_second <= second_ns; per_second *= 1000) {
      if (stamp_.whole / per_second < 1'100'000'000 || stamp_.whole / per_second >= 4 * second_ns)
        continue;
      stamp_.unit_ns = second_ns / per_second;
      take_fraction(per_second == 1 ? "._-," : per_second < second_ns ? "." : "");
      return stamp_;
    }
    return std::nullopt;
  }

  std::optional<NameStamp> clock() {
    if (!take_time_of_day(false)) return std::nullopt;
    take_fraction("._-,");
    // A recording's number and a frame's could look the same, but for how they step.
    const std::size_t digits = stamp_.fraction.size();
    const bool has_parts = stamp_.whole_end - stamp_.begin > 6;
    if (digits == 0 || digits % 3 != 0 || (!has_parts && stamp_.whole < 3600)) return std::nullopt;
    take_half_of_day();
    return stamp_;
  }

  std::optional<NameStamp> seconds() {
    if (!take_number() || stamp_.whole >= latest_ns / second_ns) return std::nullopt;
    take_fraction("._");
    constexpr std::size_t nanosecond_digits = 9;
    if (!stamp_.after_point && stamp_.fraction.size() != nanosecond_digits) take_no_fraction();
    return may_be_time() && take_unit_of_decimal() ? std::optional(stamp_) : std::nullopt;
  }

  std::optional<NameStamp> ticks() {
    if (starts_with_day() || !take_number() || !may_be_time()) return std::nullopt;
    take_no_fraction();
    const std::string_view unit = name_.substr(at_, 2);
    stamp_.unit_ns = unit == "ms" ? 1'000'000 : unit == "us" ? 1000 : unit == "ns" ? 1 : 0;
    if (stamp_.whole >= latest_ns / std::max<std::int64_t>(stamp_.unit_ns, 1)) return std::nullopt;
    return stamp_;
  }

 private:
  [[nodiscard]] std::string_view digits_at(std::size_t place) const {
    const std::string_view rest = name_.substr(std::min(place, name_.size()));
    return rest.substr(0, rest.find_first_not_of(digit_set));
  }

  bool take_number() {
    const std::string_view digits = digits_at(at_);
    const auto number = parse_number<std::int64_t>(digits);
    at_ += digits.size();
    stamp_.whole = number.value_or(0);
    return number.has_value();
  }

  /// Two digits, or one that stands alone, after at most `gap` other characters.
  std::optional<int> take_field(std::size_t gap, int most) {
    const std::size_t start = name_.find_first_of(digit_set, at_);
    if (start == std::string_view::npos || start - at_ > gap) return std::nullopt;
    const std::string_view digits = digits_at(start).substr(0, 2);
    if (digits.size() == 1 && start == at_) return std::nullopt;
    at_ = start + digits.size();
    const std::optional<int> value = parse_number<int>(digits);
    return value <= most ? value : std::nullopt;
  }

  /// Days since 1970.
  std::optional<std::int64_t> take_day() {
    const int year = parse_number<int>(digits_at(at_).substr(0, 4)).value_or(0);
    if (year < 1970 || year > 2095) return std::nullopt;
    at_ += 4;
    const std::optional<int> month = take_field(1, 12);
    const std::optional<int> day = take_field(1, 31);
    if (!month || !day) return std::nullopt;
    const std::chrono::year_month_day date = std::chrono::year(year) / *month / *day;
    if (!date.ok()) return std::nullopt;
    return std::chrono::sys_days(date).time_since_epoch().count();
  }

  /// As 2024050107, a date and a counter.
  [[nodiscard]] bool starts_with_day() const {
    return digits_at(at_).size() >= 8 && name_.substr(at_).starts_with("20") &&
           StampReader(name_, at_).take_day().has_value();
  }

  bool take_time_of_day(bool after_date) {
    const std::size_t start = name_.find_first_of(digit_set, at_);
    const std::optional<int> hours =
        take_field(after_date ? std::string_view(" at ").size() : 0, 23);
    const std::optional<int> minutes = take_field(1, 59);
    const std::optional<int> seconds = take_field(1, 60);
    if (!hours || !minutes || !seconds) return false;
    stamp_.whole = (*hours * 60 + *minutes) * 60 + *seconds;
    // Without a date, only the fraction's separator tells this from any long number.
    return after_date || (digits_at(at_).empty() && at_ - start >= 6);
  }

  void take_no_fraction() {
    if (!stamp_.fraction.empty()) at_ = stamp_.whole_end;
    stamp_.fraction = {};
    stamp_.whole_end = stamp_.end = at_;
  }

  void take_fraction(std::string_view separators) {
    stamp_.whole_end = at_;
    stamp_.fraction = digits_at(at_);
    if (stamp_.fraction.empty() && at_ < name_.size() &&
        contains(separators, name_.substr(at_, 1))) {
      stamp_.fraction = digits_at(at_ + 1);
      stamp_.after_point = name_[at_] == '.' || name_[at_] == ',';
      if (!stamp_.fraction.empty()) ++at_;
    }
    at_ += stamp_.fraction.size();
    stamp_.end = at_;
  }

  /// AM or PM. macOS puts a narrow no-break space before it.
  void take_half_of_day() {
    constexpr std::int64_t half_day = 12 * 3600;
    const std::int64_t hours = stamp_.whole % (2 * half_day) / 3600;
    const std::string after = to_lower(name_.substr(at_));
    const std::size_t start = after.find_first_not_of(" _-.\xE2\x80\xAF");
    if (hours < 1 || hours > 12 || start == std::string::npos) return;
    std::string word = after.substr(start, after.find_first_not_of(letter_set, start) - start);
    if (word.size() == 1) word = after.substr(start, 3);
    if (!is_one_of(word, "am pm a.m p.m")) return;
    stamp_.whole += (word.starts_with('p') ? half_day : 0) - (hours == 12 ? half_day : 0);
    stamp_.end = at_ += start + word.size();
  }

  /// False for a measure of something else, as in 5.5m or f2.8.
  bool take_unit_of_decimal() {
    const std::string name = to_lower(name_);
    const std::string before = name.substr(0, stamp_.begin);
    const std::string symbol = before.substr(before.find_last_not_of(letter_set) + 1);
    if (symbol.size() == 1 && !is_one_of(symbol, "t s l r")) return false;
    const std::string after = name.substr(at_);
    if (after.starts_with('%') || after.starts_with("\xC2\xB0")) return false;
    const std::string unit = after.substr(0, after.find_first_not_of(letter_set));
    if (unit == "ms") stamp_.unit_ns = 1'000'000;
    return unit.empty() || is_one_of(unit, "s sec secs seconds ms l r left right");
  }

  /// Outside ISO's form, and before any fraction, a minus sign is only a separator.
  void take_zone(bool iso) {
    const std::string_view sign = name_.substr(at_, 1);
    if (sign != "+" && (sign != "-" || !iso || !stamp_.after_point)) return;
    const std::size_t start = at_;
    const std::optional<int> hours = take_field(1, 14);
    const std::optional<int> minutes = take_field(1, 45);
    if (!hours || !minutes || *minutes % 15 != 0 || at_ - start < 5 || !digits_at(at_).empty())
      return;
    if (sign == "-" && *hours == 0) return;
    stamp_.whole -= (sign == "+" ? 60 : -60) * (*hours * 60 + *minutes);
    stamp_.end = at_;
  }

  /// Not if the word before calls it something else, as in gain_1.5 or exposure_20ms.
  [[nodiscard]] bool may_be_time() const {
    const std::string before = to_lower(name_.substr(0, stamp_.begin));
    const std::vector<std::string_view> words = split(before, "_-=. ");
    constexpr std::string_view others =
        "exp expo exposure shutter gain iso ev v ver version focus angle deg dist distance depth "
        "pos x y z gamma scale take run aperture";
    return words.empty() || !is_one_of(words.back(), others);
  }

  std::string_view name_;
  std::size_t at_;
  NameStamp stamp_;
};

}  // namespace

std::optional<NameStamp> read_stamp(std::string_view name, std::size_t begin, StampForm form) {
  StampReader reader(name, begin);
  switch (form) {
    case StampForm::date: return reader.date();
    case StampForm::epoch: return reader.epoch();
    case StampForm::clock: return reader.clock();
    case StampForm::seconds: return reader.seconds();
    case StampForm::ticks: return reader.ticks();
  }
  return std::nullopt;
}

}  // namespace stereoscope
