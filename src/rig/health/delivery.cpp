#include "rig/health/delivery.hpp"

#include <fmt/format.h>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "source/stored/frame_matching.hpp"

namespace stereoscope::health {
namespace {

/// The frames missing from a run that is otherwise regular.
std::uint64_t gaps_in(const std::vector<double>& marks) {
  constexpr std::size_t least_marks = 6;
  const double period = typical_gap(marks);
  if (marks.size() < least_marks || period <= 0) return 0;
  const std::vector<double> steps =
      values_of(steps_between(marks), [&](double step) { return step / period; });
  if (share_of(steps, [](double step) { return std::abs(step - 1) < 0.25; }) < 0.7) return 0;
  std::uint64_t missing = 0;
  for (const double step : steps) missing += step > 1.75 ? std::llround(step) - 1 : 0;
  return missing;
}

std::string_view last_number(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  name = name.substr(0, name.find_last_of(digits) + 1);
  name.remove_prefix(name.find_last_not_of("0123456789.") + 1);
  return name.substr(std::min(name.size(), name.find_first_of(digits)));
}

std::optional<Finding> judge_drops(const Delivery& delivery, bool is_video) {
  std::map<std::string, std::uint64_t> drops = delivery.drops;
  // These were lost to our own slowness.
  drops.erase("superseded");
  if (is_video) drops["missing from the numbering"] = delivery.skipped_numbers;
  std::uint64_t lost = 0;
  std::vector<std::string> causes;
  for (auto [cause, count] : drops) {
    std::string words = cause;
    std::ranges::replace(words, '_', ' ');
    if (count > 0) causes.push_back(fmt::format("{} {}", count, words));
    lost += count;
  }
  // Free-running cameras slide past each other, which now and then costs a frame its partner.
  if (lost == 0 || (delivery.live && lost == 1 && drops["unpaired"] == 1)) return std::nullopt;
  return Finding{
      Code::dropped_frames, fmt::format("Frames were lost: {}.", join(causes, ", ")),
      delivery.live
          ? "Lower --fps or the --region, give each camera a link of its own, and run both at one "
            "rate. For GigE, enlarge the socket buffer and the packets: see docs/cameras.md."
          : "Check that the files were all copied, or record again at a lower rate or to a faster "
            "disk."};
}

std::optional<Finding> judge_skew(const Delivery& delivery) {
  constexpr double most_ms = 2;
  const double limit = std::min(most_ms, delivery.period_ms.value_or(1000) / 10);
  const std::vector<double> sizes =
      values_of(delivery.skews_ms, [](double ms) { return std::abs(ms); });
  if (median(sizes) <= limit) return std::nullopt;
  return Finding{
      Code::skew,
      fmt::format("The eyes' frames are taken {:.1f} ms apart (at most {:.1f} ms, in {} pairs). "
                  "The {} frame is usually the later one.",
                  median(sizes), quantile(sizes, 1), sizes.size(),
                  median(delivery.skews_ms) > 0 ? "right" : "left"),
      "Wire one trigger to both cameras and give --trigger line, with one --exposure for both."};
}

}  // namespace

FrameMarks marks_in(const std::vector<std::string>& names) {
  FrameMarks marks;
  for (const std::string& name : names) {
    const std::optional<double> value = parse_number<double>(last_number(name));
    if (!value || (!marks.values.empty() && *value <= marks.values.back())) return {};
    marks.values.push_back(*value);
  }
  // Times have many digits, and do not count up in ones.
  const double gap = typical_gap(marks.values);
  marks.times = gap > 0 && gap != 1 && marks.values.back() >= 1e6;
  if (!marks.times) return marks;
  // Of seconds, milli-, micro- and nanoseconds, just one gives a rate from 0.5 to 500 a second.
  double unit = 1;
  while (gap * unit > 2) unit /= 1000;
  for (double& value : marks.values) value *= unit;
  return marks;
}

void add_marks(Delivery& delivery, const std::vector<FrameMarks>& eyes) {
  if (eyes.empty()) return;
  const FrameMarks& left = eyes.front();
  const FrameMarks& right = eyes.back();
  // A gap in one eye alone has left a frame unpaired, and is counted as that.
  const std::uint64_t missing = std::min(gaps_in(left.values), gaps_in(right.values));
  (left.times ? delivery.drops["missing from the timestamps"] : delivery.skipped_numbers) +=
      missing;
  if (eyes.size() < 2 || !left.times || !right.times || left.values.size() < 2) return;
  const double period = typical_gap(left.values);
  delivery.period_ms = 1000 * period;
  std::vector<double> skews;
  for (const double time : left.values) {
    const auto partner = std::ranges::lower_bound(right.values, time - period / 2);
    if (partner != right.values.end() && *partner < time + period / 2)
      skews.push_back(1000 * (*partner - time));
  }
  if (!skews.empty()) delivery.skews_ms = skews;
}

Findings judge_delivery(const Delivery& delivery, bool is_video) {
  Findings found;
  append(found, judge_drops(delivery, is_video));
  append(found, judge_skew(delivery));
  return found;
}

}  // namespace stereoscope::health
