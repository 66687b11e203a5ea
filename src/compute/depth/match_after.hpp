#pragma once

#include <limits>

#include "compute/depth/match_before.hpp"

// What is done for each pixel after the paths, on the CPU and in CUDA alike. All is whole numbers
// or single IEEE operations, so that both give the same bits.
// `&&`, or a list for std::min, would keep the loops from being vectorised.
// NOLINTBEGIN(readability-implicit-bool-conversion,modernize-min-max-use-initializer-list)
namespace stereoscope::matching {

inline constexpr int claim_bits = 9;
inline constexpr std::uint32_t no_claim = 0xFFFFFFFF;
inline constexpr int least_lead = 12;
inline constexpr std::uint8_t trust_in_match = 4;
inline constexpr std::uint8_t trust_in_filling = 1;

/// The column of the right pixel that a left pixel's winner names; -1 if it shows nothing.
constexpr int partner_of(const Planes& planes, int x, int y) {
  const int partner = x - planes.setup.range.least - planes.winners[planes.index(x, y)].whole();
  const bool inside = partner >= 0 && partner < planes.width;
  return inside && planes.clear(0, x, y) && planes.clear(1, partner, y) ? partner : -1;
}

/// The lower, the better.
constexpr std::uint32_t claim_of(Winner winner) {
  return static_cast<std::uint32_t>(winner.cost << claim_bits | winner.whole());
}

/// The left-right check and the uniqueness check. The right pixel's disparity is that of the best
/// claim on it or, at a small extra cost, on a neighbour: a slanted surface leaves gaps.
struct CheckWinner {
  Planes planes;

  constexpr void operator()(int x, int y) const {
    const Winner winner = planes.winners[planes.index(x, y)];
    const int partner = partner_of(planes, x, y);
    bool good = partner >= 0 && winner.lead >= least_lead;
    if (good) {
      const std::uint32_t* claims = planes.claims + planes.index(partner, y);
      const std::uint32_t beside = std::min(std::min(claims[-1], claims[1]), no_claim / 2);
      const std::uint32_t best = std::min(claims[0], beside + (4U << claim_bits));
      good = distance_between(static_cast<int>(best % (1U << claim_bits)), winner.whole()) <= 1;
    }
    planes.checked[planes.index(x, y)] =
        good ? static_cast<std::int16_t>(winner.whole()) : rejected;
  }
};

inline constexpr std::int16_t no_neighbour = std::numeric_limits<std::int16_t>::max();

/// Takes the farther of the nearest accepted pixels on each side, because most gaps are hidden
/// parts of the background. An accepted pixel is its own nearest.
constexpr void fill_pixel(const Planes& planes, int here, std::int16_t before, std::int16_t after) {
  const std::int16_t higher = std::max(before, after);
  const std::int16_t farther =
      planes.setup.reversed && higher != no_neighbour ? higher : std::min(before, after);
  planes.filled[here] = farther == no_neighbour ? planes.winners[here].disparity : farther;
  planes.trust[here] = planes.checked[here] == rejected ? trust_in_filling : trust_in_match;
}

/// A median of every second pixel in a disc, weighted by trust and by likeness of colour, moves
/// edges of depth onto edges of colour. The mean of the values near it then smooths the surface.
/// It does `Lanes` pixels of a row at once.
template <int Lanes>
class SmoothAlongEdges {
 public:
  Planes planes;

  constexpr void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    std::array<Row, samples> weights;  // NOLINT(*-member-init): all are set next
    Row total{};
    for (int k = 0; k < Lanes; ++k) {
      total[k] = sum_of_samples<Value>([&](int sample, int offset) {
        const std::uint8_t change = colour_change(planes, here + k, here + k + offset);
        const auto likeness =
            static_cast<std::uint8_t>(std::max(change, std::uint8_t{unlike}) - change);
        return weights[sample][k] = static_cast<Value>(likeness * planes.trust[here + k + offset]);
      });
    }
    average_near(here, weights, total, find_median(here, weights, total));
  }

