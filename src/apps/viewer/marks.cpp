#include "apps/viewer/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

using ui::em;
using ui::PaneDrawList;

bool share_a_cell(std::span<const Pane> panes) {
  return panes.size() == max_eyes && panes[0].cell == panes[1].cell;
}

void mark_guides(const Pane& pane, bool rows, const std::optional<Point>& pointed_at) {
  const PaneDrawList on(pane);
  const auto line = [&](Point through, ImU32 colour) {
    const ImVec2 at = ui::vec(pane.to_canvas(through));
    const float start = std::floor(rows ? at.y : at.x);
    const float thickness = std::max(1.0F, std::floor(em(1.0F / 16)));
    on.list.AddRectFilled(
        rows ? ImVec2(on.from.x, start) : ImVec2(start, on.from.y),
        rows ? ImVec2(on.to.x, start + thickness) : ImVec2(start + thickness, on.to.y), colour);
  };
  // On the same picture rows in both eyes, a few lines of text apart.
  const double gap = std::exp2(
      std::max(0.0, std::ceil(std::log2(em(2) / std::abs(rows ? pane.scale.y : pane.scale.x)))));
  const int length = rows ? pane.picture.height : pane.picture.width;
  for (int position = 0; position < length; position += static_cast<int>(gap))
    line({position + 0.5, position + 0.5}, IM_COL32(70, 220, 255, 170));
  if (pointed_at) line(*pointed_at, ui::caution);
}

void mark_warning(const Pane& pane, const Warning& warning, float share_down) {
  const PaneDrawList on(pane);
  const ImU32 colour = warning.at_fault ? IM_COL32(200, 20, 20, 0) : IM_COL32(150, 100, 0, 0);
  const float height = on.to.y - on.from.y;
  // A pause is the user's own doing, so the picture stays clear.
  const int stripes =
      warning.paused ? 0 : static_cast<int>((on.to.x - on.from.x + height) / em(5)) + 1;
  for (int stripe = 0; stripe < stripes; ++stripe) {
    const float x = on.from.x + em(5) * static_cast<float>(stripe);
    on.list.AddLine({x + em(), on.from.y - em()}, {x - height - em(), on.to.y + em()},
                    ui::with_alpha(colour, 110), em(1.4F));
  }
  const float room = std::max(em(), on.to.x - on.from.x - em(2));
  const ImVec2 detail = ImGui::CalcTextSize(warning.detail.c_str(), nullptr, false, room);
  const float band = em(2.2F) + (warning.detail.empty() ? 0 : detail.y + em(0.3F));
  const float top =
      warning.paused ? on.from.y : std::floor(on.from.y + share_down * height - band / 2);
  const float middle = (on.from.x + on.to.x) / 2;
  on.list.AddRectFilled({on.from.x, top}, {on.to.x, top + band}, ui::with_alpha(colour, 235));
  on.list.AddText({middle - ui::width_of(warning.title) / 2, top + em(0.6F)}, IM_COL32_WHITE,
                  warning.title.c_str());
  on.list.AddText(nullptr, 0, {middle - detail.x / 2, top + em(1.9F)}, ui::bright,
                  warning.detail.c_str(), nullptr, room);
}

}  // namespace

void mark_divider(std::span<const Pane> panes) {
  if (panes.size() < max_eyes) return;
  const ImVec2 first_end = ui::bottom_right(panes[0].cell);
  const ImVec2 second = ui::top_left(panes[1].cell);
  const ImVec2 from = ui::top_left(panes[0].covered());
  const ImVec2 to = ui::bottom_right(panes[0].covered());
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  if (panes[0].cell.y == panes[1].cell.y) {
    list.AddRectFilled({first_end.x, second.y}, {second.x, first_end.y}, IM_COL32_BLACK);
    list.AddRectFilled({std::min(first_end.x, second.x - 1), from.y}, {second.x, to.y}, ui::bright);
  } else {
    list.AddRectFilled({second.x, first_end.y}, {first_end.x, second.y}, IM_COL32_BLACK);
    list.AddRectFilled({from.x, std::min(first_end.y, second.y - 1)}, {to.x, second.y}, ui::bright);
  }
}

