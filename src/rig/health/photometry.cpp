#include "rig/health/photometry.hpp"

#include <opencv2/imgproc.hpp>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "rig/health/mosaic.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope::health {
namespace {

constexpr double near_white = 0.98;
constexpr int red = 0;
constexpr int green = 1;
constexpr int blue = 2;

/// The mean red, green and blue of an area with even corners, as shares of white.
cv::Vec3d mean_colour(const StoredPicture& picture, const cv::Rect& area) {
  const Pattern pattern = picture.format.pattern;
  const double white = picture.format.white();
  if (!is_mosaic(pattern)) {
    const cv::Scalar mean = cv::mean(picture.samples(area)) / white;
    return pattern == Pattern::rgb ? cv::Vec3d(mean[0], mean[1], mean[2]) : cv::Vec3d::all(mean[0]);
  }
  cv::Vec3d sums;
  for (int y = area.y; y < area.br().y; ++y) {
    const auto* row = picture.samples.ptr<std::uint16_t>(y);
    for (int x = area.x; x < area.br().x; ++x)
      sums[((x ^ red_column(pattern)) & 1) + ((y ^ red_row(pattern)) & 1)] += row[x];
  }
  return sums.mul({4, 2, 4}) / (white * area.area());
}

cv::Vec3d logarithm(const cv::Vec3d& colour) {
  // Keeps the ratio of two blacks near 1.
  constexpr double floor = 0.002;
  return {std::log(colour[0] + floor), std::log(colour[1] + floor), std::log(colour[2] + floor)};
}

/// A square with even corners about a point; nothing if it leaves the frame.
std::optional<cv::Rect> square_at(cv::Point2f centre, int side, const cv::Mat& frame) {
  const cv::Rect square(2 * cvRound(centre.x / 2) - side / 2, 2 * cvRound(centre.y / 2) - side / 2,
                        side, side);
  return (square & cv::Rect({}, frame.size())) == square ? std::optional(square) : std::nullopt;
}

using Squares = std::array<cv::Rect, max_eyes>;

std::vector<Squares> squares_at(const Matches& matches, int side, const StoredPictures& pictures) {
  std::vector<Squares> squares;
  for (const Match& match : matches) {
    const auto left = square_at(match.left, side, pictures[0].grey);
    const auto right = square_at(match.right, side, pictures[1].grey);
    if (left && right) squares.push_back({*left, *right});
  }
  return squares;
}

constexpr int focus_side = 48;

/// The logarithm of fine detail over coarse, which neither gain nor contrast changes.
double sharpness(const cv::Mat1b& square, double extra_blur) {
  cv::Mat1f levels;
  square.convertTo(levels, CV_32F);
  const auto slope_after = [&](double blur) {
    cv::Mat1f soft;
    cv::GaussianBlur(levels, soft, {}, std::hypot(blur, extra_blur));
    const cv::Rect middle(focus_side / 4, focus_side / 4, focus_side / 2, focus_side / 2);
    return std::hypot(cv::norm(soft(middle), soft(middle + cv::Point(1, 0))),
                      cv::norm(soft(middle), soft(middle + cv::Point(0, 1))), 1e-3);
  };
  // Even the fine detail is smoothed, or noise would pass for it.
  return std::log(slope_after(0.8) / slope_after(3));
}

/// The Gaussian blur that makes the sharper eye like the other; positive if that is the left.
double blur_between(const StoredPictures& pictures, std::vector<Squares> squares) {
  constexpr std::size_t enough = 80;
  const std::size_t step = squares.size() / enough + 1;
  for (std::size_t i = 0; i * step < squares.size(); ++i) squares[i] = squares[i * step];
  squares.resize((squares.size() + step - 1) / step);
  const auto sharpness_log_ratio = [&](double blur) {
    return median_of(squares, [&](const Squares& at) {
      return sharpness(pictures[0].grey(at[0]), std::max(blur, 0.0)) -
             sharpness(pictures[1].grey(at[1]), std::max(-blur, 0.0));
    });
  };
  const double log_ratio = sharpness_log_ratio(0);
  log::debug("the left eye has {:.2f} times the right's fine detail", std::exp(log_ratio));
  // Between two soft pictures, a pixel of blur is too little to measure.
  constexpr double least_log_ratio = 0.1;
  if (std::abs(log_ratio) < least_log_ratio) return 0;
  constexpr double widest = 6;
  double too_little = 0;
  double too_much = std::copysign(widest, log_ratio);
  for (int round = 0; round < 6; ++round) {
    const double blur = (too_little + too_much) / 2;
    (sharpness_log_ratio(blur) * log_ratio > 0 ? too_little : too_much) = blur;
  }
  return (too_little + too_much) / 2;
}

}  // namespace

