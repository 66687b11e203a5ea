// ImGui 1.86 takes the state of the keys and the pointer. Later ones take a queue of events, and
// spread a quick press and release over several frames.
#include "apps/viewer/gui_input.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <utility>

#include "apps/viewer/widgets.hpp"
#include "base/text.hpp"

static_assert(IMGUI_VERSION_NUM == 18600 || IMGUI_VERSION_NUM >= 19000,
              "Stereoscope needs Dear ImGui 1.86, or 1.90 or later");

namespace stereoscope {

/// For ImGui's back end. GLFW 3.3 crashes making a cursor on a Wayland display that has no mouse.
extern "C" GLFWcursor* stereoscope_standard_cursor(int shape) {
  return contains(glfwGetVersionString(), "X11") ? glfwCreateStandardCursor(shape) : nullptr;
}

GuiInput::GuiInput(const Window& window) : window_(window) {
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
#if IMGUI_VERSION_NUM < 19000
  // Tab hides the overlay. Later versions leave it alone in a window with no navigation.
  ImGui::GetIO().KeyMap[ImGuiKey_Tab] = -1;
#endif
}

GuiInput::~GuiInput() { ImGui_ImplGlfw_Shutdown(); }

void GuiInput::listen([[maybe_unused]] bool wanted) {
  ImGuiIO& io = ImGui::GetIO();
  placed_events_ = 0;
#if IMGUI_VERSION_NUM >= 19000
  io.ClearEventsQueue();
  io.ClearInputKeys();
  io.SetAppAcceptingEvents(wanted);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window_.handle(), &x, &y);
  io.AddMousePosEvent(static_cast<float>(x), static_cast<float>(y));
#else
  io.ClearInputCharacters();
  io.MouseWheel = io.MouseWheelH = 0;
#endif
}

void GuiInput::begin_frame(const std::function<Point(Point)>& place) {
  // The back end asks the X server several questions, so it runs only just after some input.
  if (std::exchange(inputs_, window_.inputs()) != window_.inputs()) polls_owed_ = 3;
  if (polls_owed_ > 0) {
    --polls_owed_;
    ImGui_ImplGlfw_NewFrame();
  }
#if IMGUI_VERSION_NUM >= 19000
  ImVector<ImGuiInputEvent>& events = ImGui::GetCurrentContext()->InputEventsQueue;
  for (int index = placed_events_; index < events.size(); ++index) {
    if (events[index].Type != ImGuiInputEventType_MousePos) continue;
    ImGuiInputEventMousePos& move = events[index].MousePos;
    const ImVec2 given(move.PosX, move.PosY);
    if (!ImGui::IsMousePosValid(&given)) continue;
    const ImVec2 placed = ui::vec(place(window_.to_pixels({given.x, given.y})));
    move.PosX = placed.x;
    move.PosY = placed.y;
  }
#else
  if (ImGui::IsMousePosValid()) ImGui::GetIO().MousePos = ui::vec(place(window_.pointer()));
#endif
}

void GuiInput::after_new_frame() {
#if IMGUI_VERSION_NUM >= 19000
  placed_events_ = ImGui::GetCurrentContext()->InputEventsQueue.size();
#else
  placed_events_ = 0;
#endif
}

}  // namespace stereoscope
