#include "apps/viewer/cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

using ui::em;

/// Along the top edge of the current window.
void show_seek_bar(Rectangle area, Controls& controls) {
  const std::size_t pairs =
      controls.source().cameras() == nullptr ? controls.source().info().pairs : 0;
  const std::optional<FramePair>& pair = controls.pipeline().current_pair();
  if (pairs < 2 || !pair) return;
  const ImVec2 from = ui::top_left(area);
  const float width = ui::vec(area.size).x;
  ImGui::SetCursorScreenPos(from);
  ImGui::InvisibleButton("seek", {width, em(0.8F)});
  const bool in_use = ImGui::IsItemHovered() || ImGui::IsItemActive();
  const float bottom = from.y + std::round(em(in_use ? 0.4F : 0.2F));
  const auto count = static_cast<float>(pairs);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from, {from.x + width, bottom}, ui::with_alpha(ui::bright, 50));
  list.AddRectFilled(from, {from.x + width * static_cast<float>(pair->index + 1) / count, bottom},
                     ui::accent);
  if (!in_use) return;
  const float share = std::clamp((ImGui::GetMousePos().x - from.x) / width, 0.0F, 1.0F);
  const std::size_t index = std::min(pairs - 1, static_cast<std::size_t>(share * count));
  ui::tag(*ImGui::GetForegroundDrawList(), {from.x + share * width, from.y - em(0.3F)}, {share, 1},
          fmt::format("pair {}", index));
  if (ImGui::IsItemActive() && index != pair->index) controls.source().seek(index);
}

void list_keys(ActionGroup group) {
  ui::text(name_of(group), ui::dim);
  for (const Binding& binding : bindings()) {
    if (binding.group != group) continue;
    ui::text(binding.key_name, ui::accent);
    ImGui::SameLine(em(5.2F));
    ui::text(binding.description);
  }
  ImGui::Dummy({0, em(0.3F)});
}

}  // namespace

void show_status(Rectangle area, std::span<const StatusPart> parts, Controls& controls) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{});
  const ui::Card card("status", {ui::top_left(area),
                                 ui::vec(area.size),
                                 {},
                                 0.88F,
                                 ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                                     ImGuiWindowFlags_NoBringToFrontOnFocus});
  ImGui::PopStyleVar();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImVec2 pen{ui::top_left(area).x + em(0.75F), ui::bottom_right(area).y - em(1.35F)};
  const float end = ui::bottom_right(area).x - em(0.75F);
  for (const StatusPart& part : parts) {
    const float name_width = part.name.empty() ? 0 : ui::width_of(part.name + ' ');
    // In steps, so that a figure that gains a digit seldom moves the rest.
    const float width = em() * std::ceil((name_width + ui::width_of(part.value)) / em());
    if (pen.x + width > end) break;
    list.AddText(pen, ui::dim, part.name.c_str());
    list.AddText({pen.x + name_width, pen.y}, part.stands_out ? ui::caution : ui::bright,
                 part.value.c_str());
    pen.x += width + em(0.75F);
  }
  if (const char* hint = "P panel    H help"; pen.x + ui::width_of(hint) < end)
    list.AddText({end - ui::width_of(hint), pen.y}, ui::dim, hint);
  show_seek_bar(area, controls);
}

void show_notice(Rectangle area, const Notice& notice) {
  std::string words = notice.text;
  // A message starts as a sentence, and a name such as gl/none/malvar as it is.
  if (words.front() >= 'a' && words.front() <= 'z' && words.find(' ') < words.find_first_of("/.:"))
    words.front() -= 'a' - 'A';
  const float room = std::clamp(ui::vec(area.size).x - em(4), em(8), em(40));
  const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, room);
  const ImVec2 from{std::floor((ui::vec(area.size).x - size.x) / 2),
                    ui::bottom_right(area).y - size.y - em(1.5F)};
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled({from.x - em(0.9F), from.y - em(0.5F)},
                     {from.x + size.x + em(0.9F), from.y + size.y + em(0.5F)},
                     IM_COL32(46, 50, 60, 240), em(0.4F));
  list.AddText(nullptr, 0, from, notice.failure ? ui::caution : ui::bright, words.c_str(), nullptr,
               room);
}

void show_probe(Rectangle area, const Readings& readings) {
  if (!ImGui::IsMousePosValid()) return;
  const ImVec2 pointer = ImGui::GetMousePos();
  const ImVec2 pivot{pointer.x > ui::bottom_right(area).x - em(26) ? 1.0F : 0.0F,
                     pointer.y > ui::bottom_right(area).y - em(7) ? 1.0F : 0.0F};
  const ui::Card card(
      "probe", {{pointer.x + em(1.2F - 2.4F * pivot.x), pointer.y + em(1.2F - 2.4F * pivot.y)},
                {},
                pivot,
                0.92F,
                ImGuiWindowFlags_NoInputs});
  if (!readings.probes[0] && !readings.probes[1]) return;
  const auto cell = [](const std::string& words, ImU32 colour) {
    ImGui::TableNextColumn();
    ui::text(words, colour);
  };
  if (!ImGui::BeginTable("values", 4,
                         ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_NoKeepColumnsVisible |
                             ImGuiTableFlags_NoClip))
    return;
  cell(fmt::format("{:.0f}, {:.0f}  ", std::floor(readings.pointed_at->x),
                   std::floor(readings.pointed_at->y)),
       ui::accent);
  for (const char* heading : {"sensor", "raw", "shown"}) cell(heading, ui::dim);
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const std::optional<Probe>& probe = readings.probes.at(eye);
    if (!probe) continue;
    cell(std::string(eye_name(eye)), ui::dim);
    cell(fmt::format("{}, {}  ", probe->source.x, probe->source.y), ui::bright);
    cell(probe->raw + "  ", ui::bright);
    cell(fmt::format("{} {} {}", probe->shown[0], probe->shown[1], probe->shown[2]), ui::bright);
  }
  ImGui::EndTable();
}

Rectangle show_help(Rectangle area, bool has_cameras) {
  const ImVec2 room = ui::vec(area.size);
  const float column_width = em(18.5F);
  const int columns = std::clamp(static_cast<int>((room.x - em(2)) / column_width), 1, 4);
  ImGui::SetNextWindowSizeConstraints({}, {room.x, room.y - em()});
  const ui::Card card("help", {{room.x / 2, room.y / 2},
                               {column_width * static_cast<float>(columns) + em(), 0},
                               {0.5F, 0.5F},
                               1});
  const auto lines_of = [&](ActionGroup group) {
    return group == ActionGroup::cameras && !has_cameras
               ? 0
               : 1 + std::ranges::count(bindings(), group, &Binding::group);
  };
  std::ptrdiff_t total = 0;
  for (const ActionGroup group : all_values<ActionGroup>()) total += lines_of(group);
  ImGui::Columns(columns, nullptr, false);
  std::ptrdiff_t listed = 0;
  for (const ActionGroup group : all_values<ActionGroup>()) {
    if (lines_of(group) == 0) continue;
    if ((listed + lines_of(group) / 2) * columns / total > ImGui::GetColumnIndex())
      ImGui::NextColumn();
    ImGui::BeginGroup();
    list_keys(group);
    ImGui::EndGroup();
    listed += lines_of(group);
  }
  ImGui::Columns();
  ui::wrapped("Drag to pan. Drop frames, a recording or a calibration here to open them.");
  return ui::Card::area();
}

}  // namespace stereoscope
