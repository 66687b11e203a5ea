#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "view/window.hpp"

namespace stereoscope {

enum class Action {
  vsync,
  interop,
  engine,
  demosaic,
  rectify,
  swap_eyes,
  pause,
  step_back,
  step_on,
  snapshot,
  full_screen,
  help,
  quit,
  exposure_down,
  exposure_up,
  gain_down,
  gain_up,
  rate_down,
  rate_up,
  trigger,
  pixel_format,
  region
};

struct Binding {
  Action action;
  int key;
  std::string_view key_name;
  std::string_view description;
  bool repeats = false;
};

/// The one table behind the keys, the help in the window and `--help`.
std::span<const Binding> bindings();

std::optional<Action> action_for(const KeyPress& press);

}  // namespace stereoscope
