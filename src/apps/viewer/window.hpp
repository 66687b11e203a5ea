#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/immovable.hpp"
#include "base/size.hpp"
#include "base/time.hpp"
#include "base/unique_handle.hpp"
#include "image/mode.hpp"

struct GLFWwindow;

namespace stereoscope {

struct KeyPress {
  int key = 0;  ///< GLFW's code; for a letter, the one printed on the key.
  bool repeat = false;
  bool shift = false;
  bool control = false;
};

struct PointerEvent {
  enum class Kind { move, press, release, scroll, leave };

  Kind kind = Kind::move;
  Point position;  ///< In the framebuffer's pixels.
  double notches = 0;
};

struct WindowEvents {
  std::vector<KeyPress> keys;
  std::vector<PointerEvent> pointer;
  std::vector<std::string> dropped;
};

/// A window whose OpenGL context is current while it lives. One at a time, on the main thread.
class Window : Immovable {
 public:
  enum class Visibility { shown, hidden };

  struct Hints {
    bool exact_size = false;  ///< Otherwise it follows the monitor's scale, and fits the screen.
    bool quad_buffer = false;
    /// Pixels to add to a size that is not exact, for a given `ui_scale`.
    std::function<Size(double ui_scale)> margin;
  };

  /// Throws if there is no display.
  Window(Size size, Visibility visibility, const Hints& hints);
  Window(Size size, Visibility visibility) : Window(size, visibility, {}) {}
  /// A companion, which shares the first's objects and passes it its keys. The first stays current.
  Window(Window& first, const char* title);
  /// For its context alone.
  static std::unique_ptr<Window> hidden() {
    return std::make_unique<Window>(Size{64, 64}, Visibility::hidden);
  }

  /// In pixels.
  [[nodiscard]] Size size() const { return geometry().size; }
  /// What the system says of the monitor that the window is on.
  [[nodiscard]] Duration nominal_period() const;
  /// Of the top-left pixel; zero where the system does not tell.
  [[nodiscard]] std::array<int, 2> place_on_monitor() const { return geometry().place_on_monitor; }
  /// How much larger than usual text should be on its monitor.
  [[nodiscard]] double ui_scale() const { return geometry().ui_scale; }
  [[nodiscard]] bool quad_buffered() const { return quad_buffered_; }
  [[nodiscard]] Point pointer() const { return pointer_; }
  /// From the system's units.
  [[nodiscard]] Point to_pixels(Point place) const {
    return {place.x * geometry().pixels_per_unit, place.y * geometry().pixels_per_unit};
  }
  /// As "X11", "Wayland" or "Windows".
  [[nodiscard]] std::string_view system_name() const;
  /// Goes up with each key and pointer event.
  [[nodiscard]] std::uint64_t inputs() const { return inputs_; }
  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] bool close_requested() const;
  [[nodiscard]] bool supports(Vsync vsync) const;

  void set_title(const std::string& title) const;
  void make_current() const;
  /// For the current context.
  void set_vsync(Vsync vsync) const;
  void set_full_screen(bool wanted);
  void swap() const;

  /// Handles events, first sleeping until one comes or `timeout` passes.
  void wait_events(Duration timeout) const;
  /// Ends `wait_events`, from any thread.
  void wake() const;
  WindowEvents take_events();
  /// Whether the window has been moved, resized or uncovered since this was last asked.
  bool take_damage();

 private:
  struct Library : Immovable {
    Library();
    ~Library() override;
  };
  struct Geometry {
    Size size;
    std::array<int, 2> place_on_monitor;
    double ui_scale;
    double pixels_per_unit;
  };
  /// Asking an X server takes a millisecond, so the answer is kept until the window changes.
  [[nodiscard]] const Geometry& geometry() const;
  static void destroy(GLFWwindow* window) noexcept;
  void listen_for_keys();
  void listen_for_pointer() const;

  std::optional<Library> library_;  ///< The first window's.
  Window* first_ = this;
  bool quad_buffered_ = false;
  UniqueHandle<GLFWwindow*, destroy> window_;
  std::optional<Rectangle> windowed_;
  WindowEvents events_;
  mutable std::optional<Geometry> geometry_;
  std::uint64_t inputs_ = 0;
  Point pointer_;
  bool damaged_ = false;
};

}  // namespace stereoscope
