#include "rig/calibrate/first_guess.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/statistics.hpp"
#include "base/vectors.hpp"
#include "rig/calibrate/lens_terms.hpp"

namespace stereoscope::fit {
namespace {

constexpr double hopeless = std::numeric_limits<double>::infinity();

/// By id, from the middle of the board.
std::vector<cv::Point2d> places_of(const Board& board) {
  const std::vector<cv::Point3d> points = board.points();
  cv::Point3d sum;
  for (const cv::Point3d& point : points) sum += point;
  const cv::Point3d middle = sum / static_cast<double>(points.size());
  return transformed(points, [&](const cv::Point3d& point) {
    return cv::Point2d(point.x - middle.x, point.y - middle.y);
  });
}

View view_of(const BoardView& seen, const std::vector<cv::Point2d>& places) {
  std::map<int, Corner> corners;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const std::optional<Sighting>& sighting = seen.eyes.at(eye);
    for (std::size_t i = 0; sighting && i < sighting->ids.size(); ++i) {
      Corner& corner = corners[sighting->ids[i]];
      corner.place = places.at(sighting->ids[i]);
      corner.pixels.at(eye) = sighting->pixels.at(i);
    }
  }
  return {.index = seen.index,
          .corners = transformed(corners, [](const auto& item) { return item.second; })};
}

/// Sets the view's pose, and gives its error.
double place_roughly(const FittedRig& rig, View& view) {
  const std::optional<Pose> pose = rig.guess_pose(view, 0);
  if (!pose) return hopeless;
  view.pose = *pose;
  return typical_error(rig.residuals(view, 0));
}

/// Plain lenses of every width. Side-by-side video often has eyes squeezed to half their size.
std::vector<Lens> lenses_to_try(Size frame) {
  const std::vector<double> tangent{1.0 / 3, 2.0 / 15, 17.0 / 315, 62.0 / 2835};
  const double side = std::max(frame.width, frame.height);
  std::vector<Lens> lenses;
  for (const auto& [across, down] : {std::pair{1.0, 1.0}, {0.5, 1.0}, {1.0, 0.5}}) {
    for (double focal = 0.15 * side; focal < 20 * side; focal *= focal < side ? 1.2 : 1.5) {
      const cv::Matx33d matrix = camera_matrix(focal * across, focal * down,
                                               (frame.width - 1) / 2.0, (frame.height - 1) / 2.0);
      lenses.push_back({LensModel::equidistant, matrix, {0, 0, 0, 0}});
      lenses.push_back({LensModel::equidistant, matrix, tangent});
    }
  }
  return lenses;
}

Shared likeliest_lens(const std::vector<View>& views, Size frame) {
  constexpr std::size_t enough = 9;
  const std::size_t count = std::min(enough, views.size());
  std::vector<View> some;
  for (std::size_t i = 0; i < count; ++i) some.push_back(views[i * views.size() / count]);
  Shared best;
  double least = hopeless;
  for (const Lens& lens : lenses_to_try(frame)) {
    Shared shared;
    set_lens(shared, 0, lens);
    const FittedRig rig(FitModel::equidistant, shared);
    // By logarithms: one wild view must not decide, nor those that any lens fits.
    double score = 0;
    for (View& view : some) score += std::log(std::clamp(place_roughly(rig, view), 0.05, 1e3));
    if (score < least) std::tie(best, least) = std::pair(shared, score);
  }
  return best;
}

/// Starts each view anew from the bundle's lens, and leaves out the wild ones. Gives the noise.
double place_views(Bundle& bundle, std::vector<View> views) {
  const FittedRig rig(bundle);
  for (View& view : views) {
    const bool placed = place_roughly(rig, view) < hopeless && adjust_pose(bundle, view);
    view.noise[0] = placed ? typical_error(rig.residuals(view, 0)) : hopeless;
  }
  const double noise =
      std::max(0.01, median_of(views, [](const View& view) { return view.noise[0]; }));
  std::erase_if(views, [&](const View& view) { return !(view.noise[0] < 10 * noise); });
  for (View& view : views) view.noise[0] = std::max(noise, view.noise[0]);
  bundle.views = std::move(views);
  return noise;
}

const View* view_with_index(const LoneFit& eye, std::size_t index) {
  const auto found = std::ranges::find(eye.bundle.views, index, &View::index);
  return found == eye.bundle.views.end() ? nullptr : &*found;
}

/// Where each eye alone puts the board. The right one's has a pose for each of the board's turns.
struct PosePair {
  std::size_t index;
  cv::Affine3d left;
  std::vector<cv::Affine3d> right;
};

struct Agreement {
  std::size_t turn = 0;
  double error = hopeless;  ///< As a share of the board's distance.
};

Agreement agreement(const PosePair& pair, const cv::Affine3d& left_to_right, cv::Point2d corner) {
  const cv::Affine3d expected = left_to_right * pair.left;
  Agreement best;
  for (std::size_t turn = 0; turn < pair.right.size(); ++turn) {
    double error = 0;
    for (const cv::Vec3d& point :
         {cv::Vec3d(corner.x, corner.y, 0), {-corner.x, corner.y, 0}, {0, -corner.y, 0}})
      error +=
          cv::norm(expected * point - pair.right[turn] * point) / 3 / cv::norm(expected * point);
    if (error < best.error) best = {turn, error};
  }
  return best;
}

std::vector<PosePair> pose_pairs(const Board& board, const std::vector<LoneFit>& eyes) {
  const std::vector<cv::Point2d> places = places_of(board);
  std::vector<PosePair> pairs;
  for (const View& left : eyes.front().bundle.views) {
    const View* right = view_with_index(eyes.back(), left.index);
    if (right == nullptr) continue;
    PosePair& pair = pairs.emplace_back(PosePair{left.index, to_affine(left.pose)});
    for (const std::vector<int>& turn : board.symmetries()) {
      const cv::Point2d moved = places.at(turn.front());
      const double back = std::atan2(moved.cross(places.front()), moved.dot(places.front()));
      pair.right.push_back(to_affine(right->pose) * cv::Affine3d(cv::Vec3d(0, 0, back)));
    }
  }
  return pairs;
}

/// Each pair and turn proposes a pose. Gives the one that the better pairs fit best, and their
/// error.
std::pair<cv::Affine3d, double> consensus(const std::vector<PosePair>& pairs, cv::Point2d corner) {
  std::pair best(cv::Affine3d::Identity(), hopeless);
  for (const PosePair& proposer : pairs) {
    for (const cv::Affine3d& right : proposer.right) {
      const cv::Affine3d pose = right * proposer.left.inv();
      const double error = quantile(
          values_of(pairs,
                    [&](const PosePair& pair) { return agreement(pair, pose, corner).error; }),
          0.45);
      if (error < best.second) best = {pose, error};
    }
  }
  return best;
}

Candidate candidate_of(const BoardView& seen, const std::vector<cv::Point2d>& places) {
  return {view_of(seen, places),
          {seen.eyes[0] ? seen.eyes[0]->blur : 0, seen.eyes[1] ? seen.eyes[1]->blur : 0}};
}

/// The view as one eye's own fit has it. Nothing if that left it out.
std::optional<View> as_fitted(const View& view, const std::vector<LoneFit>& eyes, std::size_t eye,
                              const cv::Affine3d& left_to_right) {
  const View* alone = view_with_index(eyes.at(eye), view.index);
  if (alone == nullptr) return std::nullopt;
  View placed = seen_by(view, eye);
  placed.pose = eye == 0 ? alone->pose : to_pose(left_to_right.inv() * to_affine(alone->pose));
  placed.noise.at(eye) = alone->noise[0];
  return placed;
}

}  // namespace

