#include <fmt/format.h>

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/cv_size.hpp"
#include "rig/calibrate/bundle_geometry.hpp"
#include "rig/calibrate/verdict_output.hpp"

namespace stereoscope {
namespace {

constexpr int panel_side = 760;
constexpr int panel_gap = 20;
constexpr int text_height = 28;

cv::Scalar opaque(double red, double green, double blue) { return {red, green, blue, 255}; }

void write_line(cv::Mat4b& picture, const std::string& text, cv::Point corner) {
  cv::putText(picture, text, corner + cv::Point(0, text_height * 2 / 3), cv::FONT_HERSHEY_SIMPLEX,
              0.55, opaque(235, 235, 235), 1, cv::LINE_AA);
}

double panel_scale(const EyeVerdict& eye) {
  return 1.0 * panel_side / std::max(eye.frame.width, eye.frame.height);
}

/// `typical` is the length of a residual that is drawn 6 pixels long.
cv::Mat4b draw_eye(const EyeVerdict& eye, double typical) {
  const double scale = panel_scale(eye);
  cv::Mat4b panel(cv::Size(cv::Size2d(to_cv(eye.frame)) * scale) + cv::Size(1, 1));
  panel.setTo(opaque(84, 30, 30));
  for (const Residual& residual : eye.residuals)
    cv::circle(panel, residual.pixel * scale, panel_side / 20, opaque(48, 54, 62), cv::FILLED);
  for (const Residual& residual : eye.residuals) {
    const double size = cv::norm(residual.error) / typical;
    const cv::Scalar colour = size < 2 ? opaque(110, 200, 255) : opaque(255, 190, 60);
    const cv::Point2d start = residual.pixel * scale;
    constexpr int fraction_bits = 4;
    constexpr double fixed = 1 << fraction_bits;
    const cv::Point2d line = residual.error * (6 / typical / std::max(1.0, size / 20));
    cv::line(panel, start * fixed, (start + line) * fixed, colour, 1, cv::LINE_AA, fraction_bits);
    cv::circle(panel, start * fixed, 20, colour, cv::FILLED, cv::LINE_AA, fraction_bits);
  }
  return panel;
}

}  // namespace

cv::Mat4b draw_verdict(const FitResult& result) {
  double typical = 0.01;
  for (const EyeVerdict& eye : result.eyes)
    typical = std::max(typical, fit::typical_error(eye.residuals) * std::sqrt(2.0));
  std::vector<cv::Mat4b> panels;
  int height = 0;
  for (const EyeVerdict& eye : result.eyes)
    height = std::max(height, panels.emplace_back(draw_eye(eye, typical)).rows);
  const int top = panel_gap / 2 + 2 * text_height;
  cv::Mat4b picture(top + height + 2 * text_height + panel_gap,
                    panel_gap + static_cast<int>(panels.size()) * (panel_side + 1 + panel_gap));
  picture.setTo(opaque(20, 20, 22));
  const ModelScore& score = result.models.front();
  write_line(picture,
             fmt::format("{}: {}, {} error {:.3f} px on views left out", name_of(result.verdict),
                         name_of(score.model), score.row_error ? "row" : "reprojection",
                         score.row_error.value_or(score.reprojection_error)),
             {panel_gap, panel_gap / 2});
  for (std::size_t eye = 0; eye < panels.size(); ++eye) {
    const int left = panel_gap + static_cast<int>(eye) * (panel_side + 1 + panel_gap);
    const EyeVerdict& own = result.eyes[eye];
    write_line(picture,
               fmt::format("{}: {} views cover {:.0f}%", result.baseline ? eye_name(eye) : "camera",
                           own.views, 100 * own.coverage),
               {left, top - text_height});
    panels[eye].copyTo(picture(cv::Rect({left, top}, panels[eye].size())));
  }
  const cv::Point foot(panel_gap, top + height + panel_gap / 2);
  write_line(picture, "Red has no corners. Lines that point one way show a poor model.", foot);
  write_line(
      picture,
      fmt::format("Lines are residuals, {:.0f} times as long. Orange ones are over {:.2f} px.",
                  6 / typical / panel_scale(result.eyes.front()), 2 * typical),
      foot + cv::Point(0, text_height));
  return picture;
}

}  // namespace stereoscope
