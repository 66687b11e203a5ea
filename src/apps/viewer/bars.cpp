#include "apps/viewer/bars.hpp"

#include <algorithm>
#include <cmath>

#include "apps/viewer/widgets.hpp"
#include "apps/viewer/words.hpp"

namespace stereoscope {
namespace {

using ui::em;

/// A window with no padding, and a pen for one line of text in it.
class Bar : Immovable {
 public:
  Bar(const char* name, Rectangle area, float opacity, ImGuiWindowFlags flags = 0)
      : left(ui::top_left(area).x + em(0.75F)),
        right(ui::bottom_right(area).x - em(0.75F)),
        middle(std::floor((ui::top_left(area).y + ui::bottom_right(area).y) / 2)) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{});
    card_.emplace(name, ui::Card::Place{ui::top_left(area),
                                        ui::vec(area.size),
                                        {},
                                        opacity,
                                        flags | ImGuiWindowFlags_NoScrollbar |
                                            ImGuiWindowFlags_NoScrollWithMouse |
                                            ImGuiWindowFlags_NoBringToFrontOnFocus});
    ImGui::PopStyleVar();
  }

  /// Gives where it ends.
  // NOLINTNEXTLINE(modernize-use-nodiscard): few callers go on from there
  float write(float x, const std::string& words, ImU32 colour) const {
    ImGui::GetWindowDrawList()->AddText({x, middle - em(0.5F)}, colour, words.c_str());
    return x + ui::width_of(words);
  }

  /// The part that is still free.
  float left;
  float right;
  float middle;

 private:
  std::optional<ui::Card> card_;
};

/// The end of a path tells the most, so its start goes.
std::string end_that_fits(std::string_view name, float room) {
  if (ui::width_of(name) <= room) return std::string(name);
  const std::string dots = "\xE2\x80\xA6";
  for (room -= ui::width_of(dots); !name.empty();) {
    const bool within_letter = (static_cast<unsigned char>(name.front()) & 0xC0U) == 0x80;
    if (!within_letter && ui::width_of(name) <= room) return dots + std::string(name);
    name.remove_prefix(1);
  }
  return {};
}

/// In the middle between `from` and `to`. The format goes first when that is narrow.
void write_caption(const Bar& bar, float from, float to, const std::string& eye,
                   std::string_view source, std::string format) {
  const float gap = em(0.9F);
  const float room = to - from - em() - ui::width_of(eye) - gap;
  if (std::min(ui::width_of(source), em(11)) + gap + ui::width_of(format) > room) format.clear();
  const float tail = format.empty() ? 0 : gap + ui::width_of(format);
  const std::string name = end_that_fits(source, room - tail);
  const float width = ui::width_of(eye) + (name.empty() ? 0 : gap + ui::width_of(name)) + tail;
  float pen = bar.write(std::max(from, (from + to - width) / 2), eye, ui::accent);
  if (!name.empty()) pen = bar.write(pen + gap, name, ui::bright);
  bar.write(pen + gap, format, ui::dim);
}

/// Takes its room from the bar's left.
void transport_button(Bar& bar, Action action, Controls& controls) {
  const ImVec2 size{std::round(em(1.9F)), 2 * std::round(em(0.7F))};
  ImGui::SetCursorScreenPos({bar.left, bar.middle - size.y / 2});
  ImGui::PushID(static_cast<int>(action));
  if (ImGui::Button("##transport", size)) controls.later(action);
  ImGui::PopID();
  ui::explain_on_hover(action);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float x = std::round(bar.left + size.x / 2);
  const float half = std::round(em(0.33F));
  const auto stroke = [&](float centre) {
    const float start = std::round(centre - em(0.09F));
    list.AddRectFilled({start, bar.middle - half},
                       {start + std::round(em(0.18F)), bar.middle + half}, ui::bright);
  };
  const float way = action == Action::step_back ? -1 : 1;
  if (action == Action::pause && !controls.source().paused()) {
    stroke(x - em(0.18F));
    stroke(x + em(0.18F));
  } else {
    // Clockwise either way, which smoothing needs.
    list.AddTriangleFilled({x - way * em(0.28F), bar.middle - way * half},
                           {x + way * em(0.32F), bar.middle},
                           {x - way * em(0.28F), bar.middle + way * half}, ui::bright);
    if (action != Action::pause) stroke(x + way * em(0.32F));
  }
  bar.left += size.x + std::round(em(0.25F));
}

/// Takes its room from the bar's right. It keeps that room as the figures change.
void write_position(Bar& bar, const SourceLabels& labels, const FramePair& pair) {
  const float room = bar.right - bar.left;
  const std::optional<Duration> time = labels.time(pair);
  const std::string when = time ? describe_time(*time, room > em(44)) : "no timestamp";
  const float time_width = std::max(em(4.2F), ui::width_of(when));
  const float number_width =
      ui::width_of(labels.number(labels.pairs() > 0 ? labels.pairs() - 1 : pair.index));
  if (number_width + time_width + em(labels.pairs() > 1 ? 6 : 1) < room) {
    bar.write(bar.right - ui::width_of(when), when, time ? ui::bright : ui::dim);
    bar.right -= time_width + em();
  }
  const std::string number = labels.number(pair.index);
  bar.write(std::max(bar.left, bar.right - ui::width_of(number)), number, ui::bright);
  bar.right -= number_width;
}

