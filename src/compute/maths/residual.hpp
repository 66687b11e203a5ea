#pragma once

#include "compute/maths/directional.hpp"
#include "compute/maths/tone.hpp"

// The passes of the `best` demosaic. Colour differences suit pale subjects, whose channels have the
// same detail. In saturated ones, a channel has the detail of another times some gain. So, as in
// Kiku, Monno, Tanaka and Okutomi, "Minimized-Laplacian residual interpolation" (2014), the gain
// is fitted to the Laplacians near each site, and only what it leaves over is interpolated. That
// estimate is mixed with the directional one by how much the colour changes.
// shaders/directional.comp and shaders/residual.comp say the same in GLSL.
namespace stereoscope {

/// What the passes hand on, for each red or blue site of a `DifferencePlane`.
enum class SiteValue {
  sample,
  smooth_difference,  ///< The directional demosaic's.
  rough_green,        ///< From the nearest samples, with gains of a half.
  colour_curvature,   ///< What that gains from the site's own colour, for a gain of 1.
  green_curvature,    ///< And from the green beside it.
  covariance,         ///< Of the Laplacians of the sample and the rough green.
  green_variance,
  colour_variance,
  colour_change,  ///< The squared gradient of the smooth difference.
  end
};

/// A `DifferencePlane`, followed by a plane of half its width for each `SiteValue`.
struct SitePlanes {
  /// How many rows of one colour each pass reads above and below.
  static constexpr int moments_reach = 1;
  static constexpr int window_reach = 2;

  float* differences;
  int pitch;       ///< Sites in a row. The same colour comes again two rows on.
  int sites;       ///< In a plane.
  int red_parity;  ///< Of the columns that have sites in even rows.

  constexpr SitePlanes(float* memory, DifferencePlane plane, int parity)
      : differences(memory),
        pitch(plane.pitch() / 2),
        sites(static_cast<int>(plane.count() / 2)),
        red_parity(parity) {}

  static constexpr std::size_t floats(DifferencePlane plane) {
    return plane.count() / 2 * (2 + static_cast<std::size_t>(SiteValue::end));
  }
  /// The rows at the top and at the bottom that the last two passes leave out.
  static constexpr int moments_margin = 2 * moments_reach + 1;
  static constexpr int fit_margin = moments_margin + 2 * window_reach + 1;

  /// `right` and `down` count sites of the same colour.
  [[nodiscard]] STEREOSCOPE_PORTABLE float& at(SiteValue value, std::ptrdiff_t site, int right = 0,
                                               int down = 0) const {
    return differences[(2 + static_cast<std::ptrdiff_t>(value)) * sites + site + right +
                       std::ptrdiff_t{2} * down * pitch];
  }
};

struct GreenEstimate {
  float sample = 0;
  float smooth_difference = 0;
  float rough_green = 0;
  float colour_curvature = 0;
  float green_curvature = 0;

