#include "rig/health/mosaic.hpp"

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"

namespace stereoscope::health {
namespace {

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
