#include "apps/viewer/overlay.hpp"

#include <algorithm>

#include "apps/viewer/bars.hpp"
#include "apps/viewer/cards.hpp"
#include "apps/viewer/marks.hpp"
#include "apps/viewer/panel.hpp"
#include "apps/viewer/widgets.hpp"

namespace stereoscope {
namespace {

double enlargement(Layout layout) {
  // Each eye of these sees half of the pixels.
  return is_squeezed(layout) || is_interleaved(layout) ? 1.5 : 1;
}

/// In pixels; 0 for a part that does not show. The panel's is its width.
struct Thicknesses {
  Thicknesses(const ViewSettings& settings, bool has_task, double scale)
      : divider(std::max(1, static_cast<int>(2 * scale))),
        captions(static_cast<int>(26 * scale)),
        task(has_task ? static_cast<int>(132 * scale) : 0),
        graphs(settings.graphs ? static_cast<int>(200 * scale) : 0),
        panel(settings.panel ? static_cast<int>(360 * scale) : 0),
        transport(static_cast<int>(32 * scale)),
        status(static_cast<int>(24 * scale)) {}

  int divider, captions, task, graphs, panel, transport, status;
};

}  // namespace

double Overlay::scale(Layout layout) const {
  return enlargement(layout) * controls_.settings.ui_scale.value_or(window_.ui_scale());
}

Size Overlay::margin(const ViewSettings& settings, std::size_t eyes, bool has_task,
                     double ui_scale) {
  if (!settings.overlay) return {};
  const Layout layout = eyes < max_eyes ? Layout::left : settings.presentation.layout;
  const Thicknesses of(settings, has_task,
                       enlargement(layout) * settings.ui_scale.value_or(ui_scale));
  return {of.panel + (layout == Layout::side_by_side ? of.divider : 0),
          of.captions + of.task + of.graphs + of.transport + of.status +
              (layout == Layout::top_bottom ? of.divider : 0)};
}

Overlay::Areas Overlay::areas(Size canvas, Layout layout) const {
  const Thicknesses of(controls_.settings, task_ != nullptr, scale(layout));
  Size free = canvas;
  // A window that is too low keeps a strip of the pictures.
  const auto take_foot = [&](int height) {
    if (height >= free.height) height = 0;
    free.height -= height;
    return Rectangle{0, free.height, {free.width, height}};
  };
  Areas areas;
  areas.status = take_foot(of.status);
  areas.transport = take_foot(of.transport);
  const int panel = std::min(of.panel, free.width);
  free.width -= panel;
  areas.panel = {free.width, 0, {panel, free.height}};
  areas.graphs = take_foot(of.graphs);
  areas.task = take_foot(of.task);
  areas.captions = take_foot(of.captions);
  areas.picture = {0, 0, free};
  return areas;
}

std::optional<Size> Overlay::room(Size canvas, Layout layout) const {
  if (!controls_.settings.overlay) return std::nullopt;
  return areas(canvas, layout).picture.size;
}

int Overlay::divider(Layout layout) const {
  const ViewSettings& settings = controls_.settings;
  return settings.overlay ? Thicknesses(settings, false, scale(layout)).divider : 0;
}

bool Overlay::takes_pointer(Point on_canvas, Size canvas, Layout layout) const {
  return built_ && (gui_->holds_pointer() || std::ranges::any_of(taken_, [&](Rectangle area) {
                      return is_inside(to_overlay(on_canvas, canvas, layout), area);
                    }));
}

void Overlay::build(const Scene& scene, const Content& content) {
  const ViewSettings& settings = controls_.settings;
  const bool warned = std::ranges::any_of(content.warnings, [](const Warning& warning) {
    return !warning.title.empty() && !warning.paused;
  });
  const bool was_built =
      std::exchange(built_, (settings.overlay || warned) && scene.canvas.area() > 0);
  if (built_ && !gui_) gui_.emplace(window_);
  if (built_ != was_built) gui_->set_shown(built_);
  if (!built_) return;
  const Layout layout = scene.presentation.layout;
  gui_->begin(scene.canvas, scale(layout), layout);
  taken_.clear();
  if (settings.overlay) {
    if (settings.disparity) controls_.depth().mark(scene, content.panes, settings.depth_view);
    mark_rig(content.panes);
    if (is_divided(layout)) mark_divider(content.panes);
    mark_guides(content.panes, settings.guides, content.readings.pointed_at);
    if (settings.probe && content.readings.pointed_at)
      mark_probed_pixel(content.panes, *content.readings.pointed_at);
    if (settings.presentation.peaking) mark_sharpness(content.panes, content.readings);
    build_windows(scene, content);
  }
  mark_warnings(content.panes, content.warnings);
  gui_->end();
}

const health::Measurement* Overlay::measurement_on_show() const {
  const StereoPipeline& pipeline = controls_.pipeline();
  const std::optional<health::Measurement>& measured = controls_.rig().measurement();
  // Its positions are those of the rectified pictures.
  return measured && pipeline.rectifying() == pipeline.calibrated() ? &*measured : nullptr;
}

void Overlay::mark_rig(std::span<const Pane> panes) const {
  const health::Measurement* measured = measurement_on_show();
  if (measured != nullptr && controls_.settings.alignment) mark_matches(panes, *measured);
}

void Overlay::build_windows(const Scene& scene, const Content& content) {
  const ViewSettings settings = controls_.settings;
  const Areas place = areas(scene.canvas, scene.presentation.layout);
  const auto docked = [&](Rectangle area) {
    taken_.push_back(area);
    return ui::Card::Place{
        ui::top_left(area), ui::vec(area.size), {}, 1, ImGuiWindowFlags_NoBringToFrontOnFocus};
  };
  taken_.insert(taken_.end(), {place.transport, place.status});
  show_captions(place.captions, scene, content.panes, controls_);
  show_transport(place.transport, controls_);
  show_status(place.status, content.status);
  show_legend(place.picture, settings);
  if (task_ != nullptr) task_->show(content.panes, place.task);
  if (settings.panel) {
    const ui::Card card("panel", docked(place.panel));
    fill_panel(controls_);
  }
  if (settings.graphs && place.graphs.size.area() > 0) {
    const ui::Card card("graphs", docked(place.graphs));
    graphs_.fill(controls_.pipeline());
  }
  if (settings.help) {
    // Beside the panel, if three columns fit there.
    const bool beside = ui::vec(place.picture.size).x >= ui::em(57.5F);
    const Size space{beside ? place.picture.size.width : scene.canvas.width, place.transport.y};
    taken_.push_back(show_help({0, 0, space}, controls_.source().cameras() != nullptr));
  }
  if (settings.probe && content.readings.pointed_at) show_probe(place.picture, content.readings);
  if (Clock::now() < controls_.notice().until) show_notice(place.picture, controls_.notice());
}

void Overlay::draw(Painter& painter, const Scene& scene) {
  if (!built_) return;
  const Layout layout = scene.presentation.layout;
  const bool marks_as_they_are = !is_interleaved(layout) && !is_anaglyph(layout);
  if (marks_as_they_are) gui_->draw(Gui::Layer::marks);
  if (marks_as_they_are && !is_squeezed(layout)) return gui_->draw(Gui::Layer::windows);
  {
    const gl::KeptFramebuffer kept;
    gl::bind_canvas(layer_, scene.canvas);
    gl::clear_framebuffer();
    if (!marks_as_they_are) gui_->draw(Gui::Layer::marks);
    gui_->draw(Gui::Layer::windows);
  }
  painter.draw_overlay(layer_->texture(), scene);
}

}  // namespace stereoscope
