#include "apps/start/start_page.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/start/dropped_files.hpp"
#include "apps/viewer/widgets.hpp"
#include "base/log.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

void start_heading(std::string_view words) {
  ImGui::Dummy({0, ui::em(0.5F)});
  ui::text(words, ui::accent);
}

/// A path's last part, or the whole of an address.
std::string short_name(const std::string& source) {
  const std::filesystem::path path = source;
  if (!path.is_absolute()) return source;
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::string details_of(const RecentSource& recent) {
  RecentSource shortened = recent;
  for (auto& [key, texts] : shortened.options) texts = transformed(texts, short_name);
  const std::filesystem::path first = recent.sources.front();
  const std::string folder =
      first.is_absolute() ? fmt::format("in {}", first.parent_path().string()) : "";
  return std::string(trim(fmt::format("{}    {}", shortened.flags(), folder)));
}

/// A button that stays lit while `on`.
bool toggle_button(const char* label, bool on, ImVec2 size) {
  const ImU32 lit = ui::with_alpha(ui::accent, 150);
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
    ImGui::PushStyleColor(part, on ? lit : ImGui::GetColorU32(part));
  const bool pressed = ImGui::Button(label, size);
  ImGui::PopStyleColor(2);
  return pressed;
}

float entry_height() { return std::floor(ui::em(3)); }

}  // namespace

StartPage::StartPage(Options base) : base_(std::move(base)) { search_.start(); }

std::optional<Options> StartPage::choose(Screen& screen, const std::string& trouble,
                                         const std::stop_token& stop) {
  recent_ = read_recent_sources(recent_sources_file());
  trouble_ = hide_passwords(trouble);
  screen.show(*this, stop);
  return std::exchange(chosen_, std::nullopt);
}

void StartPage::draw() {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = std::min(room.x, ui::em(76));
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::floor((room.x - width) / 2));
  ImGui::BeginChild("start", {width, 0});
  ui::text("Stereoscope");
  ui::wrapped(
      "Choose what to look at, or drop files on this window: a video, a recording, frames "
      "or each eye's folder, and a calibration.");
  if (!trouble_.empty()) ui::wrapped(trouble_, ui::alarm);
  if (!calibration_.empty()) {
    ImGui::AlignTextToFramePadding();
    const auto name = [](const std::filesystem::path& path) { return short_name(path.string()); };
    ui::text("The next source gets the calibration " + join(transformed(calibration_, name), ", "),
             ui::caution);
    ImGui::SameLine();
    if (ImGui::Button("Leave it out")) calibration_.clear();
  }
  const float gap = ui::em(2);
  const ImVec2 column{std::floor((width - gap) / 2), -ImGui::GetFrameHeightWithSpacing()};
  ImGui::BeginChild("stored", column);
  draw_stored();
  ImGui::EndChild();
  ImGui::SameLine(0, gap);
  ImGui::BeginChild("cameras", column);
  draw_cameras();
  ImGui::EndChild();
  ui::text(
      "Up, Down: choose      Enter or click: open      L, R: the left or right camera      "
      "F5: search again      Esc: quit",
      ui::dim);
  ImGui::EndChild();
}

void StartPage::draw_stored() {
  const float width = ImGui::GetContentRegionAvail().x;
  start_heading("No rig yet?");
  if (draw_entry(0, "The demo", "A simulated rig with its calibration, in a room with moving balls",
                 width))
    open_entry();
  start_heading("A file, folder or address");
  ImGui::SetNextItemWidth(-ui::em(5.5F));
  ImGui::InputTextWithHint("##source", "Its path, or rtsp://...", typed_.data(), typed_.size());
  ImGui::SameLine();
  if (ImGui::Button("Open", {-1, 0})) press({GLFW_KEY_ENTER}, true);
  start_heading("Recent");
  if (recent_.empty()) ui::wrapped("What you open will be listed here, with its options.");
  for (int i = 0; i < std::ssize(recent_); ++i) {
    if (draw_entry(1 + i, join(transformed(recent_[i].sources, short_name), "  +  "),
                   details_of(recent_[i]), width))
      open_entry();
  }
}

void StartPage::draw_cameras() {
  start_heading("Cameras");
  for (std::size_t index = 0; index < search_.cameras().size(); ++index) draw_camera(index);
  if (search_.running()) return ui::wrapped("Searching USB and the network...");
  if (search_.cameras().empty()) {
    ui::wrapped(
        "No camera was found. Check its cable and power. A GigE Vision camera needs an address in "
        "this computer's subnet, and a USB camera needs permission.");
  } else {
    const auto chosen = std::ranges::count_if(eyes_, [](auto& eye) { return !eye.empty(); });
    ImGui::Spacing();
    ImGui::BeginDisabled(chosen == 2);
    ImGui::Checkbox("One camera has both eyes, side by side", &side_by_side_);
    ImGui::EndDisabled();
    ImGui::BeginDisabled(chosen == 0);
    if (ImGui::Button(chosen == 1 ? "Open this camera" : "Open left and right", {ui::em(11), 0}))
      open_cameras();
    ImGui::EndDisabled();
    ImGui::SameLine();
  }
  if (ImGui::Button("Search again")) search_again();
}