/// Across the free part of the bar.
void show_seek_bar(const Bar& bar, std::size_t shown, Controls& controls) {
  const float from = bar.left + em(0.9F);
  const float width = bar.right - em(1.2F) - from;
  if (width < em()) return;
  ImGui::SetCursorScreenPos({from - em(0.6F), bar.middle - em(0.9F)});
  ImGui::InvisibleButton("seek", {width + em(1.2F), em(1.8F)});
  const bool in_use = ImGui::IsItemHovered() || ImGui::IsItemActive();
  const std::size_t last = controls.labels().pairs() - 1;
  const float knob = from + width * static_cast<float>(shown) / static_cast<float>(last);
  const float half = std::round(em(0.19F));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({from, bar.middle - half}, {from + width, bar.middle + half},
                     ui::with_alpha(ui::bright, 70), half);
  list.AddRectFilled({from, bar.middle - half}, {knob, bar.middle + half}, ui::accent, half);
  list.AddCircleFilled({knob, bar.middle}, em(in_use ? 0.55F : 0.45F), ui::bright);
  if (!in_use) return;
  const float share = std::clamp((ImGui::GetMousePos().x - from) / width, 0.0F, 1.0F);
  const auto index = std::min(
      last, static_cast<std::size_t>(std::llround(double{share} * static_cast<double>(last))));
  ui::tag(*ImGui::GetForegroundDrawList(), {from + share * width, bar.middle - em(0.9F)}, {0.5F, 1},
          controls.labels().number(index));
  if (ImGui::IsItemActive() && index != shown) controls.source().seek(index);
}

}  // namespace

void show_captions(Rectangle area, const Scene& scene, std::span<const Pane> panes,
                   const Controls& controls) {
  const Layout layout = scene.presentation.layout;
  if (area.size.area() == 0 || panes.empty()) return;
  if (!is_squeezed(layout)) {
    const auto foot = [](const Pane& pane) {
      return pane.covered().y + pane.covered().size.height;
    };
    // The cloud fills its whole cell.
    if (!controls.settings.disparity || controls.settings.depth_view != DepthView::cloud)
      area.y = std::max(foot(panes.front()), foot(panes.back()));
  }
  if (layout == Layout::wiggle || layout == Layout::two_windows)
    panes = panes.subspan(std::min(scene.turn, panes.size() - 1), 1);
  const Bar bar("captions", area, 0, ImGuiWindowFlags_NoInputs);
  const StereoPipeline& pipeline = controls.pipeline();
  const float width = ui::vec(area.size).x / static_cast<float>(panes.size());
  for (std::size_t side = 0; side < panes.size(); ++side) {
    const Pane& pane = panes[side];
    const float from = width * static_cast<float>(side);
    write_caption(bar, from, from + width,
                  pipeline.eyes() == max_eyes ? describe_pane(pane, side, layout)
                  : pane.scale.x < 0          ? "One eye, mirrored"
                                              : "One eye",
                  controls.labels().name(pane.eye, pipeline.current_pair()),
                  describe_frames(pipeline.format(pane.eye)));
  }
}

void show_transport(Rectangle area, Controls& controls) {
  if (area.size.area() == 0) return;
  Bar bar("transport", area, 1);
  const std::size_t pairs = controls.labels().pairs();
  if (pairs > 1) transport_button(bar, Action::step_back, controls);
  if (pairs != 1) {
    transport_button(bar, Action::pause, controls);
    transport_button(bar, Action::step_on, controls);
  }
  const std::optional<FramePair>& pair = controls.pipeline().current_pair();
  if (pair) write_position(bar, controls.labels(), *pair);
  if (pairs > 1 && pair) return show_seek_bar(bar, pair->index, controls);
  const char* state = !pair                        ? "Waiting for the first pair"
                      : controls.source().paused() ? "Paused"
                      : pairs == 1                 ? "Still picture"
                                                   : "Live source";
  if (const float x = bar.left + em(pairs == 1 ? 0 : 0.5F); x + ui::width_of(state) < bar.right)
    bar.write(x, state, ui::dim);
}

void show_status(Rectangle area, std::span<const StatusPart> parts) {
  Bar bar("status", area, 1);
  // A newcomer needs this more than the last figures.
  if (const char* hint = "P settings    H help"; bar.right - bar.left > em(30)) {
    bar.right -= ui::width_of(hint);
    bar.write(bar.right, hint, ui::dim);
  }
  for (const StatusPart& part : parts) {
    const float name_width = part.name.empty() ? 0 : ui::width_of(part.name + ' ');
    // In steps, so that a figure that gains a digit seldom moves the rest.
    const float width = em() * std::ceil((name_width + ui::width_of(part.value)) / em() + 0.75F);
    if (bar.left + width > bar.right) break;
    bar.write(bar.left, part.name, ui::dim);
    bar.write(bar.left + name_width, part.value, part.stands_out ? ui::caution : ui::bright);
    bar.left += width;
  }
}

}  // namespace stereoscope