StoredPicture::StoredPicture(const RawView& frame)
    : format(frame.format), samples(unpack(frame)), grey(to_grey(samples, format.pattern)) {}

double EyeComparison::add(const StoredPictures& pictures, const Matches& matches) {
  Colours& whole = whole_.emplace_back();
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const StoredPicture& picture = pictures.at(eye);
    patterns_.at(eye) = picture.format.pattern;
    whole.at(eye) =
        logarithm(mean_colour(picture, {0, 0, picture.grey.cols & ~1, picture.grey.rows & ~1}));
  }
  const int side = 4 * std::max(4, pictures[0].grey.cols / 160);
  std::vector<Colours> colours;
  for (const Squares& at : squares_at(matches, side, pictures)) {
    const auto clipped = [&](std::size_t eye) {
      return cv::norm(pictures.at(eye).samples(at.at(eye)), cv::NORM_INF) >=
             near_white * pictures.at(eye).format.white();
    };
    if (clipped(0) || clipped(1)) continue;
    colours.push_back(
        {logarithm(mean_colour(pictures[0], at[0])), logarithm(mean_colour(pictures[1], at[1]))});
  }
  if (colours.size() >= least_matches)
    matched_.insert(matched_.end(), colours.begin(), colours.end());
  // Pixels of two resolutions cannot be compared.
  const double areas =
      static_cast<double>(pictures[0].grey.total()) / static_cast<double>(pictures[1].grey.total());
  const bool alike =
      std::abs(std::log(areas)) < 0.2 && is_mosaic(patterns_[0]) == is_mosaic(patterns_[1]);
  const std::vector<Squares> squares = squares_at(matches, focus_side, pictures);
  if (!alike || squares.size() < least_matches / 2) return 0;
  return blurs_.emplace_back(blur_between(pictures, squares));
}

std::optional<Finding> EyeComparison::judge_exposure() const {
  const double log_ratio =
      median_of(best_colours(), [](const Colours& c) { return c[1][green] - c[0][green]; });
  const double ratio = std::exp(std::abs(log_ratio));
  log::debug("the right eye is {:.2f} times as bright as the left", std::exp(log_ratio));
  // Whole frames do not show quite the same things.
  if (ratio < (matched_.empty() ? 1.3 : 1.15)) return std::nullopt;
  return Finding{
      Code::exposure_mismatch,
      fmt::format("The {} eye is {:.2f} times as bright as the {}, {}.",
                  eye_name(log_ratio > 0 ? 1 : 0), ratio, eye_name(log_ratio > 0 ? 0 : 1),
                  matched_.empty() ? "over the whole frame"
                                   : fmt::format("at {} matched points", matched_.size())),
      "Give --exposure auto or one --exposure, and one --gain, so that the cameras do not each "
      "choose their own. Set both irises alike."};
}

std::optional<Finding> EyeComparison::judge_colour() const {
  const auto tint = [&](int channel) {
    return median_of(best_colours(), [&](const Colours& c) {
      return c[1][channel] - c[1][green] - (c[0][channel] - c[0][green]);
    });
  };
  const std::string evidence = fmt::format(
      "The eyes differ in colour. At equal brightness, the right eye has {:.2f} times the left's "
      "red and {:.2f} times its blue.",
      std::exp(tint(red)), std::exp(tint(blue)));
  log::write(log::Level::debug, evidence);
  if (std::exp(std::max(std::abs(tint(red)), std::abs(tint(blue)))) <
      (matched_.empty() ? 1.2 : 1.1))
    return std::nullopt;
  return Finding{
      Code::colour_mismatch, evidence,
      "Turn off automatic white balance on both cameras and give them the same gains; check "
      "that both lenses have the same filter."};
}

