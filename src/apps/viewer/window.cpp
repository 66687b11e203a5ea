#include "apps/viewer/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "apps/viewer/window_system.hpp"
#include "base/error.hpp"
#include "compute/gl/context.hpp"
#include "image/stereo_layout.hpp"
#include "os/advice.hpp"

namespace stereoscope {
namespace {

constexpr int usual_refresh_hz = 60;

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

bool is_wayland() { return window_system::name() == "Wayland"; }

double ui_scale_for(double content_scale, Size monitor) {
  // A bare X server claims no scale, even for a 4K monitor.
  constexpr int ultra_high = 2160;
  return content_scale == 1 && std::min(monitor.width, monitor.height) >= ultra_high
             ? 2
             : content_scale;
}

/// From the pictures' pixels to the window's size in the system's units.
Size fit_to_screen(Size size, const Window::Hints& hints) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  float dense = 1;
  if (mode != nullptr) glfwGetMonitorContentScale(monitor, &dense, nullptr);
  const Size screen = mode != nullptr ? Size{mode->width, mode->height} : Size{};
  const Size margin = hints.margin ? hints.margin(ui_scale_for(dense, screen)) : Size{};
  if (mode == nullptr) return {size.width + margin.width, size.height + margin.height};
  const auto room = [](int whole, int taken) {
    return std::max(0.92 * whole - taken, 0.2 * whole);
  };
  const double scale = std::min({std::max<double>(1, std::floor(dense)),
                                 room(screen.width, margin.width) / size.width,
                                 room(screen.height, margin.height) / size.height});
  const auto length = [&](int picture, int added) {
    const double pixels = std::max(1.0, std::floor(picture * scale)) + added;
    return static_cast<int>(std::ceil(is_wayland() ? pixels / dense : pixels));
  };
  return {length(size.width, margin.width), length(size.height, margin.height)};
}

/// Null if the driver refuses.
GLFWwindow* try_to_create(Size size, const char* title, bool visible, bool quad_buffer,
                          GLFWwindow* sharing) {
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_STEREO, quad_buffer ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "stereoscope");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  // 4.3 for the gl engine; 3.3 will do for the others.
  for (const int major : {4, 3}) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    if (GLFWwindow* window = glfwCreateWindow(size.width, size.height, title, nullptr, sharing))
      return window;
  }
  return nullptr;
}

GLFWwindow* create(Size size, const char* title, bool visible, GLFWwindow* sharing = nullptr) {
  if (GLFWwindow* window = try_to_create(size, title, visible, false, sharing)) return window;
  throw Error(
      {ErrorKind::device},
      "cannot open a window with OpenGL 3.3 ({}). Update the graphics driver, or use `stereoscope "
      "export`.",
      last_error());
}

std::span<GLFWmonitor*> monitors() {
  int count = 0;
  GLFWmonitor** first = glfwGetMonitors(&count);
  return {first, static_cast<std::size_t>(count)};
}

/// In the system's units, which are not always pixels.
Rectangle placement_of(GLFWwindow* window) {
  Rectangle place;
  glfwGetWindowPos(window, &place.x, &place.y);
  glfwGetWindowSize(window, &place.size.width, &place.size.height);
  return place;
}

Rectangle placement_of(GLFWmonitor* monitor) {
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return {};
  Rectangle place{.size = {mode->width, mode->height}};
  glfwGetMonitorPos(monitor, &place.x, &place.y);
  return place;
}

