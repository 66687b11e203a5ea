#include "apps/viewer/cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "apps/viewer/marks.hpp"
#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

using ui::em;

void explain_matches() {
  constexpr double limit = health::most_vertical_error_px;
  ui::text("Vertical error of each match, with a line 10 times as long", ui::dim);
  ui::swatch(match_colours[0], fmt::format("under {:g} px", limit));
  ImGui::SameLine(0, em());
  ui::swatch(match_colours[1], fmt::format("{:g} to {:g} px", limit, 2 * limit));
  ImGui::SameLine(0, em());
  ui::swatch(match_colours[2], fmt::format("over {:g} px", 2 * limit));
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

void show_legend(Rectangle area, const ViewSettings& settings) {
  const Presentation& view = settings.presentation;
  const bool difference = view.layout == Layout::difference;
  if (!view.zebras && !view.peaking && !settings.alignment && !difference) return;
  const ui::Card card("legend", {{ui::bottom_right(area).x - em(0.6F), em(0.6F)},
                                 {},
                                 {1, 0},
                                 0.88F,
                                 ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing});
  // The shader's colours.
  if (view.zebras) ui::swatch(IM_COL32(217, 0, 64, 255), "Stripes: clipped, a channel is at 100%");
  if (view.peaking) ui::swatch(IM_COL32(51, 255, 77, 255), "Fine detail: in focus");
  if (difference) ui::text("Black: the eyes agree. White: they differ by 100%");
  if (settings.alignment) explain_matches();
}

void show_notice(Rectangle area, const Notice& notice) {
  std::string words = notice.text;
  // A message starts as a sentence, and a file's name as it is.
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
  const ImVec2 pivot{pointer.x > ui::bottom_right(area).x - em(32) ? 1.0F : 0.0F,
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
  cell(fmt::format("x {:.0f}, y {:.0f}  ", std::floor(readings.pointed_at->x),
                   std::floor(readings.pointed_at->y)),
       ui::accent);
  for (const char* heading : {"sensor pixel  ", "raw sample  ", "shown R G B"})
    cell(heading, ui::dim);
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const std::optional<Probe>& probe = readings.probes.at(eye);
    if (!probe) continue;
    cell(std::string(eye_name(eye)), ui::dim);
    cell(fmt::format("x {}, y {}  ", probe->source.x, probe->source.y), ui::bright);
    cell(fmt::format("{} of {}  ", probe->raw, probe->full_scale), ui::bright);
    cell(fmt::format("{}, {}, {} of 255", probe->shown[0], probe->shown[1], probe->shown[2]),
         ui::bright);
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
