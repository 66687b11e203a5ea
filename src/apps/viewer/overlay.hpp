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

/// Everything that is drawn over and beside the pictures. While it is hidden it runs no code,
/// except to mark an eye that is not live.
class Overlay : Immovable {
 public:
  struct Content {
    std::span<const Pane> panes;
    std::span<const StatusPart> status;
    const Warnings& warnings;
    const Readings& readings;
  };

  Overlay(const Window& window, Controls& controls) : window_(window), controls_(controls) {}

  /// How much larger than its pictures a window must be, at this size of text.
  [[nodiscard]] static Size margin(const ViewSettings& settings, std::size_t eyes, bool has_task,
                                   double ui_scale);
  /// What it leaves for the pictures; nothing while it is hidden.
  [[nodiscard]] std::optional<Size> room(Size canvas, Layout layout) const;
  /// The width of the line between two pictures; 0 while it is hidden.
  [[nodiscard]] int divider(Layout layout) const;
  /// Null for none. It must live until it is replaced.
  void set_task(const ViewTask* task) { task_ = task; }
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
  struct Areas {
    Rectangle picture, captions, task, graphs, panel, transport, status;
  };
  [[nodiscard]] Areas areas(Size canvas, Layout layout) const;
  /// Null unless there is one that fits the pictures.
  [[nodiscard]] const health::Measurement* measurement_on_show() const;
  void mark_rig(std::span<const Pane> panes) const;
  void build_windows(const Scene& scene, const Content& content);

  const Window& window_;
  Controls& controls_;
  const ViewTask* task_ = nullptr;
  Graphs graphs_;
  std::optional<Gui> gui_;
  bool built_ = false;
  std::vector<Rectangle> taken_;
  std::optional<gl::Framebuffer> layer_;
};

}  // namespace stereoscope