void mark_guides(std::span<const Pane> panes, Guides guides,
                 const std::optional<Point>& pointed_at) {
  if (guides == Guides::none) return;
  for (const Pane& pane : panes.first(share_a_cell(panes) ? 1 : panes.size()))
    mark_guides(pane, guides == Guides::rows, pointed_at);
}

void mark_probed_pixel(std::span<const Pane> panes, Point in_picture) {
  for (const Pane& pane : panes) {
    const PaneDrawList on(pane);
    const ImVec2 middle =
        ui::vec(pane.to_canvas({std::floor(in_picture.x) + 0.5, std::floor(in_picture.y) + 0.5}));
    const ImVec2 half{std::max(em(0.3F), std::abs(ui::vec(pane.scale).x) / 2),
                      std::max(em(0.3F), ui::vec(pane.scale).y / 2)};
    for (const auto& [colour, thickness] :
         {std::pair{IM_COL32_BLACK, 0.22F}, {IM_COL32_WHITE, 0.08F}})
      on.list.AddRect({middle.x - half.x, middle.y - half.y},
                      {middle.x + half.x, middle.y + half.y}, colour, 0, 0, em(thickness));
  }
}

void mark_sharpness(std::span<const Pane> panes, const Readings& readings) {
  float down = em(0.6F);
  for (const Pane& pane : panes) {
    const PaneDrawList on(pane);
    ui::tag(on.list, {on.from.x + em(0.6F), on.from.y + down}, {0, 0},
            fmt::format("{} eye's sharpness {:.1f}%", pane.eye == 0 ? "Left" : "Right",
                        readings.sharpness.at(pane.eye)));
    if (share_a_cell(panes)) down += em(1.8F);
  }
}

void mark_matches(std::span<const Pane> panes, const health::Measurement& measurement) {
  constexpr std::size_t most_marks = 300;
  const std::size_t step = measurement.marks.size() / most_marks + 1;
  const bool columns = measurement.alignment && measurement.alignment->columns;
  for (const Pane& pane : panes.first(share_a_cell(panes) ? 1 : panes.size())) {
    const PaneDrawList on(pane);
    for (std::size_t i = 0; i < measurement.marks.size(); i += step) {
      const health::MatchedPoint& mark = measurement.marks[i];
      const double severity = std::abs(mark.difference_px) / health::most_vertical_error_px;
      const ImU32 colour = match_colours.at(static_cast<std::size_t>(std::min(severity, 2.0)));
      const ImVec2 at =
          ui::vec(pane.to_canvas({mark.at.at(pane.eye)[0] + 0.5, mark.at.at(pane.eye)[1] + 0.5}));
      // Towards the other eye's point.
      const float length =
          em(10.0F / 16) *
          std::clamp(pane.eye == 0 ? mark.difference_px : -mark.difference_px, -3.0F, 3.0F);
      on.list.AddLine(at, columns ? ImVec2(at.x + length, at.y) : ImVec2(at.x, at.y + length),
                      colour, em(0.08F));
      on.list.AddCircleFilled(at, em(0.22F), IM_COL32_BLACK, 8);
      on.list.AddCircleFilled(at, em(0.15F), colour, 8);
    }
  }
}

void mark_warnings(std::span<const Pane> panes, const Warnings& warnings) {
  for (const Pane& pane : panes) {
    const float share_down =
        share_a_cell(panes) ? 0.3F + 0.4F * static_cast<float>(pane.eye) : 0.5F;
    if (!warnings.at(pane.eye).title.empty()) mark_warning(pane, warnings.at(pane.eye), share_down);
  }
}

}  // namespace stereoscope
