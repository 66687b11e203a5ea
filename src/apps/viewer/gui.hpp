#pragma once

#include "apps/viewer/gui_input.hpp"
#include "image/stereo_layout.hpp"

struct ImGuiContext;

namespace stereoscope {

/// Dear ImGui in one window, with our font and colours. It works in the framebuffer's pixels.
class Gui : Immovable {
 public:
  /// What lies on the pictures (the background draw list), and the windows above that.
  enum class Layer { marks, windows };

  explicit Gui(const Window& window);
  ~Gui() override;

  void begin(Size canvas, double scale, Layout layout);
  void end();
  /// Into the bound framebuffer.
  void draw(Layer layer) const;

  /// Input that comes while nothing is shown is forgotten.
  void set_shown(bool shown);
  /// Whether it needs another frame to get through its input.
  [[nodiscard]] bool has_input() const { return input_.pending(); }
  [[nodiscard]] bool is_typing() const;
  /// While a list is open or a slider is held, the whole canvas belongs to it.
  [[nodiscard]] bool holds_pointer() const { return holds_pointer_; }

 private:
  static void destroy(ImGuiContext* context) noexcept;

  UniqueHandle<ImGuiContext*, destroy> context_;
  GuiInput input_;
  double scale_ = 0;
  TimePoint begun_ = Clock::now();
  int mark_lists_ = 0;
  bool holds_pointer_ = false;
};

/// A squeezed layout shows the whole overlay in each half.
Point to_overlay(Point on_canvas, Size canvas, Layout layout);

}  // namespace stereoscope
