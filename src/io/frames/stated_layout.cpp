#include "io/frames/stated_layout.hpp"

#include <array>

#include "base/log.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

constexpr auto stereo_modes = std::to_array<std::pair<std::string_view, StatedLayout>>({
    {"left_right", {Split::side_by_side}},
    {"right_left", {Split::side_by_side, true}},
    {"top_bottom", {Split::top_bottom}},
    {"bottom_top", {Split::top_bottom, true}},
    {"block_lr", {Split::alternate}},
    {"block_rl", {Split::alternate, true}},
    {"col_interleaved_lr", {Split::columns}},
    {"col_interleaved_rl", {Split::columns, true}},
});

std::string describe_layout(const StatedLayout& layout) {
  if (!layout.split) return "as two tracks or pictures";
  return fmt::format("{}, the {} first", name_of(*layout.split),
                     layout.right_first ? "right" : "left");
}

}  // namespace

StatedLayout layout_of_stereo_mode(std::string_view name) {
  for (const auto& [mode, layout] : stereo_modes) {
    if (mode == name) return layout;
  }
  return {.mixed = name.starts_with("row_") || name.starts_with("checkerboard_")};
}

std::string_view stereo_mode_of(const StatedLayout& layout) {
  for (const auto& [mode, named] : stereo_modes) {
    if (named == layout) return mode;
  }
  return {};
}

StatedLayout layout_of(const Presentation& presentation, std::size_t eyes, Size canvas) {
  // No tag says that an eye is mirrored.
  if (eyes < 2 || presentation.mirror != Mirror::none) return {};
  const Layout layout = presentation.layout;
  if ((layout == Layout::side_by_side || layout == Layout::side_by_side_half) &&
      canvas.width % 2 == 0)
    return {Split::side_by_side, presentation.swap_eyes};
  if ((layout == Layout::top_bottom || layout == Layout::top_bottom_half) && canvas.height % 2 == 0)
    return {Split::top_bottom, presentation.swap_eyes};
  return {};
}

StatedLayout choose_layout(std::optional<Split> given, const StatedLayout& stated,
                           std::string_view source) {
  const bool states_eyes = stated.split || stated.two_tracks;
  if (given && given != stated.split) {
    if (states_eyes) {
      log::warn("{} says that it holds the eyes {}, but --split {} overrules that", source,
                describe_layout(stated), name_of(*given));
    }
    return {given};
  }
  if (states_eyes) log::info("{} holds the eyes {}", source, describe_layout(stated));
  if (stated.mixed) {
    log::warn(
        "{} mixes the eyes in a way that cannot be split, and is shown as one picture. Convert it "
        "with ffmpeg's stereo3d filter.",
        source);
  }
  return stated;
}

}  // namespace stereoscope
