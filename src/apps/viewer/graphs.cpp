#include "apps/viewer/graphs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

using ui::em;
using PairSpans = std::vector<Span>;

constexpr std::size_t timeline_pairs = 3;
constexpr std::size_t graphed_ages = 240;

constexpr std::array<ImU32, count_of<Stage>> stage_colours{
    IM_COL32(86, 180, 233, 255),  IM_COL32(0, 190, 140, 255),
    IM_COL32(235, 110, 40, 255),  IM_COL32(204, 121, 167, 255),
    IM_COL32(230, 159, 0, 255),   IM_COL32(240, 228, 66, 255),
    IM_COL32(110, 116, 130, 255), 0};

ImU32 colour_of(Stage stage) { return stage_colours.at(static_cast<std::size_t>(stage)); }

float milliseconds(Duration duration) { return static_cast<float>(to_milliseconds(duration)); }

/// The next of 1, 2, 5, 10 and so on, so that an axis seldom changes.
float round_limit(float value) {
  const float decade = std::pow(10.0F, std::floor(std::log10(std::max(value, 0.01F))));
  for (const float step : {1.0F, 2.0F, 5.0F}) {
    if (value <= step * decade) return step * decade;
  }
  return 10 * decade;
}

/// Part of the window, with the means to draw in it.
struct Plot {
  ImVec2 from;
  ImVec2 to;
  ImDrawList& list = *ImGui::GetWindowDrawList();

  /// From the top left, in shares of its size.
  [[nodiscard]] ImVec2 at(float across, float down) const {
    return {std::lerp(from.x, to.x, across), std::lerp(from.y, to.y, down)};
  }
  [[nodiscard]] Plot part(float left, float top, float right, float bottom) const {
    return {at(left, top), at(right, bottom)};
  }
  void shade() const { list.AddRectFilled(from, to, ui::faint); }
  void write(ImVec2 position, const std::string& words, ImU32 colour = ui::dim) const {
    list.AddText(position, colour, words.c_str());
  }

  /// Takes a line from its top. The note is left out where there is no room.
  void head(const std::string& title, const std::string& note) {
    write(from, title, ui::bright);
    if (ui::width_of(title + note) + em() < to.x - from.x)
      write({to.x - ui::width_of(note), from.y}, note);
    from.y += em(1.3F);
  }

  /// Takes a line from its foot, for the ends of the axis and its name.
  void foot(const std::string& least, const std::string& name, const std::string& most) {
    to.y -= em(1.1F);
    const float y = to.y + em(0.1F);
    write({from.x, y}, least);
    write({to.x - ui::width_of(most), y}, most);
    if (ui::width_of(name + most + most) + em() < to.x - from.x)
      write({(from.x + to.x - ui::width_of(name)) / 2, y}, name);
  }
};

TimePoint start_of(const PairSpans& spans) {
  return std::ranges::min(spans, {}, &Span::begin).begin;
}

/// Takes lines from the plot's foot for each stage's colour and longest time.
void draw_legend(Plot& plot, const PairSpans& spans) {
  const float width = em(8.6F);
  const float columns = std::max(1.0F, std::floor((plot.to.x - plot.from.x) / width));
  std::set<Stage> stages;
  for (const Span& span : spans) stages.insert(span.stage);
  plot.to.y -= em(0.2F + 1.2F * std::ceil(static_cast<float>(stages.size()) / columns));
  ImVec2 pen{plot.from.x, plot.to.y + em(0.4F)};
  for (const Stage stage : stages) {
    float longest = 0;
    for (const Span& span : spans)
      longest = span.stage == stage ? std::max(longest, milliseconds(span.duration())) : longest;
    if (pen.x + width > plot.to.x) pen = {plot.from.x, pen.y + em(1.2F)};
    plot.list.AddRectFilled({pen.x, pen.y + em(0.2F)}, {pen.x + em(0.6F), pen.y + em(0.8F)},
                            colour_of(stage));
    plot.write({pen.x + em(0.9F), pen.y}, fmt::format("{} {:.2f} ms", name_of(stage), longest));
    pen.x += width;
  }
}

/// Each pair starts a box of its own: on one axis, the gaps would leave the work no room.
void draw_timeline(Plot plot, const std::deque<PairSpans>& pairs) {
  float length = 0;
  std::vector<Lane> lanes;
  for (const PairSpans& spans : pairs) {
    for (const Span& span : spans) {
      if (span.stage != Stage::swap)
        length = std::max(length, milliseconds(span.end - start_of(spans)));
      if (std::ranges::count(lanes, span.lane) == 0) lanes.push_back(span.lane);
    }
  }
  std::ranges::sort(lanes);
  length = round_limit(length);
  plot.head("Timeline", pairs.empty() ? ""
                                      : fmt::format("last {} pairs; a box is {:g} ms wide",
                                                    pairs.size(), length));
  if (pairs.empty()) return;
  draw_legend(plot, pairs.back());
  const float height = 1 / static_cast<float>(lanes.size());
  const float width = 1.0F / timeline_pairs;
  float top = 0;
  for (const Lane lane : lanes) {
    Plot row = plot.part(0, top, 1, top + 0.88F * height);
    row.write({row.from.x, row.at(0, 0.5F).y - em(0.5F)}, std::string(name_of(lane)));
    row.from.x += em(3.6F);
    float left = 0;
    for (const PairSpans& spans : pairs) {
      const Plot box = row.part(left, 0, left + 0.97F * width, 1);
      box.shade();
      for (const Span& span : spans) {
        const float begin = milliseconds(span.begin - start_of(spans)) / length;
        if (span.lane != lane || begin >= 1) continue;
        const Plot bar =
            box.part(begin, 0, std::min(1.0F, begin + milliseconds(span.duration()) / length), 1);
        box.list.AddRectFilled(bar.from, {std::max(bar.to.x, bar.from.x + em(0.1F)), bar.to.y},
                               colour_of(span.stage));
      }
      left += width;
    }
    top += height;
  }
}

