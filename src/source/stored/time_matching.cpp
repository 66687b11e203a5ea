#include "source/stored/time_matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

using Times = std::vector<double>;

/// No working camera delivers this much later than its partner.
constexpr double longest_delay = 0.25;

bool is_usable(const Times& times) { return !times.empty() && std::ranges::is_sorted(times); }

/// The first of the times that are nearest.
std::size_t nearest(const Times& times, double time) {
  auto found = std::ranges::lower_bound(times, time);
  if (found == times.end() || (found != times.begin() && time - found[-1] < *found - time))
    found = std::ranges::lower_bound(times, found[-1]);
  return static_cast<std::size_t>(found - times.begin());
}

/// A driver that fails to renew a stamp repeats it, and leaves a gap after. This fills that gap.
Times with_repeats_spread(Times times, double period) {
  for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
    end = static_cast<std::size_t>(
        std::upper_bound(times.begin() + static_cast<std::ptrdiff_t>(first), times.end(),
                         times[first]) -
        times.begin());
    const double needed = (static_cast<double>(end - first) - 0.5) * period;
    if (end < times.size() && times[end] - times[first] < needed) continue;
    for (std::size_t i = first + 1; i < end; ++i) times[i] = times[i - 1] + period;
  }
  return times;
}

Matches match_within(const Times& left, const Times& right, double offset, double period) {
  Matches matches;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const std::size_t j = nearest(right, left[i] + offset);
    const double apart = std::abs(left[i] + offset - right[j]);
    if (nearest(left, right[j] - offset) != i || (apart > 0 && apart >= period / 2)) continue;
    for (std::size_t k = 0; i + k < left.size() && j + k < right.size() && left[i + k] == left[i] &&
                            right[j + k] == right[j];
         ++k) {
      matches.push_back({i + k, j + k});
    }
  }
  return matches;
}

/// One way to set the clocks against each other, and how well it fits.
struct OffsetFit {
  Matches matches;
  double offset = 0;   ///< The usual difference between partners.
  double scatter = 0;  ///< The mean distance from that.
  /// Frames without a partner between the first pair and the last.
  std::size_t holes = 0;
};

OffsetFit fit_at(const FrameLabels& left, const FrameLabels& right, double offset) {
  OffsetFit fit{match_nearest(left.seconds, right.seconds, offset)};
  if (fit.matches.empty()) return fit;
  const Times differences = time_differences(left, right, fit.matches);
  fit.offset = median(differences);
  for (const double difference : differences)
    fit.scatter += std::abs(difference - fit.offset) / static_cast<double>(differences.size());
  for (const std::size_t eye : {0, 1})
    fit.holes += fit.matches.back().at(eye) - fit.matches.front().at(eye) + 1 - fit.matches.size();
  return fit;
}

OffsetFit fit_near(const FrameLabels& left, const FrameLabels& right, double guess) {
  const OffsetFit rough = fit_at(left, right, guess);
  return rough.matches.empty() ? rough : fit_at(left, right, rough.offset);
}

/// Whether the eyes' gaps or jitter coincide in `fit`, and clearly not in `other`.
bool rhythm_favours(const OffsetFit& fit, const OffsetFit& other, double period,
                    bool gaps_count = true) {
  constexpr std::size_t least_pairs = 6;
  if (fit.matches.size() < std::max(least_pairs, other.matches.size())) return false;
  const bool gaps_coincide = gaps_count && other.holes >= 2 && fit.holes <= other.holes / 4 &&
                             fit.scatter <= 2 * other.scatter + period / 1000;
  // Times that are rounded to milliseconds scatter a little by themselves.
  return gaps_coincide || other.scatter > 4 * fit.scatter + std::max(period / 50, 5e-4);
}

/// From an eye's stamp to its arrival, if that is steady.
std::optional<double> delay_of(const FrameLabels& side, double period) {
  if (side.arrivals.size() != side.seconds.size()) return std::nullopt;
  Times delays;
  for (std::size_t i = 0; i < side.seconds.size(); ++i)
    delays.push_back(side.arrivals[i] - side.seconds[i]);
  if (quantile(delays, 0.75) - quantile(delays, 0.25) > 2 * period) return std::nullopt;
  return median(delays);
}

class ClockMatcher {
 public:
  ClockMatcher(const FrameLabels& left, const FrameLabels& right)
      : left_(left),
        right_(right),
        period_(shared_period(left.seconds, right.seconds)),
        plain_(fit_at(left, right, 0)) {}

  [[nodiscard]] TimeMatches match() const {
    if (period_ == 0 || plain_.matches.size() == std::max(left_.count, right_.count))
      return {plain_.matches};
    const std::optional<double> left_delay = delay_of(left_, period_);
    const std::optional<double> right_delay = delay_of(right_, period_);
    return left_delay && right_delay ? by_arrivals(*left_delay, *right_delay) : by_rhythm();
  }

 private:
  /// Two clocks do not agree to the nanosecond by chance. Times in names, which have no arrivals,
  /// are too coarse to tell.
  [[nodiscard]] bool stamps_are_equal() const {
    return !left_.arrivals.empty() && !plain_.matches.empty() &&
           std::abs(plain_.offset) + plain_.scatter < 1e-9;
  }

  [[nodiscard]] bool overrules_stamps(const OffsetFit& fit) const {
    return rhythm_favours(fit, plain_, period_, !left_.damaged);
  }