  STEREOSCOPE_PORTABLE void store(const SitePlanes& planes, std::ptrdiff_t site) const {
    planes.at(SiteValue::sample, site) = sample;
    planes.at(SiteValue::smooth_difference, site) = smooth_difference;
    planes.at(SiteValue::rough_green, site) = rough_green;
    planes.at(SiteValue::colour_curvature, site) = colour_curvature;
    planes.at(SiteValue::green_curvature, site) = green_curvature;
  }
};

/// The first pass. Its arguments point at a site, as `blended_difference`'s do.
template <int Pitch>
STEREOSCOPE_PORTABLE GreenEstimate estimate_green(const float* samples, const float* rows,
                                                  const float* columns) {
  GreenEstimate sum;
  float weights = 0;
  // The mean of the estimates here and one pixel on.
  const auto add = [&](WeightedDifference direction, std::ptrdiff_t step) {
    const auto at = [&](int k) { return samples[k * step]; };
    weights += direction.weight;
    sum.smooth_difference += direction.sum;
    sum.rough_green += direction.weight * (0.75F * at(1) + 0.25F * (at(-1) + at(0) - at(2)));
    sum.colour_curvature += direction.weight * (0.25F * at(0) - 0.125F * (at(-2) + at(2)));
    sum.green_curvature += direction.weight * (0.125F * (at(-1) + at(3)) - 0.25F * at(1));
  };
  const auto in_row = [&](int k, int side) { return rows[side * Pitch + k]; };
  const auto in_column = [&](int k, int side) { return columns[k * Pitch + side]; };
  add(difference_towards<-1>(in_row), -1);
  add(difference_towards<1>(in_row), 1);
  add(difference_towards<-1>(in_column), -Pitch);
  add(difference_towards<1>(in_column), Pitch);
  const float share = 1 / weights;
  return {*samples, share * sum.smooth_difference,
          share * (sum.rough_green + 0.5F * (sum.colour_curvature + sum.green_curvature)),
          share * sum.colour_curvature, share * sum.green_curvature};
}

/// The second pass.
STEREOSCOPE_PORTABLE void store_moments(const SitePlanes& planes, std::ptrdiff_t site) {
  const auto laplacian = [&](SiteValue value) {
    return 4 * planes.at(value, site) -
           (planes.at(value, site, -1, 0) + planes.at(value, site, 1, 0)) -
           (planes.at(value, site, 0, -1) + planes.at(value, site, 0, 1));
  };
  const auto slope = [&](int right, int down) {
    return planes.at(SiteValue::smooth_difference, site, right, down) -
           planes.at(SiteValue::smooth_difference, site, -right, -down);
  };
  const float colour = laplacian(SiteValue::sample);
  const float green = laplacian(SiteValue::rough_green);
  const float change = slope(1, 0) * slope(1, 0) + slope(0, 1) * slope(0, 1);
  planes.at(SiteValue::covariance, site) = colour * green;
  planes.at(SiteValue::green_variance, site) = green * green;
  planes.at(SiteValue::colour_variance, site) = colour * colour;
  planes.at(SiteValue::colour_change, site) = change;
}

/// The third pass. It leaves the site's colour difference at `out`, and after it, in the place of
/// a green site, the gain from green to the site's colour.
STEREOSCOPE_PORTABLE void fit_site(const SitePlanes& planes, std::ptrdiff_t site, float* out) {
  // Detail of a few levels of 255 is mostly noise, and leaves the gains near 1.
  constexpr float least_variance = 1e-3F;
  constexpr float least_change = 1e-5F;
  // Where the colour changes by this share of the detail, both estimates count alike.
  constexpr float even_share = 0.025F;
  constexpr int reach = SitePlanes::window_reach;
  const auto mean = [&](SiteValue value) {
    const auto row = [&](int down) {
      const float* middle = &planes.at(value, site, 0, down);
      return (middle[-2] + middle[-1]) + middle[0] + (middle[1] + middle[2]);
    };
    return ((row(-2) + row(-1)) + row(0) + (row(1) + row(2))) *
           (1.0F / ((2 * reach + 1) * (2 * reach + 1)));
  };
  const float covariance = mean(SiteValue::covariance) + least_variance;
  const auto gain = [&](float variance) {
    return 2 * saturate(0.5F * covariance / (variance + least_variance));
  };
  const float detail = mean(SiteValue::colour_variance);
  const float to_green = gain(detail);
  const float to_colour = gain(mean(SiteValue::green_variance));
  const float sharp = planes.at(SiteValue::rough_green, site) - planes.at(SiteValue::sample, site) +
                      (to_green - 0.5F) * planes.at(SiteValue::colour_curvature, site) +
                      (to_colour - 0.5F) * planes.at(SiteValue::green_curvature, site);
  const float paleness = even_share * detail / (mean(SiteValue::colour_change) + least_change);
  const float share = 1 / (1 + paleness * paleness);
  const float smooth = planes.at(SiteValue::smooth_difference, site);
  out[0] = smooth + share * (sharp - smooth);
  out[1] = 1 + share * (to_colour - 1);
}

}  // namespace stereoscope
