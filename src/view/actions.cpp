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