void draw_latency(Plot plot, const std::deque<float>& ages) {
  std::vector<float> sorted(ages.begin(), ages.end());
  std::ranges::sort(sorted);
  plot.head("Latency",
            ages.empty() ? "" : fmt::format("median {:.1f} ms", sorted[sorted.size() / 2]));
  plot.foot(fmt::format("{} pairs ago", graphed_ages), "", "now");
  plot.shade();
  if (ages.empty()) return;
  const float limit = round_limit(1.1F * sorted.back());
  plot.list.AddLine(plot.at(0, 0.5F), plot.at(1, 0.5F), ui::faint);
  std::vector<ImVec2> points;
  for (const float age : ages)
    points.push_back(plot.at(1 - static_cast<float>(ages.size() - 1 - points.size()) / graphed_ages,
                             1 - age / limit));
  plot.list.AddPolyline(points.data(), static_cast<int>(points.size()), ui::accent, 0, em(0.09F));
  for (const float down : {0.0F, 0.5F, 1.0F}) {
    plot.write({plot.from.x + em(0.3F), plot.at(0, down).y - em(down)},
               fmt::format("{:g} ms", limit * (1 - down)));
  }
}

void draw_histogram(Plot plot, std::size_t eye, const std::optional<Histogram>& histogram) {
  constexpr std::array<ImU32, 3> colours{IM_COL32(255, 96, 96, 255), IM_COL32(96, 220, 120, 255),
                                         IM_COL32(96, 150, 255, 255)};
  double clipped = 0;
  for (std::size_t channel = 0; histogram && channel < histogram->channels(); ++channel)
    clipped = std::max(clipped, histogram->clipped_share(channel));
  plot.head(eye == 0 ? "Left eye" : "Right eye",
            histogram ? fmt::format("{:.1f}% clipped", 100 * clipped) : "");
  plot.foot("0", "raw sample", histogram ? std::to_string(histogram->format.white()) : "");
  plot.shade();
  for (std::size_t channel = 0; histogram && channel < histogram->channels(); ++channel) {
    const auto& bins = histogram->counts.at(channel).bins;
    // Square roots, so that one tall peak does not flatten the rest.
    const float tallest = std::sqrt(static_cast<float>(std::max(1U, std::ranges::max(bins))));
    std::vector<ImVec2> points;
    for (const std::uint32_t count : bins)
      points.push_back(plot.at(static_cast<float>(points.size()) / (histogram_bins - 1),
                               1 - std::sqrt(static_cast<float>(count)) / tallest));
    plot.list.AddPolyline(points.data(), histogram_bins,
                          histogram->channels() == 1 ? ui::bright : colours.at(channel), 0,
                          em(0.08F));
  }
}

std::vector<Span> latest_spans_of(std::uint64_t pair, const SpanRecorder& spans) {
  std::vector<Span> found;
  for (const Stage stage : all_values<Stage>()) {
    for (const Lane lane : all_values<Lane>()) {
      const std::optional<Span>& span = spans.latest(stage, lane);
      if (span && span->pair == pair && stage != Stage::age) found.push_back(*span);
    }
  }
  return found;
}

}  // namespace

void Graphs::keep(const SpanRecorder& spans) {
  constexpr std::uint64_t longest_lag = 8;
  std::erase_if(kept_,
                [&](const Span& span) { return span.pair + longest_lag < spans.current_pair(); });
  std::ranges::copy(latest_spans_of(spans.current_pair(), spans), std::back_inserter(kept_));
}

void Graphs::note(const SpanRecorder& spans) {
  const std::optional<Span>& age = spans.latest(Stage::age, Lane::display);
  if (!age) return;
  ages_ms_.push_back(milliseconds(age->duration()));
  if (ages_ms_.size() > graphed_ages) ages_ms_.pop_front();
  PairSpans& pair = recent_.emplace_back(latest_spans_of(age->pair, spans));
  for (const Span& span : kept_) {
    const auto is_same = [&](const Span& other) {
      return other.stage == span.stage && other.lane == span.lane;
    };
    if (span.pair == age->pair && std::ranges::none_of(pair, is_same)) pair.push_back(span);
  }
  std::erase_if(kept_, [&](const Span& span) { return span.pair <= age->pair; });
  // Last stage first, so that short early ones are drawn over a long swap.
  std::ranges::stable_sort(pair, std::greater(), &Span::stage);
  if (recent_.size() > timeline_pairs) recent_.pop_front();
  if (age->end - shown_time_ < std::chrono::milliseconds(250) && shown_.size() == timeline_pairs)
    return;
  shown_ = recent_;
  shown_time_ = age->end;
}

void Graphs::fill(const StereoPipeline& pipeline) const {
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const Plot whole{from, {from.x + room.x, from.y + room.y}};
  draw_timeline(whole.part(0, 0, 0.48F, 1), shown_);
  draw_latency(whole.part(0.5F, 0, 0.74F, 1), ages_ms_);
  draw_histogram(whole.part(0.76F, 0, 1, pipeline.eyes() == max_eyes ? 0.48F : 1), 0,
                 pipeline.histogram(0));
  if (pipeline.eyes() == max_eyes)
    draw_histogram(whole.part(0.76F, 0.52F, 1, 1), 1, pipeline.histogram(1));
}

}  // namespace stereoscope
