#include "apps/viewer/depth_marks.hpp"

#include <algorithm>

#include "apps/viewer/marks.hpp"
#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

ImVec2 middle_of_pixel(const Pane& pane, Point pixel) {
  return ui::vec(pane.to_canvas({pixel.x + 0.5, pixel.y + 0.5}));
}

/// Above a point, or as near to that as the pane allows.
void tag_above(ImDrawList& list, const Pane& pane, ImVec2 at, const std::string& words) {
  const ImVec2 size = ImGui::CalcTextSize(words.c_str());
  const ImVec2 from = ui::top_left(pane.cell);
  const float half = size.x / 2 + ui::em(0.5F);
  const bool below = at.y - size.y - ui::em(1.5F) < from.y;
  ui::tag(list,
          {std::max(from.x + half, std::min(at.x, ui::bottom_right(pane.cell).x - half)),
           at.y + ui::em(below ? 1.5F : -0.8F)},
          {0.5F, below ? 0.0F : 1.0F}, words);
}

}  // namespace

void mark_depth(const Pane& pane, const gl::Texture& painted, bool alone) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 from = ui::top_left(pane.cell);
  const ImVec2 to = ui::bottom_right(pane.cell);
  if (alone) list.AddRectFilled(from, to, IM_COL32_BLACK);
  list.AddImage(ui::id_of(painted.get()), from, to);
}

void mark_depth_scale(const Pane& pane, const gl::Texture& colours, const std::string& title,
                      const std::vector<std::string>& ticks) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 corner = ui::bottom_right(pane.covered());
  const float room = ui::vec(pane.covered().size).y;
  const float height = std::min(ui::em(11), 0.5F * room);
  const ImVec2 from{corner.x - ui::em(1.5F), corner.y - (room + height) / 2};
  const ImVec2 to{corner.x - ui::em(0.6F), from.y + height};
  // Far is at the top, as in most scenes.
  list.AddImageQuad(ui::id_of(colours.get()), from, {to.x, from.y}, to, {from.x, to.y}, {0, 0},
                    {0, 1}, {1, 1}, {1, 0});
  list.AddRect(from, to, ui::backdrop, 0, 0, ui::em(0.1F));
  ui::tag(list, {to.x, from.y - ui::em(0.9F)}, {1, 1}, title, ui::accent);
  const float gap = height / static_cast<float>(ticks.size() - 1);
  for (std::size_t tick = 0; tick < ticks.size(); tick += gap < ui::em(1.6F) ? 2 : 1) {
    ui::tag(list, {from.x - ui::em(0.25F), from.y + gap * static_cast<float>(tick)}, {1, 0.5F},
            ticks[tick]);
  }
}

void mark_depth_hint(const Pane& pane, const std::string& words) {
  if (ui::width_of(words) + ui::em(2) > ui::vec(pane.cell.size).x) return;
  ui::tag(
      *ImGui::GetBackgroundDrawList(),
      {ui::top_left(pane.cell).x + ui::em(0.6F), ui::bottom_right(pane.covered()).y - ui::em(0.4F)},
      {0, 1}, words);
}

void mark_depth_readings(const Pane& pane, const DepthLabels& labels) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(ui::top_left(pane.cell), ui::bottom_right(pane.cell));
  if (labels.clicked.size() == 2) {
    const ImVec2 from = middle_of_pixel(pane, labels.clicked[0]);
    const ImVec2 to = middle_of_pixel(pane, labels.clicked[1]);
    list.AddLine(from, to, IM_COL32_BLACK, ui::em(0.25F));
    list.AddLine(from, to, IM_COL32_WHITE, ui::em(0.1F));
    tag_above(list, pane, {(from.x + to.x) / 2, (from.y + to.y) / 2}, labels.length);
  }
  for (const Point& pixel : labels.clicked) {
    list.AddCircleFilled(middle_of_pixel(pane, pixel), ui::em(0.3F), IM_COL32_BLACK);
    list.AddCircleFilled(middle_of_pixel(pane, pixel), ui::em(0.2F), IM_COL32_WHITE);
  }
  // Straight after the second click, the distance would hide the length.
  if (labels.pointed_at && (labels.clicked.size() < 2 || labels.pointed_at != labels.clicked[1])) {
    mark_probed_pixel({&pane, 1}, *labels.pointed_at);
    tag_above(list, pane, middle_of_pixel(pane, *labels.pointed_at), labels.distance);
  }
  list.PopClipRect();
}

void mark_depth_notes(const Pane& pane, const std::vector<std::string>& notes) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float room = std::max(ui::em(), ui::vec(pane.cell.size).x - ui::em(2.2F));
  // Below the sharpness, and a paused camera's band.
  ImVec2 pen{ui::top_left(pane.cell).x + ui::em(1.1F), ui::top_left(pane.cell).y + ui::em(2.8F)};
  for (const std::string& note : notes) {
    const ImVec2 size = ImGui::CalcTextSize(note.c_str(), nullptr, false, room);
    list.AddRectFilled({pen.x - ui::em(0.5F), pen.y - ui::em(0.25F)},
                       {pen.x + size.x + ui::em(0.5F), pen.y + size.y + ui::em(0.25F)},
                       ui::with_alpha(ui::backdrop, 220), ui::em(0.3F));
    list.AddText(nullptr, 0, pen, ui::caution, note.c_str(), nullptr, room);
    pen.y += size.y + ui::em(0.7F);
  }
}

}  // namespace stereoscope
