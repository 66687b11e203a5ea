#include "rig/health/mosaic.hpp"

#include <opencv2/imgproc.hpp>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"

namespace stereoscope::health {
namespace {

constexpr int block_side = 32;

/// The mean of each site in a block, under a window that keeps the scene's edges out of their
/// differences.
cv::Vec4d site_means(const cv::Mat& block) {
  std::array<double, block_side> window{};
  for (int i = 0; i < block_side; ++i)
    window.at(i) = std::pow(std::sin(CV_PI * (i + 0.5) / block_side), 2) * 4 / block_side;
  cv::Vec4d means;
  for (int y = 0; y < block_side; ++y) {
    const auto* row = block.ptr<std::uint16_t>(y);
    for (int x = 0; x < block_side; ++x)
      means[2 * (y & 1) + (x & 1)] += window.at(x) * window.at(y) * row[x];
  }
  return means;
}

SiteContrast typical(const std::vector<SiteContrast>& frames) {
  return {median_of(frames, &SiteContrast::falling), median_of(frames, &SiteContrast::rising),
          median_of(frames, &SiteContrast::between), median_of(frames, &SiteContrast::scene)};
}

/// The declared pattern, unless another clearly fits better.
Pattern best_fit(Pattern declared, const SiteContrast& contrast) {
  const auto [low, high] = std::minmax(contrast.falling, contrast.rising);
  constexpr double least_colour = 0.02;
  if (high > least_colour && high > 3 * low) {
    const bool greens_rise = contrast.rising < contrast.falling;
    if (is_mosaic(declared) && greens_rise == (red_column(declared) == red_row(declared)))
      return declared;
    return greens_rise ? Pattern::rggb : Pattern::grbg;
  }
  const bool colourless = std::max(high, contrast.between) < least_colour / 2;
  return colourless && contrast.scene > 0.15 ? Pattern::mono : declared;
}

std::string describe(std::size_t eye, Pattern declared, Pattern fit, const SiteContrast& contrast) {
  const auto [low, high] = std::minmax(contrast.falling, contrast.rising);
  if (fit == Pattern::mono) {
    return fmt::format(
        "The {} eye is read as {}, but has no colour anywhere: its red, green and blue pixels "
        "agree within "
        "{:.1f}%.",
        eye_name(eye), name_of(declared), 100 * std::max(high, contrast.between));
  }
  return fmt::format(
      "The {} eye is read as {}, but its green pixels lie as in {} or {}. In each 2x2 block, "
      "those two pixels differ by only {:.1f}%, and the other two by {:.1f}%.",
      eye_name(eye), name_of(declared), name_of(fit), name_of(pattern_at(fit, 1, 1)), 100 * low,
      100 * high);
}

std::string option_for(const std::vector<Pattern>& patterns) {
  return patterns.front() == patterns.back()
             ? fmt::format("--bayer {}", name_of(patterns.front()))
             : fmt::format("--bayer {},{}", name_of(patterns.front()), name_of(patterns.back()));
}

}  // namespace

SiteContrast site_contrast(const cv::Mat& samples) {
  std::vector<cv::Vec4d> blocks;
  for (int y = 0; y + block_side <= samples.rows; y += block_side) {
    for (int x = 0; x + block_side <= samples.cols; x += block_side)
      blocks.push_back(site_means(samples({x, y, block_side, block_side})));
  }
  const std::vector<double> levels =
      values_of(blocks, [](const cv::Vec4d& s) { return cv::sum(s)[0] / 4; });
  const double level = blocks.empty() ? 0 : cv::mean(levels)[0];
  if (level <= 0) return {};
  const auto contrast = [&](const cv::Vec4d& signs) {
    return quantile(values_of(blocks, [&](const cv::Vec4d& s) { return std::abs(s.dot(signs)); }),
                    0.9) /
           level;
  };
  return {contrast({1, 0, 0, -1}), contrast({0, 1, -1, 0}), contrast({0.5, -0.5, -0.5, 0.5}),
          (quantile(levels, 0.9) - quantile(levels, 0.1)) / level};
}

std::optional<Finding> judge_patterns(const std::vector<MosaicEvidence>& eyes) {
  std::vector<std::string> evidence;
  std::vector<Pattern> fits;
  std::vector<Pattern> twins;
  for (std::size_t eye = 0; eye < eyes.size(); ++eye) {
    const Pattern declared = eyes[eye].declared;
    const SiteContrast contrast = typical(eyes[eye].frames);
    log::debug("{} eye's sites: falling {:.4f}, rising {:.4f}, between {:.4f}", eye_name(eye),
               contrast.falling, contrast.rising, contrast.between);
    const Pattern fit = best_fit(declared, contrast);
    fits.push_back(fit);
    twins.push_back(fit == declared ? fit : pattern_at(fit, 1, 1));
    if (fit != declared) evidence.push_back(describe(eye, declared, fit, contrast));
  }
  if (evidence.empty()) return std::nullopt;
  return Finding{Code::wrong_bayer_pattern, join(evidence, " "),
                 fits == twins
                     ? fmt::format("Give {}, unless the scene is all grey.", option_for(fits))
                     : fmt::format("Give {} or {}. {}", option_for(fits), option_for(twins),
                                   red_or_blue_advice)};
}

}  // namespace stereoscope::health
