#include "apps/viewer/overlay.hpp"

#include <algorithm>

#include "apps/viewer/cards.hpp"
#include "apps/viewer/marks.hpp"
#include "apps/viewer/panel.hpp"
#include "apps/viewer/widgets.hpp"

namespace stereoscope {

double Overlay::scale(Layout layout) const {
  // Each eye of these sees half of the pixels.
  const double larger = is_squeezed(layout) || is_interleaved(layout) ? 1.5 : 1;
  return larger * controls_.settings.ui_scale.value_or(window_.ui_scale());
}

Overlay::Areas Overlay::areas(Size canvas, Layout layout) const {
  const ViewSettings& settings = controls_.settings;
  const double factor = scale(layout);
  const auto length = [&](bool shown, double pixels, int room) {
    return shown ? std::min(static_cast<int>(pixels * factor), room) : 0;
  };
  const int status = length(true, 30, canvas.height);
  const int panel = length(settings.panel, 360, canvas.width);
  const int graphs = length(settings.graphs, 190, canvas.height - status);
  const Size picture{canvas.width - panel, canvas.height - status - graphs};
  return {{0, 0, picture},
          {picture.width, 0, {panel, canvas.height - status}},
          {0, picture.height, {picture.width, graphs}},
          {0, canvas.height - status, {canvas.width, status}}};
}

std::optional<Size> Overlay::room(Size canvas, Layout layout) const {
  const ViewSettings& settings = controls_.settings;
  if (!settings.overlay || !(settings.panel || settings.graphs)) return std::nullopt;
  return areas(canvas, layout).picture.size;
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
    if (settings.presentation.zoom > 1 && !is_squeezed(layout)) mark_seam(content.panes);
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
  taken_.push_back(place.status);
  show_status(place.status, content.status, controls_);
  if (content.task != nullptr) content.task->show(content.panes, place.picture);
  if (settings.panel) {
    const ui::Card card("panel", docked(place.panel));
    fill_panel(controls_);
  }
  if (settings.graphs && place.graphs.size.area() > 0) {
    const ui::Card card("graphs", docked(place.graphs));
    graphs_.fill(controls_.pipeline());
  }
  if (settings.help)
    taken_.push_back(show_help({0, 0, {scene.canvas.width, place.status.y}},
                               controls_.source().cameras() != nullptr));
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
