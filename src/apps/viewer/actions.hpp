#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "apps/viewer/window.hpp"

namespace stereoscope {

enum class Action {
  vsync,
  interop,
  engine,
  demosaic,
  rectify,
  mosaic,
  next_layout,
  previous_layout,
  swap_eyes,
  mirror,
  farther,
  nearer,
  auto_white_balance,
  pick_grey,
  gamma,
  match_gain,
  reset_colour,
  zoom_in,
  zoom_out,
  fit,
  probe,
  guides,
  zebras,
  peaking,
  alignment,
  correct,
  save_correction,
  disparity,
  depth_view,
  pause,
  step_back,
  step_on,
  snapshot,
  record,
  save_recent,
  panel,
  graphs,
  overlay,
  full_screen,
  save_settings,
  help,
  quit,
  exposure_down,
  exposure_up,
  auto_exposure,
  gain_down,
  gain_up,
  rate_down,
  rate_up,
  trigger,
  pixel_format,
  region
};

enum class ActionGroup { pipeline, stereo, colour, inspect, rig, depth, playback, window, cameras };
constexpr Names<9> enum_names(ActionGroup /*tag*/) {
  return {"Processing", "Stereo",   "Colour", "Inspect", "Rig health",
          "Depth",      "Playback", "Window", "Cameras"};
}

struct Binding {
  ActionGroup group;
  Action action;
  int key;
  std::string_view key_name;  ///< It may start with "Shift+" or "Ctrl+", which must then be held.
  std::string_view description;
  bool repeats = false;
};

/// The one table behind the keys, the help, the panel's hints and `--help`.
std::span<const Binding> bindings();
const Binding& binding_of(Action action);

std::optional<Action> action_for(const KeyPress& press);

}  // namespace stereoscope
