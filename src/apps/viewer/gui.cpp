#include "apps/viewer/gui.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <cmath>

#include "apps/viewer/widgets.hpp"
#include "base/error.hpp"
#include "compute/gl/context.hpp"
#include "embedded/font.hpp"

namespace stereoscope {
namespace {

void load_font(float scale) {
  // Latin, Greek and Cyrillic, for the names of files and cameras.
  static constexpr std::array<ImWchar, 7> ranges{0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.RasterizerMultiply = 1.15F;
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  const float size = std::round(16 * scale);
  // Letters that start on a pixel are sharpest, but small ones would be spaced unevenly.
  if (size >= 24) {
    config.PixelSnapH = true;
    config.OversampleH = config.OversampleV = 1;
  }
  const auto add = [&](float pixels, const ImWchar* letters) {
    const std::span<const unsigned char> font = embedded::font();
    // ImGui only reads it.
    fonts.AddFontFromMemoryTTF(const_cast<unsigned char*>(font.data()),
                               static_cast<int>(font.size()), pixels, &config, letters);
  };
#if IMGUI_VERSION_NUM >= 19200
  // One font serves every size.
  ImGui::GetStyle().FontSizeBase = size;
  if (fonts.Fonts.empty()) add(size, ranges.data());
#else
  fonts.Clear();
  add(size, ranges.data());
  add(std::round(ui::headline_size * size), fonts.GetGlyphRangesDefault());
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

void set_style(float scale) {
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {8, 5};
  style.WindowBorderSize = style.PopupBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  style.WindowMinSize = {1, 1};  // Not scaled: ImGui aborts below 1.
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(ui::bright, {ImGuiCol_Text});
  paint(ui::dim, {ImGuiCol_TextDisabled});
  paint(ui::backdrop, {ImGuiCol_WindowBg});
  paint(IM_COL32(34, 37, 44, 255), {ImGuiCol_PopupBg, ImGuiCol_Header});
  paint(IM_COL32(46, 50, 60, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
  paint(IM_COL32(62, 68, 82, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
  paint(IM_COL32(52, 108, 170, 170),
        {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ButtonActive});
  paint(ui::accent, {ImGuiCol_CheckMark});
  paint(0, {ImGuiCol_ScrollbarBg});
  ImGui::GetStyle() = style;
}

}  // namespace

void Gui::destroy(ImGuiContext* context) noexcept { ImGui::DestroyContext(context); }

Gui::Gui(const Window& window) : context_(ImGui::CreateContext()), input_(window) {
  ImGui::GetIO().IniFilename = nullptr;
  if (!ImGui_ImplOpenGL3_Init("#version 330 core"))
    throw Error("the overlay cannot load OpenGL. Update the graphics driver, or add --no-overlay.");
  ImGui_ImplOpenGL3_CreateDeviceObjects();
}

Gui::~Gui() { ImGui_ImplOpenGL3_Shutdown(); }

void Gui::begin(Size canvas, double scale, Layout layout) {
  if (std::exchange(scale_, scale) != scale) {
    set_style(static_cast<float>(scale));
    load_font(static_cast<float>(scale));
  }
  ImGui_ImplOpenGL3_NewFrame();
  input_.begin_frame([&](Point on_canvas) { return to_overlay(on_canvas, canvas, layout); });
  ImGuiIO& io = ImGui::GetIO();
  const TimePoint now = Clock::now();
  io.DeltaTime =
      std::max(1e-6F, std::chrono::duration<float>(now - std::exchange(begun_, now)).count());
  io.DisplaySize = ui::vec(canvas);
  io.DisplayFramebufferScale = {1, 1};
  ImGui::NewFrame();
  input_.after_new_frame();
}

void Gui::end() {
  holds_pointer_ =
      ImGui::IsAnyItemActive() || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  const ImDrawList* marks = ImGui::GetBackgroundDrawList();
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  mark_lists_ = data.CmdListsCount > 0 && data.CmdLists[0] == marks ? 1 : 0;
}

void Gui::draw(Layer layer) const {
  ImDrawData part = *ImGui::GetDrawData();
  const int first = layer == Layer::marks ? 0 : mark_lists_;
  part.CmdListsCount = layer == Layer::marks ? mark_lists_ : part.CmdListsCount - mark_lists_;
#if IMGUI_VERSION_NUM >= 19000
  if (first > 0) part.CmdLists.erase(part.CmdLists.begin());
  part.CmdLists.resize(part.CmdListsCount);
#else
  part.CmdLists += first;
#endif
  if (part.CmdListsCount > 0) ImGui_ImplOpenGL3_RenderDrawData(&part);
  gl::check("draw the overlay");
}

void Gui::set_shown(bool shown) {
  input_.listen(shown);
  holds_pointer_ = false;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs a living context
bool Gui::is_typing() const { return ImGui::GetIO().WantTextInput; }

Point to_overlay(Point on_canvas, Size canvas, Layout layout) {
  if (layout == Layout::side_by_side_half) on_canvas.x = std::fmod(2 * on_canvas.x, canvas.width);
  if (layout == Layout::top_bottom_half) on_canvas.y = std::fmod(2 * on_canvas.y, canvas.height);
  return on_canvas;
}

}  // namespace stereoscope