/// The monitor under the window's centre; null if there is none at all.
GLFWmonitor* monitor_of(GLFWwindow* window) {
  if (GLFWmonitor* full_screen = glfwGetWindowMonitor(window)) return full_screen;
  const Rectangle place = placement_of(window);
  for (GLFWmonitor* monitor : monitors()) {
    if (is_inside({place.x + place.size.width / 2.0, place.y + place.size.height / 2.0},
                  placement_of(monitor)))
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

/// GLFW names keys by their place on a US keyboard.
int printed_key(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  const bool letter = name != nullptr && name[0] >= 'a' && name[0] <= 'z' && name[1] == '\0';
  return letter ? GLFW_KEY_A + (name[0] - 'a') : key;
}

Window& owner_of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Window::Library::Library() {
  window_system::choose();
  if (glfwInit() == GLFW_FALSE) {
    throw Error({ErrorKind::device}, "there is no display ({}). {}, or use `stereoscope export`.",
                last_error(), advice::find_a_display);
  }
}

Window::Library::~Library() { glfwTerminate(); }

void Window::destroy(GLFWwindow* window) noexcept { glfwDestroyWindow(window); }

Window::Window(Size size, Visibility visibility, const Hints& hints) : library_(std::in_place) {
  if (!hints.exact_size) size = fit_to_screen(size, hints);
  const bool visible = visibility == Visibility::shown;
  GLFWwindow* stereo =
      hints.quad_buffer ? try_to_create(size, "Stereoscope", visible, true, nullptr) : nullptr;
  quad_buffered_ = stereo != nullptr;
  window_ = decltype(window_)(quad_buffered_ ? stereo : create(size, "Stereoscope", visible));
  make_current();
  gl::load(glfwGetProcAddress);
  listen_for_keys();
  listen_for_pointer();
}

Window::Window(Window& first, const char* title)
    : first_(&first),
      window_(create(placement_of(first.handle()).size, title, false, first.handle())) {
  Rectangle place = placement_of(first.handle());
  place.x += place.size.width;
  for (GLFWmonitor* monitor : monitors()) {
    if (monitor != monitor_of(first.handle())) place = placement_of(monitor);
  }
  glfwSetWindowPos(handle(), place.x, place.y);
  glfwShowWindow(handle());
  listen_for_keys();
}

void Window::listen_for_keys() {
  glfwSetWindowUserPointer(handle(), this);
  glfwSetKeyCallback(
      handle(), [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
        ++owner_of(from).inputs_;
        if (action == GLFW_RELEASE || (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return;
        owner_of(from).first_->events_.keys.push_back(
            {printed_key(key, scancode), action == GLFW_REPEAT, (modifiers & GLFW_MOD_SHIFT) != 0,
             (modifiers & GLFW_MOD_CONTROL) != 0});
      });
  glfwSetDropCallback(handle(), [](GLFWwindow* from, int count, const char** paths) {
    owner_of(from).first_->events_.dropped.assign(paths, paths + count);
  });
  const auto damage = [](GLFWwindow* from, auto... /*details*/) {
    owner_of(from).geometry_.reset();
    owner_of(from).first_->damaged_ = true;
  };
  glfwSetWindowRefreshCallback(handle(), damage);
  glfwSetFramebufferSizeCallback(handle(), damage);
  glfwSetWindowPosCallback(handle(), damage);
  glfwSetWindowContentScaleCallback(handle(), damage);
}

void Window::listen_for_pointer() const {
  using enum PointerEvent::Kind;
  static constexpr auto add = [](GLFWwindow* from, PointerEvent::Kind kind, double notches = 0) {
    Window& window = owner_of(from);
    ++window.inputs_;
    window.events_.pointer.push_back({kind, window.pointer_, notches});
  };
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* from, double x, double y) {
    Window& window = owner_of(from);
    window.pointer_ = window.to_pixels({x, y});
    add(from, move);
  });
  glfwSetCursorEnterCallback(handle(), [](GLFWwindow* from, int entered) {
    if (entered == GLFW_FALSE) add(from, leave);
  });
  glfwSetMouseButtonCallback(handle(),
                             [](GLFWwindow* from, int button, int action, int /*modifiers*/) {
                               if (button == GLFW_MOUSE_BUTTON_LEFT)
                                 add(from, action == GLFW_PRESS ? press : release);
                             });
  glfwSetScrollCallback(
      handle(), [](GLFWwindow* from, double /*across*/, double up) { add(from, scroll, up); });
}

const Window::Geometry& Window::geometry() const {
  if (geometry_) return *geometry_;
  Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  const Rectangle window = placement_of(handle());
  const Rectangle monitor = placement_of(monitor_of(handle()));
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  const double pixels_per_unit =
      size.width > 0 && window.size.width > 0 ? 1.0 * size.width / window.size.width : 1;
  return geometry_.emplace(Geometry{size,
                                    {window.x - monitor.x, window.y - monitor.y},
                                    ui_scale_for(scale, monitor.size),
                                    pixels_per_unit});
}

void Window::make_current() const { glfwMakeContextCurrent(handle()); }

Duration Window::nominal_period() const {
  GLFWmonitor* monitor = monitor_of(window_.get());
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return period_of(mode != nullptr && mode->refreshRate > 0 ? mode->refreshRate : usual_refresh_hz);
}

bool Window::close_requested() const { return glfwWindowShouldClose(window_.get()) == GLFW_TRUE; }

// NOLINTBEGIN(readability-convert-member-functions-to-static): these need a living window
bool Window::supports(Vsync vsync) const {
  return vsync != Vsync::adaptive ||
         glfwExtensionSupported("GLX_EXT_swap_control_tear") == GLFW_TRUE ||
         glfwExtensionSupported("WGL_EXT_swap_control_tear") == GLFW_TRUE;
}

std::string_view Window::system_name() const { return window_system::name(); }

void Window::set_vsync(Vsync vsync) const {
  constexpr std::array<int, count_of<Vsync>> intervals{1, 0, -1};
  glfwSwapInterval(intervals.at(static_cast<std::size_t>(vsync)));
}

void Window::wait_events(Duration timeout) const {
  if (timeout > Duration::zero()) {
    window_system::wait_events(timeout);
  } else {
    glfwPollEvents();
  }
}

void Window::wake() const { glfwPostEmptyEvent(); }
// NOLINTEND(readability-convert-member-functions-to-static)

void Window::set_title(const std::string& title) const {
  glfwSetWindowTitle(window_.get(), title.c_str());
}

void Window::set_full_screen(bool wanted) {
  if (wanted == windowed_.has_value()) return;
  if (const std::optional<Rectangle> place = std::exchange(windowed_, std::nullopt)) {
    return glfwSetWindowMonitor(handle(), nullptr, place->x, place->y, place->size.width,
                                place->size.height, GLFW_DONT_CARE);
  }
  GLFWmonitor* monitor = monitor_of(handle());
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) throw Error({ErrorKind::device}, "no monitor is connected to fill.");
  // Two windows on one monitor would hide each other.
  if (first_ != this && monitor == monitor_of(first_->handle())) return;
  windowed_ = placement_of(handle());
  glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::swap() const { glfwSwapBuffers(window_.get()); }

WindowEvents Window::take_events() { return std::exchange(events_, {}); }

bool Window::take_damage() { return std::exchange(damaged_, false); }

}  // namespace stereoscope
