#include "apps/viewer/actions.hpp"

#include <algorithm>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace stereoscope {

std::span<const Binding> bindings() {
  using enum ActionGroup;
  static constexpr auto table = std::to_array<Binding>({
      {pipeline, Action::vsync, GLFW_KEY_V, "V", "Next vsync setting"},
      {pipeline, Action::interop, GLFW_KEY_I, "I", "Next route from CUDA"},
      {pipeline, Action::engine, GLFW_KEY_E, "E", "Next engine: GPU or CPU"},
      {pipeline, Action::demosaic, GLFW_KEY_D, "D", "Next demosaic method"},
      {pipeline, Action::rectify, GLFW_KEY_R, "R", "Rectified or raw"},
      {pipeline, Action::mosaic, GLFW_KEY_B, "B", "The raw mosaic"},
      {stereo, Action::next_layout, GLFW_KEY_L, "L", "Next layout"},
      {stereo, Action::previous_layout, GLFW_KEY_L, "Shift+L", "Previous layout"},
      {stereo, Action::swap_eyes, GLFW_KEY_X, "X", "Swap the eyes"},
      {stereo, Action::mirror, GLFW_KEY_M, "M", "Mirror an eye, or both"},
      {stereo, Action::farther, GLFW_KEY_UP, "Up", "Move the scene back", true},
      {stereo, Action::nearer, GLFW_KEY_DOWN, "Down", "Move it forward", true},
      {colour, Action::auto_white_balance, GLFW_KEY_W, "W", "Automatic white balance"},
      {colour, Action::pick_grey, GLFW_KEY_K, "K", "Balance on a clicked grey"},
      {colour, Action::gamma, GLFW_KEY_Y, "Y", "Linear or sRGB"},
      {colour, Action::match_gain, GLFW_KEY_U, "U", "Match the eyes' brightness"},
      {colour, Action::reset_colour, GLFW_KEY_W, "Shift+W", "Reset the colours"},
      {inspect, Action::zoom_in, GLFW_KEY_PAGE_UP, "PageUp", "Zoom in, as the wheel does", true},
      {inspect, Action::zoom_out, GLFW_KEY_PAGE_DOWN, "PageDown", "Zoom out", true},
      {inspect, Action::fit, GLFW_KEY_0, "0", "Fit the picture"},
      {inspect, Action::probe, GLFW_KEY_C, "C", "Pixel probe"},
      {inspect, Action::guides, GLFW_KEY_G, "G", "Epipolar guide lines"},
      {inspect, Action::zebras, GLFW_KEY_Z, "Z", "Clipping zebras"},
      {inspect, Action::peaking, GLFW_KEY_O, "O", "Focus peaking"},
      {rig, Action::alignment, GLFW_KEY_A, "A", "Measure the vertical error"},
      {rig, Action::correct, GLFW_KEY_A, "Shift+A", "Correct it, or undo that"},
      {rig, Action::save_correction, GLFW_KEY_A, "Ctrl+A", "Save the correction"},
      {depth, Action::disparity, GLFW_KEY_N, "N", "Depth and distance"},
      {depth, Action::depth_view, GLFW_KEY_N, "Shift+N", "Overlay, map or point cloud"},
      {playback, Action::pause, GLFW_KEY_SPACE, "Space", "Pause or play"},
      {playback, Action::step_back, GLFW_KEY_LEFT, "Left", "Step back", true},
      {playback, Action::step_on, GLFW_KEY_RIGHT, "Right", "Step on", true},
      {playback, Action::snapshot, GLFW_KEY_S, "S", "Save both eyes as PNG"},
      {playback, Action::record, GLFW_KEY_R, "Ctrl+R", "Start or stop recording"},
      {playback, Action::save_recent, GLFW_KEY_L, "Ctrl+L", "Save the last seconds"},
      {window, Action::panel, GLFW_KEY_P, "P", "Settings panel"},
      {window, Action::graphs, GLFW_KEY_T, "T", "Timeline and histograms"},
      {window, Action::overlay, GLFW_KEY_TAB, "Tab", "Hide or show the overlay"},
      {window, Action::full_screen, GLFW_KEY_F, "F", "Full screen"},
      {window, Action::save_settings, GLFW_KEY_S, "Ctrl+S", "Save the settings"},
      {window, Action::help, GLFW_KEY_H, "H", "This help"},
      {window, Action::quit, GLFW_KEY_ESCAPE, "Esc", "Quit"},
      {cameras, Action::exposure_down, GLFW_KEY_1, "1", "Shorter exposure", true},
      {cameras, Action::exposure_up, GLFW_KEY_2, "2", "Longer exposure", true},
      {cameras, Action::auto_exposure, GLFW_KEY_E, "Ctrl+E", "Automatic exposure"},
      {cameras, Action::gain_down, GLFW_KEY_3, "3", "Less gain", true},
      {cameras, Action::gain_up, GLFW_KEY_4, "4", "More gain", true},
      {cameras, Action::rate_down, GLFW_KEY_5, "5", "Lower frame rate"},
      {cameras, Action::rate_up, GLFW_KEY_6, "6", "Higher frame rate"},
      {cameras, Action::trigger, GLFW_KEY_7, "7", "Next trigger"},
      {cameras, Action::pixel_format, GLFW_KEY_8, "8", "Next pixel format"},
      {cameras, Action::region, GLFW_KEY_9, "9", "Middle or whole region"},
  });
  return table;
}

const Binding& binding_of(Action action) {
  return *std::ranges::find(bindings(), action, &Binding::action);
}

std::optional<Action> action_for(const KeyPress& press) {
  // Shift counts only where a binding asks for it: some keyboards need it for their digits.
  for (const bool shift : {press.shift, false}) {
    for (const Binding& binding : bindings()) {
      if (binding.key != press.key || binding.key_name.starts_with("Shift+") != shift ||
          binding.key_name.starts_with("Ctrl+") != press.control)
        continue;
      return binding.repeats || !press.repeat ? std::optional(binding.action) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace stereoscope
