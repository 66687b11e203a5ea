#include "apps/cli/calibrate_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/findings_output.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "os/interrupt.hpp"
#include "rig/calibrate/verdict_output.hpp"

namespace stereoscope {
namespace {

Json describe_estimate(const Estimate& known, int decimals) {
  return {{"value", rounded(known.value, decimals)}, {"margin", rounded(known.margin, decimals)}};
}

Json describe_score(const ModelScore& score) {
  return {{"model", name_of(score.model)},
          {"row_error_px", score.row_error ? Json(rounded(*score.row_error, 4)) : Json()},
          {"reprojection_error_px", rounded(score.reprojection_error, 4)},
          {"reach", rounded(score.reach, 3)}};
}

Json describe_eye(const EyeVerdict& eye) {
  return {{"size", to_string(eye.frame)},
          {"views", eye.views},
          {"coverage", rounded(eye.coverage, 3)},
          {"focal_length_px", describe_estimate(eye.focal_length, 3)},
          {"centre_x_px", describe_estimate(eye.centre_x, 3)},
          {"centre_y_px", describe_estimate(eye.centre_y, 3)}};
}

Json describe_depth_error(const DepthError& error) {
  return {{"distance_m", error.distance},
          {"from_calibration_m", rounded(error.from_calibration, 6)},
          {"from_matching_m", rounded(error.from_matching, 6)}};
}

Json describe_dropped(const DroppedView& view) {
  return {{"index", view.index},
          {"eye", view.eye ? Json(eye_name(*view.eye)) : Json()},
          {"reason", name_of(view.reason)}};
}

Json describe_fit(const FitResult& result, const std::vector<std::string>& files) {
  const bool fitted = !result.models.empty();
  const Json best = fitted ? describe_score(result.models.front()) : Json::object();
  return {{"verdict", name_of(result.verdict)},
          {"files", files},
          {"findings", describe_findings(result.findings)},
          {"model", best.value("model", Json())},
          {"row_error_px", best.value("row_error_px", Json())},
          {"reprojection_error_px", best.value("reprojection_error_px", Json())},
          {"confidence", 0.95},
          {"baseline_m", result.baseline ? describe_estimate(*result.baseline, 7) : Json()},
          {"eyes", transformed(result.eyes, describe_eye)},
          {"depth_errors", transformed(result.depth_errors, describe_depth_error)},
          {"models", transformed(result.models, describe_score)},
          {"board", fitted ? Json{{"bend_m", rounded(result.board_bend, 6)},
                                  {"nearest_m", rounded(result.board_distances[0], 4)},
                                  {"farthest_m", rounded(result.board_distances[1], 4)}}
                           : Json()},
          {"views", result.views_given},
          {"pairs_used", result.pairs_used},
          {"dropped", transformed(result.dropped, describe_dropped)},
          {"renumbered", result.renumbered},
          {"next", result.next_steps}};
}

std::string fit_prose(const FitResult& result, const std::vector<std::string>& files) {
  std::string text = figures_text(result) + findings_text(result.findings);
  if (files.empty()) return text + "\nrefused: no calibration was written\n";
  text += fmt::format("\n{}: wrote {}\n", name_of(result.verdict), join(files, " and "));
  if (result.next_steps.empty()) return text;
  text += result.verdict == FitVerdict::rough ? "Before you rely on it, add views:\n"
                                              : "To improve it:\n";
  for (const std::string& step : result.next_steps) text += fmt::format("  {}\n", step);
  return text;
}

std::vector<std::string> file_names(const std::vector<std::filesystem::path>& files) {
  return transformed(files, [](const std::filesystem::path& file) { return file.string(); });
}

}  // namespace

Json describe_verdict(const FitResult& result, const std::vector<std::filesystem::path>& files) {
  return describe_fit(result, file_names(files));
}

int print_verdict(const FitResult& result, const std::vector<std::filesystem::path>& files,
                  const Options& options) {
  const std::vector<std::string> names = file_names(files);
  print(options.json ? to_text(describe_fit(result, names)) : fit_prose(result, names));
  if (result.rig) return 0;
  set_timeout_exit_status(exit_findings);
  return exit_findings;
}

}  // namespace stereoscope
