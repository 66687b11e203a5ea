#include "rig/health/matching.hpp"

#include <algorithm>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <set>

#include "base/log.hpp"
#include "base/vectors.hpp"
#include "rig/health/pictures.hpp"

namespace stereoscope::health {
namespace {

constexpr int reduced_side = 800;
constexpr int most_features = 2000;

double reduction_of(cv::Size size) {
  return std::max(1.0, static_cast<double>(std::max(size.width, size.height)) / reduced_side);
}

struct Features {
  std::vector<cv::Point2f> points;  ///< In the full view.
  cv::Mat descriptors;
};

Features find_features(const Picture& picture) {
  const cv::Mat1b small = reduced(picture.grey, reduced_side);
  // The frame's edge looks alike in both eyes, and is no part of the scene.
  constexpr int margin = 8;
  cv::Mat1b allowed;
  cv::erode(reduced(picture.seen, reduced_side) == 255, allowed,
            cv::Mat1b::ones(2 * margin + 1, 2 * margin + 1), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  constexpr int layers = 3;
  constexpr double least_contrast = 0.008;
  std::vector<cv::KeyPoint> found;
  Features features;
  cv::SIFT::create(most_features, layers, least_contrast)
      ->detectAndCompute(small, allowed, found, features.descriptors);
  // Faint features count only beside clear ones: by themselves they may be a blank wall's noise.
  const auto is_clear = [](const cv::KeyPoint& key) { return key.response * layers > 0.02; };
  if (std::ranges::count_if(found, is_clear) < std::ptrdiff_t{least_matches}) return {};
  for (const cv::KeyPoint& key : found)
    features.points.push_back(rescaled(key.pt, small.size(), picture.grey.size()));
  return features;
}

/// Each feature's partner among the others, or -1 if two of them would do.
std::vector<int> clear_partners(const cv::Mat& own, const cv::Mat& others) {
  constexpr float most_ratio = 0.75F;
  // Of a descriptor's length of 512. A chessboard's squares differ by less, at any ratio.
  constexpr float least_margin = 50;
  std::vector<std::vector<cv::DMatch>> nearest;
  cv::BFMatcher().knnMatch(own, others, nearest, 2);
  std::vector<int> partners;
  for (const std::vector<cv::DMatch>& two : nearest) {
    const bool clear = two[0].distance < most_ratio * two[1].distance &&
                       two[1].distance - two[0].distance > least_margin;
    partners.push_back(clear ? two[0].trainIdx : -1);
  }
  return partners;
}

bool shifts_like_neighbours(const Match& match, Matches all, double reduction) {
  constexpr std::ptrdiff_t most_neighbours = 9;
  constexpr std::ptrdiff_t least_alike = 4;  // Both count the match itself.
  const auto apart = [&](const Match& other) { return cv::norm(other.left - match.left); };
  const auto end = all.begin() + std::min(most_neighbours, std::ssize(all));
  std::ranges::partial_sort(all, end, {}, apart);
  return std::count_if(all.begin(), end, [&](const Match& other) {
           return cv::norm(other.shift() - match.shift()) < 3 * reduction + 0.2 * apart(other);
         }) >= least_alike;
}

/// The same mean and contrast everywhere, since the tracker takes both eyes to be equally bright.
cv::Mat1b levelled(const cv::Mat1b& grey, int window) {
  cv::Mat1f detail;
  cv::boxFilter(grey, detail, CV_32F, {window, window});
  cv::subtract(grey, detail, detail, cv::noArray(), CV_32F);
  cv::Mat contrast = cv::abs(detail);
  cv::blur(contrast, contrast, {window, window});
  contrast += 1;
  cv::divide(detail, contrast, detail);
  cv::Mat1b result;
  detail.convertTo(result, CV_8U, 32, 128);
  return result;
}

double likeness(const std::array<cv::Mat1b, max_eyes>& pictures, const Match& match, int window) {
  cv::Mat1f left;
  cv::Mat1f right;
  cv::getRectSubPix(pictures[0], {window, window}, match.left, left, CV_32F);
  cv::getRectSubPix(pictures[1], {window, window}, match.right, right, CV_32F);
  left -= cv::mean(left);
  right -= cv::mean(right);
  return left.dot(right) / (cv::norm(left) * cv::norm(right) + 1);
}

}  // namespace

Matches match_features(const Pictures& pictures) {
  const Features left = find_features(pictures[0]);
  const Features right = find_features(pictures[1]);
  if (std::min(left.points.size(), right.points.size()) < least_matches) return {};
  const std::vector<int> there = clear_partners(left.descriptors, right.descriptors);
  Matches mutual;
  // A feature with two directions is found twice.
  std::set<std::pair<int, int>> places;
  for (int i = 0; i < std::ssize(there); ++i) {
    const cv::Point2f& point = left.points[i];
    if (there[i] >= 0 &&
        clear_partners(right.descriptors.row(there[i]), left.descriptors)[0] == i &&
        places.emplace(cvRound(point.x), cvRound(point.y)).second) {
      mutual.push_back({point, right.points[there[i]]});
    }
  }
  const double reduction = reduction_of(pictures[0].grey.size());
  Matches kept;
  std::ranges::copy_if(mutual, std::back_inserter(kept), [&](const Match& match) {
    return shifts_like_neighbours(match, mutual, reduction);
  });
  return kept;
}

Matches refine(const Pictures& pictures, const Matches& rough) {
  if (rough.empty()) return {};
  const double reduction = reduction_of(pictures[0].grey.size());
  const int window = 2 * cvRound(5 + 3 * reduction) + 1;
  const std::array level{levelled(pictures[0].grey, window), levelled(pictures[1].grey, window)};
  const std::vector<cv::Point2f> left = transformed(rough, &Match::left);
  std::vector<cv::Point2f> right = transformed(rough, &Match::right);
  std::vector<std::uint8_t> found;
  cv::calcOpticalFlowPyrLK(level[0], level[1], left, right, found, cv::noArray(), {window, window},
                           reduction > 2 ? 1 : 0,
                           {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 30, 0.005},
                           cv::OPTFLOW_USE_INITIAL_FLOW);
  constexpr double least_likeness = 0.75;
  Matches fine;
  for (std::size_t i = 0; i < rough.size(); ++i) {
    const Match match{left[i], right[i]};
    if (found[i] != 0 && cv::norm(match.right - rough[i].right) < 1.5 * reduction &&
        likeness(level, match, window) > least_likeness) {
      fine.push_back(match);
    }
  }
  log::debug("{} of {} matches could be refined", fine.size(), rough.size());
  return fine;
}

}  // namespace stereoscope::health
