#include "apps/start/screen.hpp"

#include <glad/gl.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/viewer/widgets.hpp"
#include "compute/gl/handles.hpp"

namespace stereoscope {
namespace {

/// False if a key leaves the page. Escape first leaves the control that has the focus.
bool hand_over(const std::vector<KeyPress>& keys, Page& page, bool typing, bool in_control) {
  for (KeyPress press : keys) {
    if (press.key == GLFW_KEY_KP_ENTER) press.key = GLFW_KEY_ENTER;
    const bool escape = press.key == GLFW_KEY_ESCAPE;
    // A key that is still held from the page before must not choose.
    if (press.repeat && (escape || press.key == GLFW_KEY_ENTER)) continue;
    if (escape && !in_control) return false;
    if (escape || press.key == GLFW_KEY_ENTER) ImGui::SetWindowFocus(nullptr);
    if (!page.done()) page.press(press, typing);
  }
  return true;
}

}  // namespace
namespace {

Size screen_size(const Options& options) {
  const double scale = options.view.ui_scale.value_or(1);
  return options.window.value_or(clamped_size(1280 * scale, 720 * scale));
}

}  // namespace

Screen::Screen(const Options& options, const std::string& title)
    : scale_(options.view.ui_scale),
      window_(screen_size(options), Window::Visibility::shown,
              {.exact_size = options.window.has_value()}),
      gui_(window_) {
  window_.set_title(title);
  window_.set_vsync(Vsync::on);
  gui_.set_shown(true);
}

void Screen::show(Page& page, const std::stop_token& stop) {
  using namespace std::chrono_literals;
  // ImGui takes this many to move the focus and lay itself out.
  constexpr int frames_after_news = 6;
  int frames_owed = frames_after_news;
  std::uint64_t inputs = window_.inputs();
  while (!page.done() && !stop.stop_requested() && !window_.close_requested()) {
    window_.wait_events(frames_owed > 0 ? 0ms : 100ms);
    const WindowEvents events = window_.take_events();
    if (!events.dropped.empty()) page.drop(events.dropped);
    if (std::exchange(inputs, window_.inputs()) != window_.inputs() || page.has_news() ||
        window_.take_damage() || gui_.has_input() || !events.dropped.empty())
      frames_owed = frames_after_news;
    if (frames_owed == 0) continue;
    --frames_owed;
    const bool typing = gui_.is_typing();
    const bool in_control = typing || gui_.holds_pointer();
    draw(page);
    // Later versions of ImGui take a frame for each key.
    while (gui_.has_input() && !events.keys.empty()) draw(page);
    if (!hand_over(events.keys, page, typing, in_control)) return;
  }
}

void Screen::draw(Page& page) {
  const Size size = window_.size();
  gui_.begin(size, scale_.value_or(window_.ui_scale()), Layout::side_by_side);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(1.25F), ui::em()});
  {
    const ui::Card card("page", {.size = ui::vec(size)});
    ImGui::PopStyleVar();
    page.draw();
  }
  gui_.end();
  glViewport(0, 0, size.width, size.height);
  gl::clear_framebuffer();
  gui_.draw(Gui::Layer::windows);
  window_.swap();
}

}  // namespace stereoscope