std::optional<LoneFit> fit_alone(const FitRequest& request, const std::vector<BoardView>& views,
                                 std::size_t eye, const std::stop_token& stop) {
  const FitRequest alone{request.board, {request.frames.at(eye)}};
  const std::vector<cv::Point2d> places = places_of(request.board);
  std::vector<View> own;
  for (const BoardView& seen : views) {
    if (seen.eyes.at(eye)) own.push_back(view_of({seen.index, {seen.eyes.at(eye)}}, places));
  }
  LoneFit fit{{.shared = likeliest_lens(own, alone.frames[0])}};
  // A board that is seen with the wrong lens may lean the wrong way, and stay so.
  for (int round = 0; round < 2; ++round) {
    set_priors(fit.bundle, alone);
    place_views(fit.bundle, own);
    if (fit.bundle.views.empty() || !adjust(fit.bundle, stop)) return std::nullopt;
  }
  fit.noise = place_views(fit.bundle, own);
  if (fit.bundle.views.empty()) return std::nullopt;
  return fit;
}

FirstGuess join_eyes(const FitRequest& request, const std::vector<BoardView>& views,
                     const std::vector<LoneFit>& eyes) {
  const std::vector<cv::Point2d> places = places_of(request.board);
  FirstGuess guess{eyes.front().bundle};
  if (eyes.size() < max_eyes) {
    for (const BoardView& seen : views) guess.candidates.push_back(candidate_of(seen, places));
    return guess;
  }
  const std::vector<PosePair> pairs = pose_pairs(request.board, eyes);
  const auto [pose, disagreement] = consensus(pairs, places.front());
  guess.disagreement = disagreement;
  guess.bundle.views.clear();
  set_lens(guess.bundle.shared, 1, FittedRig(eyes.back().bundle).lenses[0]);
  set_rig(guess.bundle.shared, pose);
  set_priors(guess.bundle, request);
  const std::vector<std::vector<int>> turns = request.board.symmetries();
  for (BoardView seen : views) {
    const auto pair = std::ranges::find(pairs, seen.index, &PosePair::index);
    const Agreement agreed =
        pair == pairs.end() ? Agreement{} : agreement(*pair, pose, places.front());
    // An eye alone places the board only roughly, so `review` is left to find the small faults.
    const bool together = agreed.error <= std::max(3 * disagreement, 0.03);
    const View unturned = view_of(seen, places);
    if (agreed.turn != 0) {
      for (int& id : seen.eyes[1]->ids) id = turns[agreed.turn].at(id);
      guess.renumbered.push_back(seen.index);
    }
    guess.candidates.push_back(candidate_of(seen, places));
    const std::optional<View> left = as_fitted(unturned, eyes, 0, pose);
    const std::optional<View> right = as_fitted(unturned, eyes, 1, pose);
    if (together && left && right) {
      guess.bundle.views.push_back({seen.index,
                                    left->pose,
                                    guess.candidates.back().view.corners,
                                    {left->noise[0], right->noise[1]}});
      continue;
    }
    if (left) guess.bundle.views.push_back(*left);
    if (right) guess.bundle.views.push_back(*right);
  }
  return guess;
}

}  // namespace stereoscope::fit
