#include "view/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "gl/context.hpp"

namespace stereoscope {
namespace {

constexpr int usual_refresh_hz = 60;

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

Size fit_to_screen(Size size) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return size;
  constexpr double most_of_it = 0.92;
  const double scale = std::min(
      {1.0, most_of_it * mode->width / size.width, most_of_it * mode->height / size.height});
  return {std::max(1, static_cast<int>(size.width * scale)),
          std::max(1, static_cast<int>(size.height * scale))};
}

GLFWwindow* create(Size size, bool visible) {
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  // 4.3 for the gl engine; 3.3 will do for the others.
  for (const int major : {4, 3}) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    if (GLFWwindow* window =
            glfwCreateWindow(size.width, size.height, "Stereoscope", nullptr, nullptr))
      return window;
  }
  throw Error(
      "cannot open a window with OpenGL 3.3 ({}). Update the graphics driver, or use `stereoscope "
      "export`.",
      last_error());
}

/// The monitor under the window's centre; null if there is none at all.
GLFWmonitor* monitor_of(GLFWwindow* window) {
  if (GLFWmonitor* full_screen = glfwGetWindowMonitor(window)) return full_screen;
  int x = 0;
  int y = 0;
  Size size;
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &size.width, &size.height);
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    const int across = x + size.width / 2 - left;
    const int down = y + size.height / 2 - top;
    if (mode != nullptr && across >= 0 && down >= 0 && across < mode->width && down < mode->height)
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
  if (glfwInit() == GLFW_FALSE) {
    throw Error(
        "there is no display ({}). Set DISPLAY, run under xvfb-run, or use `stereoscope export`.",
        last_error());
  }
}

Window::Library::~Library() { glfwTerminate(); }

void Window::destroy(GLFWwindow* window) noexcept { glfwDestroyWindow(window); }

Window::Window(Size size, Visibility visibility)
    : window_(create(fit_to_screen(size), visibility == Visibility::shown)) {
  GLFWwindow* window = window_.get();
  glfwMakeContextCurrent(window);
  gl::load(glfwGetProcAddress);
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(
      window, [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
        if (action == GLFW_RELEASE ||
            (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0)
          return;
        owner_of(from).keys_.push_back({printed_key(key, scancode), action == GLFW_REPEAT});
      });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* from) { owner_of(from).damaged_ = true; });
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* from, int /*width*/, int /*height*/) {
    owner_of(from).damaged_ = true;
  });
}

Size Window::size() const {
  Size size;
  glfwGetFramebufferSize(window_.get(), &size.width, &size.height);
  return size;
}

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

void Window::set_vsync(Vsync vsync) const {
  constexpr std::array<int, count_of<Vsync>> intervals{1, 0, -1};
  glfwSwapInterval(intervals.at(static_cast<std::size_t>(vsync)));
}

void Window::wait_events(Duration timeout) const {
  if (timeout > Duration::zero()) {
    glfwWaitEventsTimeout(std::chrono::duration<double>(timeout).count());
  } else {
    glfwPollEvents();
  }
}

void Window::wake() const { glfwPostEmptyEvent(); }
// NOLINTEND(readability-convert-member-functions-to-static)

void Window::set_title(const std::string& title) const {
  glfwSetWindowTitle(window_.get(), title.c_str());
}

void Window::toggle_full_screen() {
  GLFWwindow* window = window_.get();
  if (const std::optional<Placement> place = std::exchange(windowed_, std::nullopt)) {
    glfwSetWindowMonitor(window, nullptr, place->x, place->y, place->width, place->height,
                         GLFW_DONT_CARE);
    return;
  }
  GLFWmonitor* monitor = monitor_of(window);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) throw Error("no monitor is connected to fill.");
  Placement& place = windowed_.emplace();
  glfwGetWindowPos(window, &place.x, &place.y);
  glfwGetWindowSize(window, &place.width, &place.height);
  glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::swap() const { glfwSwapBuffers(window_.get()); }

std::vector<KeyPress> Window::take_keys() { return std::exchange(keys_, {}); }

bool Window::take_damage() { return std::exchange(damaged_, false); }

}  // namespace stereoscope
