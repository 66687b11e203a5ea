#pragma once

#include <optional>
#include <span>

#include "apps/viewer/controls.hpp"
#include "apps/viewer/graphs.hpp"
#include "apps/viewer/gui.hpp"
#include "apps/viewer/inspector.hpp"
#include "apps/viewer/status.hpp"
#include "apps/viewer/view_task.hpp"

namespace stereoscope {

/// Everything that is drawn over the pictures. While it is hidden it runs no code, except to mark
/// an eye that is not live.
class Overlay : Immovable {
 public:
  struct Content {
    std::span<const Pane> panes;
    std::span<const StatusPart> status;
    const Warnings& warnings;
    const Readings& readings;
    const ViewTask* task = nullptr;
  };

  Overlay(const Window& window, Controls& controls) : window_(window), controls_(controls) {}

  /// What the panel and the graphs leave for the pictures; nothing if neither shows.
  [[nodiscard]] std::optional<Size> room(Size canvas, Layout layout) const;
  /// Whether a click here, or a key now, is meant for the overlay.
  [[nodiscard]] bool takes_pointer(Point on_canvas, Size canvas, Layout layout) const;
  [[nodiscard]] bool takes_keys() const { return built_ && gui_->is_typing(); }
  [[nodiscard]] bool has_input() const { return built_ && gui_->has_input(); }
  [[nodiscard]] Graphs& graphs() { return graphs_; }

  /// Lays it out and obeys its widgets, once a frame. `draw` may then follow any number of times.
  void build(const Scene& scene, const Content& content);
  void draw(Painter& painter, const Scene& scene);

 private:
  [[nodiscard]] double scale(Layout layout) const;
  /// For the panel, the graphs and the status line.
  struct Areas {
    Rectangle picture, panel, graphs, status;
  };
  [[nodiscard]] Areas areas(Size canvas, Layout layout) const;
  /// Null unless there is one that fits the pictures.
  [[nodiscard]] const health::Measurement* measurement_on_show() const;
  void mark_rig(std::span<const Pane> panes) const;
  void build_windows(const Scene& scene, const Content& content);

  const Window& window_;
  Controls& controls_;
  Graphs graphs_;
  std::optional<Gui> gui_;
  bool built_ = false;
  std::vector<Rectangle> taken_;
  std::optional<gl::Framebuffer> layer_;
};

}  // namespace stereoscope