std::optional<Finding> EyeComparison::judge_red_and_blue() const {
  if (matched_.empty() || !is_mosaic(patterns_[0]) || !is_mosaic(patterns_[1])) return std::nullopt;
  const auto warmth = [&](std::size_t eye) {
    cv::Mat1d values(
        values_of(matched_, [&](const Colours& c) { return c.at(eye)[red] - c.at(eye)[blue]; }),
        true);
    values -= cv::mean(values);
    return values;
  };
  const cv::Mat1d left = warmth(0);
  const cv::Mat1d right = warmth(1);
  // The added term keeps a scene of one colour from correlating by chance.
  const double correlation =
      left.dot(right) / (cv::norm(left) * cv::norm(right) + 1e-4 * left.rows);
  if (correlation > -0.6) return std::nullopt;
  return Finding{
      Code::wrong_bayer_pattern,
      fmt::format(
          "What is red in one eye is blue in the other (the colours' correlation is {:.2f}).",
          correlation),
      fmt::format("Give --bayer {},{} or --bayer {},{}. {}", name_of(patterns_[0]),
                  name_of(pattern_at(patterns_[1], 1, 1)), name_of(pattern_at(patterns_[0], 1, 1)),
                  name_of(patterns_[1]), red_or_blue_advice)};
}

std::optional<Finding> EyeComparison::judge_focus() const {
  const double blur = median(blurs_);
  if (std::abs(blur) < 0.9) return std::nullopt;
  const std::string_view soft = eye_name(blur > 0 ? 1 : 0);
  return Finding{Code::focus_mismatch,
                 fmt::format("The {} eye is less sharp than the other, as if blurred by {:.1f} px.",
                             soft, std::abs(blur)),
                 fmt::format("Clean and refocus the {} lens, then calibrate again.", soft)};
}

Findings EyeComparison::findings(bool patterns_fit) const {
  std::optional<Finding> colour;
  if (patterns_fit && std::ranges::count(patterns_, Pattern::mono) == 0) {
    colour = judge_red_and_blue();
    if (!colour) colour = judge_colour();
  }
  Findings found;
  append(found, judge_exposure());
  append(found, colour);
  append(found, judge_focus());
  return found;
}

ClippedShares clipped_shares(const StoredPicture& picture) {
  const cv::Mat samples = picture.samples.reshape(1);
  const auto count = static_cast<double>(samples.total());
  return {cv::countNonZero(samples >= near_white * picture.format.white()) / count,
          1 - cv::countNonZero(samples) / count};
}

std::optional<Finding> judge_clipping(const std::vector<std::vector<ClippedShares>>& eyes) {
  // Lamps and windows clip in any sound exposure.
  constexpr double most_white = 0.1;
  // A fisheye's corners are black by right.
  constexpr double most_black = 0.5;
  std::vector<std::string> evidence;
  bool too_bright = false;
  for (std::size_t eye = 0; eye < eyes.size(); ++eye) {
    const double white = median_of(eyes[eye], &ClippedShares::white);
    const double black = median_of(eyes[eye], &ClippedShares::black);
    if (white <= most_white && black <= most_black) continue;
    too_bright = too_bright || white > most_white;
    evidence.push_back(fmt::format("{:.1f}% of the {} eye's samples are {}",
                                   100 * (white > most_white ? white : black), eye_name(eye),
                                   white > most_white ? "fully white" : "fully black"));
  }
  if (evidence.empty()) return std::nullopt;
  return Finding{Code::clipping, join(evidence, ", and ") + ", so they hold no detail.",
                 too_bright ? "Lower --exposure or --gain, or close the iris."
                            : "Uncover the lens, or raise --exposure, --gain or the black level."};
}

}  // namespace stereoscope::health
