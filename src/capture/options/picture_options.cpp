#include <algorithm>

#include "capture/options/option_specs.hpp"

namespace stereoscope {
namespace {

using namespace specs;
using enum OptionKind;

void set_white_balance(ColourSettings& colour, Text text) {
  colour.auto_white_balance = to_lower(trim(text)) == "auto";
  if (colour.auto_white_balance) return;
  colour.white_balance = to_two(text, LoneValue::refused, [](std::string_view gain) {
    return to_number(gain, least_gain, most_gain);
  });
}

Gamma to_gamma(Text text) {
  if (to_lower(trim(text)) == "srgb") return {.srgb = true};
  const std::optional<double> power = parse_number<double>(text);
  if (power && *power >= Gamma::least && *power <= Gamma::most) return {*power};
  throw UsageError("use srgb, or a number from {} to {}", Gamma::least, Gamma::most);
}

ColourMatrix to_matrix(Text text) {
  ColourMatrix matrix = identity_matrix;
  if (to_lower(trim(text)) == "none") return matrix;
  const std::vector<std::string_view> parts = split(text, ",; []");
  if (parts.size() != matrix.size())
    throw UsageError("give nine numbers, row by row, with commas between; or none");
  std::ranges::transform(parts, matrix.begin(),
                         [](std::string_view part) { return to_number(part, -16.0, 16.0); });
  return matrix;
}

Specs colour_options(ColourSettings& into) {
  return {
      number("--black", "N", "The sample shown as black (default: the file's, or 0)", into.black, 0,
             65534),
      number("--white", "N", "The sample shown as white (default: the file's, or full scale)",
             into.white, 1, 65535),
      {"--white-balance", comma_list, "R,B|auto", "Red's and blue's gains, for both eyes",
       [&into](Text text) { set_white_balance(into, text); }},
      {"--colour-matrix,--color-matrix", comma_list, "N,...|none",
       "Nine numbers, row by row, applied before gamma",
       [&into](Text text) { into.matrix = to_matrix(text); }},
      {"--gamma", value, "N|srgb", "Raises light to the power 1/N (default: the file's, or 1)",
       [&into](Text text) { into.gamma = to_gamma(text); }},
      switch_on("--match-gain", "Scale the right eye to the left's brightness", into.match_gain),
  };
}

Specs stereo_options(Presentation& into) {
  OptionSpec layout =
      choice<Layout>("--layout", "One of " + join(all_names<Layout>(), ", "), into.layout);
  layout.placeholder = "NAME";
  return {
      layout,
      switch_on("--swap-eyes", "Show the left eye on the right", into.swap_eyes),
      choice<Mirror>("--mirror", "The sides to show mirrored", into.mirror),
      number("--convergence", "PIXELS", "Moves the scene back, behind the screen", into.convergence,
             -Presentation::most_convergence, Presentation::most_convergence),
  };
}

void show_parts(Options& into, Text text) {
  const auto parts = shown_parts(into.view, into.mode.mosaic);
  for (const std::string_view name : split(text, ", ")) {
    const auto found = std::ranges::find(parts, to_lower(name), &ShownPart::name);
    if (found == parts.end())
      throw UsageError(
          "use any of panel, graphs, probe, zebras, peaking, mosaic, alignment, disparity and "
          "help");
    found->shown = true;
  }
}

Specs window_options(Options& into) {
  return {
      automatic("--interop", "How CUDA's pixels reach the texture", into.mode.interop),
      choice<Vsync>("--vsync", "Default: on", into.view.vsync),
      {"--window", value, "WxH", "Its size (default: pixel for pixel, if that fits)",
       [&into](Text text) { into.window = to_size(text, "--window"); }},
      switch_on("--full-screen", "Start in full screen", into.view.full_screen),
      number("--ui-scale", "N", "The size of text (default: the monitor's scale)",
             into.view.ui_scale, 0.5, 4.0),
      {"--no-overlay", flag, "", "Start with the overlay hidden",
       [&into](Text) { into.view.overlay = false; }},
      {"--show", comma_list, "PART,...",
       "Start with panel, graphs, probe, zebras, peaking, mosaic, alignment, disparity or help",
       [&into](Text text) { show_parts(into, text); }},
      choice<Guides>("--guides", "Epipolar guide lines", into.view.guides),
      switch_on("--histogram", "Show each eye's mean and clipped share in the title",
                into.histogram),
      path("--screenshot", "FILE.png", "On exit, save what the window shows", into.screenshot),
  };
}

}  // namespace

std::vector<ShownPart> shown_parts(ViewSettings& view, bool& mosaic) {
  return {{"panel", view.panel},
          {"graphs", view.graphs},
          {"probe", view.probe},
          {"zebras", view.presentation.zebras},
          {"peaking", view.presentation.peaking},
          {"mosaic", mosaic},
          {"alignment", view.alignment},
          {"disparity", view.disparity},
          {"help", view.help}};
}

std::vector<OptionGroup> picture_option_groups(Options& into) {
  using enum Command;
  return {{"Colour", {view, export_pairs, record}, colour_options(into.colour)},
          {"Stereo", {view, export_pairs}, stereo_options(into.view.presentation)},
          {"Window", {view}, window_options(into)}};
}

}  // namespace stereoscope