 private:
  using Value = std::int16_t;
  using Row = std::array<Value, Lanes>;
  static constexpr int samples = 21;
  static constexpr int unlike = 50;
  static constexpr int median_step = one_pixel / 2;

  /// A branch would keep the loops from being vectorised.
  static constexpr Value only_if(bool wanted, Value value) {
    return static_cast<Value>(value & -static_cast<Value>(wanted));
  }

  /// Of `term(sample, offset)` over a square of 5x5 with no corners. It is written out, so that
  /// the loop over the lanes is the innermost.
  template <typename Sum, int Sample = 0, typename Term>
  [[nodiscard]] constexpr Sum sum_of_samples(const Term& term) const {
    if constexpr (Sample == samples) {
      return 0;
    } else {
      constexpr int place = Sample + 1 + int{Sample >= 3} + int{Sample >= 18};
      const int offset = 2 * ((place / 5 - 2) * planes.pitch + place % 5 - 2);
      return static_cast<Sum>(term(Sample, offset) + sum_of_samples<Sum, Sample + 1>(term));
    }
  }

  /// Bit by bit, down to `median_step`.
  [[nodiscard]] constexpr Row find_median(int here, const std::array<Row, samples>& weights,
                                          const Row& total) const {
    int top_bit = median_step;
    while (2 * top_bit < planes.setup.range.count * one_pixel) top_bit *= 2;
    Row median{};
    for (int bit = top_bit; bit >= median_step; bit /= 2) {
      for (int k = 0; k < Lanes; ++k) {
        const auto trial = static_cast<Value>(median[k] + bit);
        const auto below = sum_of_samples<Value>([&](int sample, int offset) {
          return only_if(planes.filled[here + k + offset] < trial, weights[sample][k]);
        });
        median[k] |= only_if(below <= total[k] >> 1, static_cast<Value>(bit));
      }
    }
    return median;
  }

  constexpr void average_near(int here, const std::array<Row, samples>& weights, const Row& total,
                              const Row& median) const {
    const auto quotient = [](int dividend, int divisor) {
      // Whole numbers have no vector division. Lanes past the row's end have no weight.
      return static_cast<int>(static_cast<float>(dividend) /
                              static_cast<float>(std::max(divisor, 1)));
    };
    Row smooth{};
    std::array<std::uint8_t, Lanes> agreement{};
    for (int k = 0; k < Lanes; ++k) {
      const auto lowest = static_cast<Value>(median[k] - one_pixel);
      Value agreeing = 0;
      const int sum = sum_of_samples<int>([&](int sample, int offset) {
        const auto rise = static_cast<std::uint16_t>(planes.filled[here + k + offset] - lowest);
        const Value weight = only_if(rise < 2 * one_pixel + median_step, weights[sample][k]);
        agreeing = static_cast<Value>(agreeing + weight);
        return static_cast<Value>(weight * rise);
      });
      smooth[k] = static_cast<Value>(lowest + quotient(sum + agreeing / 2, agreeing));
      agreement[k] = static_cast<std::uint8_t>(quotient(255 * agreeing, total[k]));
    }
    for (int k = 0; k < Lanes; ++k) planes.smooth[here + k] = smooth[k];
    for (int k = 0; k < Lanes; ++k) planes.agreement[here + k] = agreement[k];
  }
};

/// The paths pull disparities towards whole pixels. One Gauss-Newton step on the pictures
/// themselves undoes that. Its numerator is 0 for any gain between the eyes, and its denominator
/// grows where their slopes disagree, which holds the step back at occlusions.
/// The terms are that numerator, the slopes' squares, and the square of their difference.
struct FindCorrectionTerms {
  Planes planes;