  /// Partners arrive together, unless one camera is slow to deliver.
  [[nodiscard]] TimeMatches by_arrivals(double left_delay, double right_delay) const {
    const double apart = left_delay - right_delay;
    if (std::abs(apart) < period_ / 2 && !plain_.matches.empty()) return {plain_.matches};
    const OffsetFit moved = fit_near(left_, right_, apart);
    if (moved.matches.empty() || moved.matches == plain_.matches ||
        rhythm_favours(plain_, moved, period_))
      return {plain_.matches};
    const auto [shorter, longer] = std::minmax(left_delay, right_delay);
    const bool arrives_before_taken = shorter < -period_ / 2 && longer >= 0;
    const bool too_late = std::abs(apart) > longest_delay;
    // Equal stamps yield only if one eye's delay is usual and the other's is far from possible.
    if (stamps_are_equal() &&
        !(arrives_before_taken && too_late && longer < longest_delay && -shorter > longer))
      return arrives_before_taken || too_late ? uncorrected_with_warning(moved.offset)
                                              : TimeMatches{plain_.matches};
    if (plain_.matches.empty() || overrules_stamps(moved) ||
        (arrives_before_taken && 2 * moved.matches.size() > plain_.matches.size()))
      return corrected(moved, "as the times of arrival show");
    // No proof: a recording cuts a delayed topic at other frames, so a shift pairs more there too.
    const bool pairs_more = moved.matches.size() > plain_.matches.size();
    return pairs_more || too_late ? uncorrected_with_warning(moved.offset)
                                  : TimeMatches{plain_.matches};
  }

  /// With the stamps alone, a clock that is ahead looks like a camera that started later.
  [[nodiscard]] TimeMatches by_rhythm() const {
    const Times& left = left_.seconds;
    const Times& right = right_.seconds;
    const double starts = right.front() - left.front();
    const double ends = right.back() - left.back();
    const OffsetFit together = fit_near(left_, right_, starts);
    OffsetFit best = together;
    // Either eye may lack its first few frames.
    constexpr std::size_t most_lacking = 4;
    Times guesses{ends};
    for (std::size_t i = 1; i <= most_lacking; ++i) {
      if (i < right.size()) guesses.push_back(right[i] - left.front());
      if (i < left.size()) guesses.push_back(right.front() - left[i]);
    }
    for (const double guess : guesses) {
      OffsetFit fit = fit_near(left_, right_, guess);
      if (rhythm_favours(fit, best, period_)) best = std::move(fit);
    }
    if (plain_.matches.empty()) {
      return corrected(best, best.matches == together.matches
                                 ? "if both cameras started together"
                                 : "as the gaps between their frames show");
    }
    if (best.matches != plain_.matches && overrules_stamps(best))
      return stamps_are_equal() ? uncorrected_with_warning(best.offset)
                                : corrected(best, "as the gaps between their frames show");
    const bool slid = starts * ends > 0 &&
                      std::min(std::abs(starts), std::abs(ends)) >= period_ / 2 &&
                      std::abs(starts - ends) <= std::max(std::abs(starts), std::abs(ends)) * 0.6;
    return slid ? uncorrected_with_warning(starts) : TimeMatches{plain_.matches};
  }

  [[nodiscard]] std::string relation(double offset) const {
    return fmt::format("{:.3f} s {} that of {}", std::abs(offset),
                       offset > 0 ? "ahead of" : "behind", left_.source);
  }

  [[nodiscard]] TimeMatches corrected(const OffsetFit& fit, std::string_view evidence) const {
    return {fit.matches, fit.offset,
            fmt::format("the clock of {} is {}, {}; pairing by timestamps with that taken off",
                        right_.source, relation(fit.offset), evidence)};
  }

  [[nodiscard]] TimeMatches uncorrected_with_warning(double offset) const {
    return {plain_.matches, 0,
            fmt::format("the clock of {} may be {}, or one camera was just later. Pairing by the "
                        "timestamps as they are, which is wrong if the clocks differ",
                        right_.source, relation(offset))};
  }

  const FrameLabels& left_;
  const FrameLabels& right_;
  double period_;
  OffsetFit plain_;
};

}  // namespace

double typical_period(const Times& times) {
  Times distinct = times;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return typical_gap(distinct);
}

double shared_period(const Times& left, const Times& right) {
  const double one = typical_period(left);
  const double other = typical_period(right);
  return one > 0 && other > 0 ? std::min(one, other) : std::max(one, other);
}

Matches match_nearest(const Times& left, const Times& right, double offset) {
  if (!is_usable(left) || !is_usable(right)) return {};
  const double period = shared_period(left, right);
  Matches matches = match_within(left, right, offset, period);
  if (matches.size() == std::min(left.size(), right.size())) return matches;
  Matches spread = match_within(with_repeats_spread(left, period),
                                with_repeats_spread(right, period), offset, period);
  return spread.size() > matches.size() ? spread : matches;
}

TimeMatches match_times(const FrameLabels& left, const FrameLabels& right) {
  if (!is_usable(left.seconds) || !is_usable(right.seconds)) return {};
  return ClockMatcher(left, right).match();
}

Times time_differences(const FrameLabels& left, const FrameLabels& right, const Matches& matches) {
  return transformed(matches, [&](const Match& match) {
    return right.seconds.at(match[1]) - left.seconds.at(match[0]);
  });
}

}  // namespace stereoscope
