#include <fmt/ranges.h>

#include <map>

#include "rig/calibrate/verdict_output.hpp"

namespace stereoscope {
namespace {

constexpr Names<count_of<DropReason>> drop_texts{
    "the board was not found",
    "nearly the same as another view",
    "not needed, as there are enough other views",
    "blurred",
    "the corners fit much worse than in other views",
    "the eyes saw the board in different places, so each counts alone"};

std::string length_text(double metres) {
  if (metres >= 0.9995) return fmt::format("{:.3g} m", metres);
  return metres >= 0.01 ? fmt::format("{:.0f} mm", 1000 * metres)
                        : fmt::format("{:.2g} mm", 1000 * metres);
}

std::string pairs_text(const std::vector<std::size_t>& indices) {
  constexpr std::size_t most_listed = 12;
  if (indices.size() > most_listed) return fmt::format("{} views", indices.size());
  return fmt::format("view{} {}", indices.size() == 1 ? "" : "s", fmt::join(indices, ", "));
}

std::string dropped_text(const FitResult& result) {
  std::map<std::pair<DropReason, std::optional<std::size_t>>, std::vector<std::size_t>> groups;
  for (const DroppedView& view : result.dropped)
    groups[{view.reason, view.eye}].push_back(view.index);
  std::string text;
  for (const auto& [kind, indices] : groups) {
    const auto& [reason, eye] = kind;
    text +=
        fmt::format("dropped: {}{}: {}\n", pairs_text(indices),
                    eye && result.eyes.size() != 1 ? fmt::format(", {} eye", eye_name(*eye)) : "",
                    drop_texts.at(static_cast<std::size_t>(reason)));
  }
  if (!result.renumbered.empty()) {
    text += fmt::format("corrected: {}: one eye numbered the corners from the wrong end\n",
                        pairs_text(result.renumbered));
  }
  return text;
}

std::string models_text(const std::vector<ModelScore>& models) {
  std::string text =
      fmt::format("lens model: {}\neach model, tested on views that its fit did not use:\n",
                  name_of(models.front().model));
  for (const ModelScore& score : models) {
    text +=
        fmt::format("  {:<14}{}reprojection error {:.3f} px{}\n", name_of(score.model),
                    score.row_error ? fmt::format("row error {:.3f} px, ", *score.row_error) : "",
                    score.reprojection_error,
                    score.reach < enough_reach ? ", fails near the frame's corners" : "");
  }
  return text;
}

}  // namespace

std::string figures_text(const FitResult& result) {
  std::string text = fmt::format("views: {}", result.views_given);
  text += result.baseline ? fmt::format(", {} used with both eyes\n", result.pairs_used) : "\n";
  text += dropped_text(result);
  if (result.models.empty()) return text;
  text +=
      fmt::format("board: from {:.2f} to {:.2f} m away, bent by {:.1f} mm\n",
                  result.board_distances[0], result.board_distances[1], 1000 * result.board_bend);
  text += models_text(result.models);
  for (std::size_t eye = 0; eye < result.eyes.size(); ++eye) {
    const EyeVerdict& own = result.eyes[eye];
    text +=
        fmt::format("{}: focal length {:.1f} +- {:.1f} px, {} views cover {:.0f}% of the frame\n",
                    result.baseline ? eye_name(eye) : "camera", own.focal_length.value,
                    own.focal_length.margin, own.views, 100 * own.coverage);
  }
  if (result.baseline) {
    text += fmt::format("baseline: {:.2f} +- {:.2f} mm, if the board has exactly its stated size\n",
                        1000 * result.baseline->value, 1000 * result.baseline->margin);
  }
  for (const DepthError& error : result.depth_errors) {
    text += fmt::format(
        "depth error at {:g} m: +- {} from the calibration, plus {} if a match is {} px off\n",
        error.distance, length_text(error.from_calibration), length_text(error.from_matching),
        matching_error_px);
  }
  return text + "Each +- is a 95% confidence interval.\n";
}

}  // namespace stereoscope
