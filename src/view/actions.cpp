#include "view/actions.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace stereoscope {

std::span<const Binding> bindings() {
  static constexpr auto table = std::to_array<Binding>({
      {Action::vsync, GLFW_KEY_V, "V", "Next vsync setting"},
      {Action::interop, GLFW_KEY_I, "I", "Next interop mode"},
      {Action::engine, GLFW_KEY_E, "E", "Next engine"},
      {Action::demosaic, GLFW_KEY_D, "D", "Next demosaic"},
      {Action::rectify, GLFW_KEY_R, "R", "Rectified or raw"},
      {Action::swap_eyes, GLFW_KEY_X, "X", "Swap the eyes"},
      {Action::pause, GLFW_KEY_SPACE, "Space", "Pause or play"},
      {Action::step_back, GLFW_KEY_LEFT, "Left", "Step back", true},
      {Action::step_on, GLFW_KEY_RIGHT, "Right", "Step on", true},
      {Action::exposure_down, GLFW_KEY_1, "1", "Cameras: shorter exposure", true},
      {Action::exposure_up, GLFW_KEY_2, "2", "Cameras: longer exposure", true},
      {Action::gain_down, GLFW_KEY_3, "3", "Cameras: less gain", true},
      {Action::gain_up, GLFW_KEY_4, "4", "Cameras: more gain", true},
      {Action::rate_down, GLFW_KEY_5, "5", "Cameras: lower frame rate"},
      {Action::rate_up, GLFW_KEY_6, "6", "Cameras: higher frame rate"},
      {Action::trigger, GLFW_KEY_7, "7", "Cameras: next trigger"},
      {Action::pixel_format, GLFW_KEY_8, "8", "Cameras: next pixel format"},
      {Action::region, GLFW_KEY_9, "9", "Cameras: middle or whole region"},
      {Action::snapshot, GLFW_KEY_S, "S", "Save both eyes as PNG"},
      {Action::full_screen, GLFW_KEY_F, "F", "Full screen"},
      {Action::help, GLFW_KEY_H, "H", "Show or hide this help"},
      {Action::quit, GLFW_KEY_ESCAPE, "Esc", "Quit"},
  });
  return table;
}

std::optional<Action> action_for(const KeyPress& press) {
  for (const Binding& binding : bindings()) {
    if (binding.key == press.key && (binding.repeats || !press.repeat)) return binding.action;
  }
  return std::nullopt;
}

}  // namespace stereoscope
