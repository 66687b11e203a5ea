#include "apps/viewer/calibration_marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/viewer/widgets.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

using ui::em;

constexpr ImU32 covered_green = IM_COL32(70, 220, 120, 255);
constexpr ImU32 seen_pink = IM_COL32(255, 60, 200, 255);

/// Top left and bottom right, even in a mirrored picture.
std::pair<ImVec2, ImVec2> cells_on_canvas(const Pane& pane, cv::Rect cells) {
  const auto corner = [&](cv::Point cell) {
    return ui::vec(pane.to_canvas({1.0 * cell.x * pane.picture.width / coverage_side,
                                   1.0 * cell.y * pane.picture.height / coverage_side}));
  };
  const ImVec2 from = corner(cells.tl());
  const ImVec2 to = corner(cells.br());
  return {{std::min(from.x, to.x), from.y}, {std::max(from.x, to.x), to.y}};
}

void mark_session_eye(const Pane& pane, const SessionState& state, bool just_taken) {
  const ui::PaneDrawList on(pane);
  for (int cell = 0; cell < coverage_side * coverage_side; ++cell) {
    if (!state.coverage.at(pane.eye)[cell]) continue;
    const auto [from, to] =
        cells_on_canvas(pane, {cell % coverage_side, cell / coverage_side, 1, 1});
    on.list.AddRectFilled({from.x + 1, from.y + 1}, {to.x - 1, to.y - 1},
                          ui::with_alpha(covered_green, 55));
  }
  if (state.instruction.eye == pane.eye && !state.instruction.cells.empty()) {
    const auto [from, to] = cells_on_canvas(pane, state.instruction.cells);
    const float inset = em(0.2F);
    on.list.AddRect({from.x + inset, from.y + inset}, {to.x - inset, to.y - inset}, ui::caution,
                    em(0.4F), 0, em(0.25F));
  }
  if (const std::optional<Sighting>& seen = state.seen.eyes.at(pane.eye)) {
    for (const cv::Point2d pixel : seen->pixels) {
      on.list.AddCircleFilled(ui::vec(pane.to_canvas({pixel.x + 0.5, pixel.y + 0.5})), em(0.2F),
                              just_taken ? covered_green : seen_pink, 8);
    }
  }
  if (just_taken) on.list.AddRect(on.from, on.to, covered_green, 0, 0, em(0.8F));
}

void explain_session_marks() {
  ui::swatch(seen_pink, "board points found");
  ImGui::SameLine(0, em(1.2F));
  ui::swatch(ui::with_alpha(covered_green, 140), "covered by the views so far");
  ImGui::SameLine(0, em(1.2F));
  ui::swatch(ui::caution, "hold the board here");
}

void show_session_keys(std::initializer_list<std::pair<const char*, const char*>> keys) {
  for (const auto& [key, meaning] : keys) {
    ui::text(key, ui::accent);
    ImGui::SameLine();
    ui::text(meaning, ui::dim);
    ImGui::SameLine(0, em(1.2F));
  }
  ImGui::NewLine();
}

void show_share(double share) {
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, covered_green);
  ImGui::ProgressBar(static_cast<float>(share), {-1, em(0.4F)}, "");
  ImGui::PopStyleColor();
}

void show_saved(const SessionState& state) {
  const FitResult& result = *state.result;
  const bool good = result.verdict == FitVerdict::good;
  ui::headline(good ? "The calibration is good" : "The calibration is rough",
               good ? covered_green : ui::caution);
  const ModelScore& score = result.models.front();
  const Estimate& focal_length = result.eyes.front().focal_length;
  std::string figures = fmt::format(
      "{} error {:.3f} px on views held out as a test. Lens model {}. Focal length {:.1f} ± "
      "{:.1f} px.",
      score.row_error ? "Row" : "Reprojection", score.row_error.value_or(score.reprojection_error),
      name_of(score.model), focal_length.value, focal_length.margin);
  if (result.baseline)
    figures += fmt::format(" Baseline {:.2f} ± {:.2f} mm.", 1000 * result.baseline->value,
                           1000 * result.baseline->margin);
  ui::wrapped(figures, ui::bright);
  const auto names =
      transformed(state.files, [](const std::filesystem::path& file) { return file.string(); });
  ui::wrapped("Saved " + join(names, " and "));
  if (!good) ui::wrapped(result.next_steps.front(), ui::caution);
  show_session_keys({{"Esc", "quit"}, {"Enter", "add more views"}, {"R", "rectified or raw"}});
}

void show_collecting(const SessionState& state) {
  ui::headline(state.instruction.text, ui::bright);
  show_share(state.progress);
  // A verdict is soon out of date.
  const bool judged = state.result && state.views < state.result->views_given + 5;
  if (judged && !state.result->findings.empty()) {
    const health::Finding& finding = state.result->findings.front();
    ui::wrapped(fmt::format("Not saved. {} {}", finding.message, finding.remedy), ui::caution);
  } else if (judged && !state.result->next_steps.empty()) {
    ui::wrapped(state.result->next_steps.front(), ui::caution);
  } else {
    explain_session_marks();
  }
  ui::text(fmt::format("{} view{} taken", state.views, state.views == 1 ? "" : "s"));
  ImGui::SameLine(0, em(1.2F));
  show_session_keys({{"Enter", "take one now"}, {"Backspace", "undo"}, {"Ctrl+Enter", "finish"}});
}

}  // namespace

void mark_session(std::span<const Pane> panes, const SessionState& state, bool just_taken) {
  for (const Pane& pane : panes) mark_session_eye(pane, state, just_taken);
}

void show_session_card(Rectangle area, const SessionState& state, std::optional<double> fitting) {
  // Long advice in a narrow window makes it grow upwards.
  ImGui::SetNextWindowSizeConstraints(ui::vec(area.size), {ui::vec(area.size).x, FLT_MAX});
  const ui::Card card("calibration", {{ui::top_left(area).x, ui::bottom_right(area).y},
                                      {ui::vec(area.size).x, 0},
                                      {0, 1},
                                      1,
                                      ImGuiWindowFlags_NoInputs});
  if (fitting) {
    ui::headline(fmt::format("Fitting {} views", state.views), ui::bright);
    show_share(*fitting);
    ui::wrapped("Finding the lenses and the rig that explain them. You can put the board down.");
  } else if (state.done) {
    show_saved(state);
  } else {
    show_collecting(state);
  }
}

}  // namespace stereoscope
