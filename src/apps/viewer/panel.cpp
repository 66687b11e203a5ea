#include "apps/viewer/panel.hpp"

#include <algorithm>
#include <cmath>

#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

bool section(const char* title, bool open_at_first = true) {
  ImGui::Spacing();
  return ImGui::CollapsingHeader(title, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void offer(Controls& controls, std::initializer_list<std::pair<const char*, Action>> choices) {
  if (const std::optional<Action> action = ui::buttons(choices)) controls.later(*action);
}

void fill_playback(Controls& controls) {
  offer(controls, {{"Snapshot", Action::snapshot},
                   {controls.recorder_status().recording ? "Stop" : "Record", Action::record},
                   {"Save recent", Action::save_recent}});
  const std::optional<FramePair>& pair = controls.pipeline().current_pair();
  const std::size_t pairs = controls.labels().pairs();
  if (pairs < 2 || !pair) return;
  auto index = static_cast<double>(pair->index);
  if (ui::slider("Pair", {}, index, 0, static_cast<double>(pairs - 1), "%.0f"))
    controls.source().seek(static_cast<std::size_t>(index));
  fill_source_options(controls, SourceSection::speed);
}

void fill_pipeline(Controls& controls) {
  const StereoPipeline& pipeline = controls.pipeline();
  Mode mode = pipeline.mode();
  fill_options(controls, PanelSection::pipeline);
  ui::check("Rectify", Action::rectify, mode.rectify);
  ui::check("Raw mosaic", Action::mosaic, mode.mosaic);
  if (mode != pipeline.mode())
    controls.later([&controls, mode] { return controls.set_mode(mode); });
}

void edit_matrix(ColourMatrix matrix, ColourSettings& colour) {
  constexpr std::array names{"Matrix: red", "Matrix: green", "Matrix: blue"};
  constexpr double least = -8;
  constexpr double most = 8;
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (ImGui::DragScalarN(ui::row(names.at(row)).c_str(), ImGuiDataType_Double,
                           &matrix.at(3 * row), 3, 0.005F, &least, &most, "%.2f",
                           ImGuiSliderFlags_AlwaysClamp))
      colour.matrix = matrix;
  }
}

void edit_balance(const Grade& grade, ColourSettings& colour) {
  WhiteBalance balance{grade.gains[0], grade.gains[2]};
  const char* times = "%.2f times";
  const bool red = ui::slider("Red gain", {}, balance[0], least_gain, most_gain, times, true);
  if (ui::slider("Blue gain", {}, balance[1], least_gain, most_gain, times, true) || red) {
    colour.white_balance = balance;
    colour.auto_white_balance = false;
  }
  ui::check("Automatic gains", Action::auto_white_balance, colour.auto_white_balance);
}

void fill_colour(Controls& controls) {
  const StereoPipeline& pipeline = controls.pipeline();
  ColourSettings colour = pipeline.grader().settings();
  Grade grade = pipeline.grader().grade(0);
  double black = grade.black;
  double white = grade.white;
  const int full_scale = (1 << pipeline.format(0).bits) - 1;
  const std::string level = fmt::format("%.0f of {}", full_scale);
  if (ui::slider("Black level", {}, black, 0, white - 1, level.c_str()))
    colour.black = std::lround(black);
  if (ui::slider("White level", {}, white, black + 1, full_scale, level.c_str()))
    colour.white = std::lround(white);
  if (pipeline.format(0).pattern != Pattern::mono) {
    edit_balance(grade, colour);
    edit_matrix(grade.matrix, colour);
  }
  if (ui::check("sRGB", Action::gamma, grade.gamma.srgb))
    colour.gamma = Gamma{.srgb = grade.gamma.srgb};
  if (!grade.gamma.srgb &&
      ui::slider("Gamma", {}, grade.gamma.power, Gamma::least, Gamma::most, "%.2f", true))
    colour.gamma = grade.gamma;
  fill_options(controls, PanelSection::colour);
  offer(controls,
        {{controls.picking_grey ? "Click something grey" : "Pick a grey", Action::pick_grey},
         {"Reset", Action::reset_colour}});
  if (colour == pipeline.grader().settings()) return;
  controls.later([&controls, colour] {
    controls.set_colour(colour);
    return std::string();
  });
}

void fill_inspection(Controls& controls) {
  ViewSettings& settings = controls.settings;
  Presentation& view = settings.presentation;
  if (double zoom = view.zoom;
      ui::slider("Zoom", {}, zoom, 1, Presentation::most_zoom, "%.1f times", true))
    set_zoom(view, zoom);
  fill_options(controls, PanelSection::inspect);
  ui::check("Pixel probe", Action::probe, settings.probe);
  ui::check("Clipping zebras", Action::zebras, view.zebras);
  ui::check("Focus peaking", Action::peaking, view.peaking);
  ui::check("Graphs", Action::graphs, settings.graphs);
}

void fill_rig(Controls& controls) {
  ui::check("Vertical error", Action::alignment, controls.settings.alignment);
  fill_options(controls, PanelSection::rig_health);
  offer(controls, {{controls.rig().corrected() ? "Undo correction" : "Correct", Action::correct},
                   {"Save correction", Action::save_correction}});
  const std::optional<health::Measurement>& measured = controls.rig().measurement();
  if (controls.settings.alignment && measured) {
    ui::wrapped(measured->alignment ? to_string(*measured->alignment)
                                    : "Cannot tell: " + measured->why_no_alignment + '.');
  }
}

void fill_depth(Controls& controls) {
  ui::check("Show depth", Action::disparity, controls.settings.disparity);
  ui::choose("View", Action::depth_view, controls.settings.depth_view);
  fill_source_options(controls, SourceSection::depth);
}

void fill_source(Controls& controls) {
  // A camera or a pipe cannot be opened a second time.
  if (controls.labels().pairs() > 0) {
    if (section("Frames")) fill_source_options(controls, SourceSection::frames);
    if (section("Raw file layout", false)) fill_source_options(controls, SourceSection::raw_layout);
  }
  // These options may be what makes a given calibration fit.
  const bool any = controls.pipeline().calibrated() || !controls.options().calibration.empty();
  if (any && section("Calibration", false))
    fill_source_options(controls, SourceSection::calibration);
}

void fill_window(Controls& controls) {
  ViewSettings& settings = controls.settings;
  fill_options(controls, PanelSection::window);
  constexpr std::array sizes{0.0, 1.0, 1.25, 1.5, 2.0, 3.0};
  auto size = static_cast<std::size_t>(std::ranges::find(sizes, settings.ui_scale.value_or(0)) -
                                       sizes.begin());
  if (ui::choose("Text size", {}, size, {"automatic", "100%", "125%", "150%", "200%", "300%"}))
    settings.ui_scale = size == 0 ? std::nullopt : std::optional(sizes.at(size));
  offer(controls, {{"Save settings", Action::save_settings}, {"Help", Action::help}});
}

}  // namespace

void fill_panel(Controls& controls) {
  fill_playback(controls);
  if (CameraControl* cameras = controls.source().cameras();
      cameras != nullptr && section("Cameras"))
    fill_camera_section(controls, *cameras);
  if (!controls.has_task) fill_source(controls);
  if (section("Processing")) fill_pipeline(controls);
  if (controls.pipeline().eyes() == max_eyes && section("Stereo"))
    fill_options(controls, PanelSection::stereo);
  if (section("Colour")) fill_colour(controls);
  if (section("Inspect")) fill_inspection(controls);
  if (controls.pipeline().eyes() == max_eyes && section("Rig health")) fill_rig(controls);
  if (controls.pipeline().eyes() == max_eyes && section("Depth")) fill_depth(controls);
  if (section("Window")) fill_window(controls);
}

}  // namespace stereoscope