void StartPage::draw_camera(std::size_t index) {
  const FoundCamera& camera = search_.cameras()[index];
  const ImVec2 button{std::floor(ui::em(3.75F)), entry_height()};
  const float width =
      ImGui::GetContentRegionAvail().x - 2 * (button.x + ImGui::GetStyle().ItemSpacing.x);
  const bool usable = camera.problem.empty();
  const std::string details =
      usable ? fmt::format("{}    {}", camera.source, join(camera.pixel_formats, ", "))
             : camera.problem;
  // A click takes the first eye that has no camera.
  if (draw_entry(first_camera() + static_cast<int>(index),
                 camera.name.empty() ? camera.source : camera.name, details, width, !usable))
    assign(eyes_[1] == camera.source || (!eyes_[0].empty() && eyes_[0] != camera.source) ? 1 : 0,
           camera.source);
  ImGui::PushID(camera.source.c_str());
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
    ImGui::SameLine();
    if (toggle_button(eye == 0 ? "Left" : "Right", eyes_.at(eye) == camera.source, button))
      assign(eye, camera.source);
  }
  ImGui::PopID();
}

bool StartPage::draw_entry(int entry, const std::string& name, const std::string& details,
                           float width, bool is_problem) {
  using ui::em;
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(1.0F, width), entry_height()};
  const ImVec2 to{from.x + size.x, from.y + size.y};
  const bool clicked = ImGui::InvisibleButton(fmt::format("entry {}", entry).c_str(), size);
  const bool hovered = ImGui::IsItemHovered();
  if (clicked) highlighted_ = entry;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from, to, ui::with_alpha(ui::faint, hovered ? 32 : 14), em(0.3F));
  if (entry == highlighted_) {
    list.AddRect(from, to, ui::accent, em(0.3F), 0, em(0.0625F));
    if (std::exchange(scroll_to_highlight_, false)) ImGui::SetScrollHereY();
  }
  const float pad = em(0.625F);
  list.PushClipRect(from, {to.x - pad, to.y}, true);
  list.AddText({from.x + pad, from.y + em(0.375F)}, ui::bright, name.c_str());
  list.AddText({from.x + pad, from.y + em(1.5625F)}, is_problem ? ui::caution : ui::dim,
               details.c_str());
  list.PopClipRect();
  if (hovered && ui::width_of(details) > size.x - 2 * pad) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(36));
    ui::text(details);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  return clicked;
}

void StartPage::press(const KeyPress& press, bool typing) {
  if (typing) {
    const std::string source(trim(typed_.data()));
    if (press.key == GLFW_KEY_ENTER && !source.empty()) open({{source}});
    return;
  }
  const int last = first_camera() + static_cast<int>(search_.cameras().size()) - 1;
  const FoundCamera* camera = highlighted_camera();
  switch (press.key) {
    case GLFW_KEY_UP:
    case GLFW_KEY_DOWN:
      highlighted_ = std::clamp(highlighted_ + (press.key == GLFW_KEY_UP ? -1 : 1), 0, last);
      scroll_to_highlight_ = true;
      break;
    case GLFW_KEY_L:
    case GLFW_KEY_R:
      if (camera != nullptr) assign(press.key == GLFW_KEY_L ? 0 : 1, camera->source);
      break;
    case GLFW_KEY_F5: search_again(); break;
    case GLFW_KEY_ENTER: open_entry(); break;
    default: break;
  }
}

void StartPage::drop(const std::vector<std::string>& paths) {
  try {
    const DroppedFiles dropped = sort_dropped_files(paths);
    trouble_.clear();
    if (!dropped.calibration.empty()) calibration_ = dropped.calibration;
    if (!dropped.sources.empty()) open({dropped.sources});
  } catch (const Error& failure) {
    trouble_ = failure.what();
  }
}

const FoundCamera* StartPage::highlighted_camera() const {
  const int index = highlighted_ - first_camera();
  return index >= 0 && index < std::ssize(search_.cameras()) ? &search_.cameras()[index] : nullptr;
}

void StartPage::open_entry() {
  if (highlighted_ == 0) {
    // It has a calibration of its own.
    chosen_ = RecentSource{{"demo"}}.applied_to(base_);
  } else if (highlighted_ < first_camera()) {
    open(recent_.at(highlighted_ - 1));
  } else if (const FoundCamera* camera = highlighted_camera()) {
    if (eyes_[0].empty() && eyes_[1].empty()) assign(0, camera->source);
    open_cameras();
  }
}

void StartPage::open_cameras() {
  RecentSource rig{{eyes_.begin(), eyes_.end()}};
  std::erase(rig.sources, "");
  if (rig.sources.size() == 1 && side_by_side_) rig.options["split"] = {"side-by-side"};
  open(rig);
}

void StartPage::open(const RecentSource& source) {
  try {
    Options options = source.applied_to(base_);
    if (!calibration_.empty()) options.calibration = {.calib = calibration_};
    chosen_ = std::move(options);
  } catch (const Error& failure) {
    trouble_ = failure.what();
  }
}

void StartPage::assign(std::size_t eye, const std::string& camera) {
  if (eyes_.at(1 - eye) == camera) eyes_.at(1 - eye).clear();
  eyes_.at(eye) = eyes_.at(eye) == camera ? "" : camera;
}

void StartPage::search_again() {
  if (search_.running()) return;
  eyes_ = {};
  search_.start();
}

}  // namespace stereoscope
