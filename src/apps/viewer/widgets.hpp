#pragma once

#include <imgui.h>

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "apps/viewer/actions.hpp"
#include "base/immovable.hpp"
#include "base/names.hpp"
#include "base/size.hpp"
#include "image/stereo_layout.hpp"

// The overlay's colours and building blocks. Lengths follow the font's size.
namespace stereoscope::ui {

/// ImGui names a texture by a pointer, or from 1.91.4 by a number of that size.
inline ImTextureID id_of(unsigned texture) {
  return std::bit_cast<ImTextureID>(std::uint64_t{texture});
}

inline constexpr ImU32 bright = IM_COL32(232, 234, 238, 255);
inline constexpr ImU32 dim = IM_COL32(150, 156, 168, 255);
inline constexpr ImU32 faint = IM_COL32(255, 255, 255, 18);
inline constexpr ImU32 backdrop = IM_COL32(20, 22, 27, 255);
inline constexpr ImU32 accent = IM_COL32(105, 180, 255, 255);
inline constexpr ImU32 caution = IM_COL32(255, 196, 84, 255);
inline constexpr ImU32 alarm = IM_COL32(255, 110, 100, 255);

constexpr ImU32 with_alpha(ImU32 colour, unsigned alpha) {
  return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

inline ImVec2 vec(Point point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}
inline ImVec2 vec(Size size) {
  return {static_cast<float>(size.width), static_cast<float>(size.height)};
}
inline ImVec2 top_left(Rectangle area) { return vec(Size{area.x, area.y}); }
inline ImVec2 bottom_right(Rectangle area) {
  return vec(Size{area.x + area.size.width, area.y + area.size.height});
}
inline float em(float count = 1) { return count * ImGui::GetFontSize(); }

void text(std::string_view words, ImU32 colour = bright);
void wrapped(std::string_view words, ImU32 colour = dim);
float width_of(std::string_view words);
/// Large, and wrapped.
void headline(const std::string& words, ImU32 colour = bright);
inline constexpr float headline_size = 1.6F;
/// A square of colour, and what it means.
void swatch(ImU32 colour, std::string_view meaning);
/// A tip for the last item.
void explain_on_hover(std::string_view words, std::string_view shortcut);
void explain_on_hover(Action action);

/// A window with no frame, in a fixed place. A zero size fits its content.
class Card : Immovable {
 public:
  struct Place {
    ImVec2 position;
    ImVec2 size;
    ImVec2 pivot;  ///< The share of its size that lies left of and above `position`.
    float opacity = 1;
    ImGuiWindowFlags flags = 0;
  };

  Card(const char* name, const Place& place);
  ~Card() override;

  [[nodiscard]] static Rectangle area();
};

/// The background draw list, kept to one picture.
class PaneDrawList : Immovable {
 public:
  explicit PaneDrawList(const Pane& pane)
      : from(top_left(pane.covered())), to(bottom_right(pane.covered())) {
    list.PushClipRect(from, to);
  }
  ~PaneDrawList() override { list.PopClipRect(); }

  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  ImVec2 from;
  ImVec2 to;
};

/// Words on a dark tag, in a draw list. The pivot is as a card's.
void tag(ImDrawList& list, ImVec2 position, ImVec2 pivot, const std::string& words,
         ImU32 colour = bright);

// A panel's rows: a name, the key that does the same, and a control. Each says if it changed.

/// Starts a row, and gives the control's ImGui label.
std::string row(const char* name, std::optional<Action> key = {});
bool check(const char* name, std::optional<Action> key, bool& value);
bool slider(const char* name, std::optional<Action> key, double& value, double least, double most,
            const char* format, bool logarithmic = false);
/// Changes on Enter. The hint shows while it is empty.
bool field(const char* name, std::string& value, const char* hint = "");
bool choose(const char* name, std::optional<Action> key, std::size_t& index,
            const std::vector<std::string>& names,
            const std::function<bool(std::size_t)>& usable = {});

template <typename Enum, typename Usable>
bool choose(const char* name, std::optional<Action> key, Enum& value, const Usable& usable) {
  auto index = static_cast<std::size_t>(value);
  const bool changed = choose(name, key, index, all_names<Enum>(),
                              [&](std::size_t other) { return usable(static_cast<Enum>(other)); });
  value = static_cast<Enum>(index);
  return changed;
}

template <typename Enum>
bool choose(const char* name, std::optional<Action> key, Enum& value) {
  return choose(name, key, value, [](Enum /*any*/) { return true; });
}

/// Side by side, across the panel. Gives the action of the one pressed.
std::optional<Action> buttons(std::initializer_list<std::pair<const char*, Action>> choices);

}  // namespace stereoscope::ui
