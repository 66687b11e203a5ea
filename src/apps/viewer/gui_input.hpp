#pragma once

#include <functional>

#include "apps/viewer/window.hpp"

namespace stereoscope {

/// Gives a window's keys and pointer to the current Dear ImGui context, through its GLFW back end.
class GuiInput : Immovable {
 public:
  explicit GuiInput(const Window& window);
  ~GuiInput() override;

  /// Either way, it forgets what has not been handled.
  void listen(bool wanted);
  /// These go on each side of `ImGui::NewFrame`. `place` moves a pixel to where ImGui should see
  /// it.
  void begin_frame(const std::function<Point(Point)>& place);
  void after_new_frame();
  [[nodiscard]] bool pending() const { return placed_events_ > 0; }

 private:
  const Window& window_;
  std::optional<std::uint64_t> inputs_;
  int polls_owed_ = 0;
  int placed_events_ = 0;  ///< Those that the last frame left in ImGui's queue.
};

}  // namespace stereoscope
