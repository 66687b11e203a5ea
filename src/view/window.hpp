#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/immovable.hpp"
#include "core/mode.hpp"
#include "core/size.hpp"
#include "core/time.hpp"
#include "core/unique_handle.hpp"

struct GLFWwindow;

namespace stereoscope {

struct KeyPress {
  int key = 0;  ///< GLFW's code; for a letter, the one printed on the key.
  bool repeat = false;
};

/// A window whose OpenGL context is current while it lives. One at a time, on the main thread.
class Window : Immovable {
 public:
  enum class Visibility { shown, hidden };

  /// Throws if there is no display. A shown window is shrunk to fit the screen.
  Window(Size size, Visibility visibility);
  /// For its context alone.
  static std::unique_ptr<Window> hidden() {
    return std::make_unique<Window>(Size{64, 64}, Visibility::hidden);
  }

  /// In pixels.
  [[nodiscard]] Size size() const;
  /// What the system says of the monitor that the window is on.
  [[nodiscard]] Duration nominal_period() const;
  [[nodiscard]] bool close_requested() const;
  [[nodiscard]] bool supports(Vsync vsync) const;

  void set_title(const std::string& title) const;
  void set_vsync(Vsync vsync) const;
  void toggle_full_screen();
  void swap() const;

  /// Handles events, first sleeping until one comes or `timeout` passes.
  void wait_events(Duration timeout) const;
  /// Ends `wait_events`, from any thread.
  void wake() const;
  std::vector<KeyPress> take_keys();
  /// Whether the window has been resized or uncovered since this was last asked.
  bool take_damage();

 private:
  struct Library : Immovable {
    Library();
    ~Library() override;
  };
  struct Placement {
    int x, y, width, height;
  };
  static void destroy(GLFWwindow* window) noexcept;

  Library library_;
  UniqueHandle<GLFWwindow*, destroy> window_;
  std::optional<Placement> windowed_;
  std::vector<KeyPress> keys_;
  bool damaged_ = false;
};

}  // namespace stereoscope