  constexpr void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    const int place = (x - planes.setup.range.least) * one_pixel - planes.smooth[here];
    const int partner = place >> fraction_bits;
    int pull = 0;
    int texture = 0;
    int mismatch = 0;
    if (planes.checked[here] != rejected && partner >= 1 && partner < planes.width - 2) {
      const std::int16_t* left = planes.detail[0] + here;
      const std::int16_t* right = planes.detail[1] + here + partner - x;
      const int share = place & (one_pixel - 1);
      const auto shifted = [&](int k) {
        return (right[k] * (one_pixel - share) + right[k + 1] * share + one_pixel / 2) >>
               fraction_bits;
      };
      const int left_slope = left[1] - left[-1];
      const int right_slope = shifted(1) - shifted(-1);
      pull = shifted(0) * left_slope - left[0] * right_slope;
      texture = left_slope * left_slope + right_slope * right_slope;
      mismatch = (left_slope - right_slope) * (left_slope - right_slope);
    }
    planes.terms[0][here] = pull;
    planes.terms[1][here] = texture;
    planes.terms[2][here] = mismatch;
  }
};

constexpr int sum_of_seven(const std::int32_t* centre, std::ptrdiff_t step) {
  return centre[-3 * step] + centre[-2 * step] + centre[-step] + centre[0] + centre[step] +
         centre[2 * step] + centre[3 * step];
}

struct SumCorrectionTerms {
  Planes planes;

  constexpr void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    for (std::size_t term = 0; term < planes.terms.size(); ++term)
      planes.row_sums[term][here] = sum_of_seven(planes.terms[term] + here, 1);
  }
};

/// Gives `refined` and `confidence`, and leaves in `checked` what is to be searched for speckles.
struct Refine {
  // Sums of squared slopes: what half a level of noise gives, and less than rounding does.
  static constexpr int noise_texture = 1000;
  static constexpr int least_texture = 50;

  Planes planes;

  constexpr void operator()(int x, int y) const {
    const int here = planes.index(x, y);
    const auto sum = [&](std::size_t term) {
      return sum_of_seven(planes.row_sums[term] + here, planes.pitch);
    };
    const auto ratio = [](int one, int other) {
      return static_cast<float>(one) / static_cast<float>(other);
    };
    const int texture = sum(1);
    const int mismatch = sum(2);
    const float step = ratio(sum(0), texture / 8 + mismatch / 4 * 3 + noise_texture / 2) / 4;
    const float moved =
        ratio(planes.smooth[here], one_pixel) + std::min(std::max(step, -0.5F), 0.5F);
    const float refined =
        std::min(std::max(moved, 0.0F), static_cast<float>(planes.setup.range.count - 1));
    planes.refined[here] = refined;

    const int agreement = planes.agreement[here];
    const int likeness = 128 - static_cast<int>(128 * ratio(mismatch, texture + 1));
    const int confidence = planes.winners[here].lead * agreement * likeness / (128 * 112);
    // Into a blank area, as a burnt-out sky, the paths carry whatever lies round it.
    const bool sure =
        (planes.checked[here] != rejected) & (agreement >= 128) & (texture >= least_texture);
    planes.confidence[here] =
        static_cast<std::uint8_t>(sure ? std::min(std::max(confidence, 1), 255) : 0);
    planes.checked[here] = sure ? static_cast<std::int16_t>(refined) : rejected;
  }
};

/// In a small patch, only a good match counts. Noise on a plain wall makes weak patches, and a
/// thin pole makes a strong one.
inline constexpr int least_speckle_confidence = 55;

constexpr void write_result(const Planes& planes, const MatchImages& images, int x, int y,
                            std::ptrdiff_t pixel) {
  const MatchSetup& setup = planes.setup;
  const int here = planes.index(x, y);
  const std::uint8_t confidence = planes.confidence[here];
  const bool sure = (planes.checked[here] != rejected) | (confidence >= least_speckle_confidence);
  const bool black = setup.warped & (planes.grey[0][here] == 0);
  const bool clear = planes.clear(0, x, y);
  const bool border = black & !clear;
  const float disparity = planes.refined[here] + static_cast<float>(setup.range.least);
  images.disparity[pixel] =
      sure | (setup.fill & !border) ? disparity : std::numeric_limits<float>::infinity();
  images.confidence[pixel] = sure ? confidence : std::uint8_t{0};
}

}  // namespace stereoscope::matching
// NOLINTEND(readability-implicit-bool-conversion,modernize-min-max-use-initializer-list)
