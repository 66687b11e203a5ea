#include "apps/viewer/widgets.hpp"

#include <array>
#include <cmath>

namespace stereoscope::ui {
namespace {

constexpr float control_column = 10.25F;

}  // namespace

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void wrapped(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos();
  text(words, colour);
  ImGui::PopTextWrapPos();
}

float width_of(std::string_view words) {
  return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
}

void headline(const std::string& words, ImU32 colour) {
  ImFont* font = ImGui::GetIO().Fonts->Fonts.back();
  const float height = std::round(em(headline_size));
  const float room = ImGui::GetContentRegionAvail().x;
  ImGui::GetWindowDrawList()->AddText(font, height, ImGui::GetCursorScreenPos(), colour,
                                      words.c_str(), nullptr, room);
  ImGui::Dummy(font->CalcTextSizeA(height, FLT_MAX, room, words.c_str()));
}

void swatch(ImU32 colour, std::string_view meaning) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + em(0.15F)},
                                            {at.x + em(0.7F), at.y + em(0.85F)}, colour, em(0.1F));
  ImGui::Dummy({em(0.7F), em()});
  ImGui::SameLine(0, em(0.35F));
  text(meaning);
}

void explain_on_hover(std::string_view words, std::string_view shortcut) {
  if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  text(words);
  ImGui::SameLine();
  text(shortcut, dim);
  ImGui::EndTooltip();
}

void explain_on_hover(Action action) {
  explain_on_hover(binding_of(action).description, binding_of(action).key_name);
}

Card::Card(const char* name, const Place& place) {
  ImGui::SetNextWindowPos(place.position, ImGuiCond_Always, place.pivot);
  ImGui::SetNextWindowSize(place.size);
  ImGui::SetNextWindowBgAlpha(place.opacity);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, place.size.y == 0 ? em(0.4F) : 0);
  ImGui::Begin(name, nullptr,
               place.flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav);
  ImGui::PopStyleVar();
}

Card::~Card() { ImGui::End(); }

Rectangle Card::area() {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  return {static_cast<int>(corner.x),
          static_cast<int>(corner.y),
          {static_cast<int>(size.x), static_cast<int>(size.y)}};
}

void tag(ImDrawList& list, ImVec2 position, ImVec2 pivot, const std::string& words, ImU32 colour) {
  const ImVec2 inner = ImGui::CalcTextSize(words.c_str());
  const ImVec2 size{inner.x + em(), inner.y + em(0.5F)};
  const ImVec2 corner{std::floor(position.x - pivot.x * size.x),
                      std::floor(position.y - pivot.y * size.y)};
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, with_alpha(backdrop, 220),
                     em(0.3F));
  list.AddText({corner.x + em(0.5F), corner.y + em(0.25F)}, colour, words.c_str());
}

std::string row(const char* name, std::optional<Action> key) {
  ImGui::AlignTextToFramePadding();
  text(name);
  if (key) {
    const std::string_view key_name = binding_of(*key).key_name;
    ImGui::SameLine(em(control_column - 0.5F) - width_of(key_name));
    text(key_name, dim);
  }
  ImGui::SameLine(em(control_column));
  ImGui::SetNextItemWidth(-1);
  return std::string("##") + name;
}

bool check(const char* name, std::optional<Action> key, bool& value) {
  return ImGui::Checkbox(row(name, key).c_str(), &value);
}

bool slider(const char* name, std::optional<Action> key, double& value, double least, double most,
            const char* format, bool logarithmic) {
  return ImGui::SliderScalar(
      row(name, key).c_str(), ImGuiDataType_Double, &value, &least, &most, format,
      ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
}

bool field(const char* name, std::string& value, const char* hint) {
  std::array<char, 256> typed{};
  value.copy(typed.data(), typed.size() - 1);
  if (!ImGui::InputTextWithHint(row(name).c_str(), hint, typed.data(), typed.size(),
                                ImGuiInputTextFlags_EnterReturnsTrue))
    return false;
  value = typed.data();
  return true;
}

bool choose(const char* name, std::optional<Action> key, std::size_t& index,
            const std::vector<std::string>& names, const std::function<bool(std::size_t)>& usable) {
  const std::size_t before = index;
  if (!ImGui::BeginCombo(row(name, key).c_str(), index < names.size() ? names[index].c_str() : "",
                         ImGuiComboFlags_HeightLarge))
    return false;
  for (std::size_t other = 0; other < names.size(); ++other) {
    if (ImGui::Selectable(names[other].c_str(), other == before,
                          !usable || usable(other) ? 0 : ImGuiSelectableFlags_Disabled))
      index = other;
  }
  ImGui::EndCombo();
  return index != before;
}

std::optional<Action> buttons(std::initializer_list<std::pair<const char*, Action>> choices) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float width =
      (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(choices.size()) - gap;
  std::optional<Action> pressed;
  for (const auto& choice : choices) {
    if (&choice != choices.begin()) ImGui::SameLine();
    if (ImGui::Button(choice.first, {width, 0})) pressed = choice.second;
    explain_on_hover(choice.second);
  }
  return pressed;
}

}  // namespace stereoscope::ui
