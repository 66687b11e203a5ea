#pragma once

#include <optional>

#include "image/mode.hpp"
#include "image/stereo_layout.hpp"

namespace stereoscope {

/// Epipolar lines run along rows, or along columns in a rig with one camera above the other.
enum class Guides { none, rows, columns };
constexpr Names<3> enum_names(Guides /*tag*/) { return {"none", "rows", "columns"}; }

/// What the user chooses about the window. The viewer follows any change between frames.
struct ViewSettings {
  Vsync vsync = Vsync::on;
  Presentation presentation;
  bool full_screen = false;
  std::optional<double> ui_scale;  ///< Empty to follow the monitor.

  bool overlay = true;  ///< If not, nothing below shows, and neither do zebras and peaking.
  bool panel = false;
  bool graphs = false;
  bool probe = false;
  bool alignment = false;
  bool disparity = false;
  bool help = false;
  Guides guides = Guides::none;

  bool operator==(const ViewSettings&) const = default;
};

}  // namespace stereoscope
