// For scripts/check-calibration, which says what each part shows.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/cv_size.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/frames/file_list.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "support/board_rigs.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Pictures = std::vector<std::array<cv::Mat, 2>>;

int trial_count(int usual) {
  return parse_number<int>(setting("STEREOSCOPE_TRIALS")).value_or(usual);
}

double baseline_of(const StereoRig& rig) { return cv::norm(rig.left_to_right->translation()); }

struct Calibrated {
  StereoRig rig;
  nlohmann::json verdict;
  double seconds = 0;
};

/// Through the program and its file.
Calibrated calibrate_pictures(const Pictures& pairs, const std::string& board) {
  const Folder folder;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    for (const std::size_t eye : {0, 1})
      cv::imwrite(folder.path(fmt::format("{}{:03}.png", eye_name(eye), i)), pairs[i].at(eye));
  }
  const TimePoint start = Clock::now();
  const Outcome outcome =
      run_stereoscope({"calibrate", folder.path("left*"), folder.path("right*"), "--board", board,
                       "-o", folder.path("rig.yml"), "--json"});
  const double seconds = to_milliseconds(Clock::now() - start) / 1000;
  return {load_calibration({.calib = {folder.path("rig.yml")}}, {}).rig->rig, result_of(outcome),
          seconds};
}

enum class Finder { own, sub_pixel, sector };
constexpr Names<3> enum_names(Finder /*tag*/) {
  return {"our corners", "cornerSubPix", "findChessboardCornersSB"};
}

/// OpenCV's corners take their numbers from the nearest of ours.
std::optional<Sighting> find_with(Finder finder, const Board& board, const cv::Mat& grey) {
  std::optional<Sighting> seen = find_board(board, grey);
  if (!seen || finder == Finder::own) return seen;
  std::vector<cv::Point2f> corners;
  if (finder == Finder::sub_pixel) {
    for (const cv::Point2d& pixel : seen->pixels) corners.emplace_back(cv::Point(pixel));
    cv::cornerSubPix(grey, corners, {5, 5}, {-1, -1}, {cv::TermCriteria::COUNT, 50, 0});
  } else if (!cv::findChessboardCornersSB(grey, board.grid(), corners, cv::CALIB_CB_ACCURACY)) {
    return std::nullopt;
  }
  for (cv::Point2d& pixel : seen->pixels)
    pixel =
        std::ranges::min(corners, {}, [&](cv::Point2d corner) { return cv::norm(corner - pixel); });
  return seen;
}

std::vector<BoardView> views_of(const Pictures& pairs, Finder finder, const Board& board) {
  std::vector<BoardView> views;
  for (const auto& [left, right] : pairs)
    views.push_back(
        {views.size(), {find_with(finder, board, left), find_with(finder, board, right)}});
  return views;
}

struct Matched {
  std::vector<std::vector<cv::Point3f>> places;
  std::array<std::vector<std::vector<cv::Point2f>>, 2> pixels;
};

Matched matched(const std::vector<BoardView>& views, const Board& board) {
  Matched all;
  for (const BoardView& view : views) {
    const auto& [left, right] = view.eyes;
    if (!left || !right) continue;
    all.places.emplace_back();
    for (auto& eye : all.pixels) eye.emplace_back();
    for (std::size_t i = 0; i < left->ids.size(); ++i) {
      const auto same = std::ranges::find(right->ids, left->ids[i]);
      if (same == right->ids.end()) continue;
      all.places.back().emplace_back(board.points().at(*same));
      all.pixels[0].back().emplace_back(left->pixels[i]);
      all.pixels[1].back().emplace_back(right->pixels[same - right->ids.begin()]);
    }
  }
  return all;
}

/// Each camera alone, and then all together.
StereoRig calibrate_with_opencv(const Matched& found, cv::Size size, FitModel model) {
  const bool fisheye = model == FitModel::equidistant;
  const int flags = fisheye ? cv::fisheye::CALIB_RECOMPUTE_EXTRINSIC | cv::fisheye::CALIB_FIX_SKEW
                            : (model == FitModel::pinhole8 ? cv::CALIB_RATIONAL_MODEL : 0);
  std::array<cv::Mat, 2> m;
  std::array<cv::Mat, 2> d;
  cv::Mat r;
  cv::Mat t;
  const auto& [places, pixels] = found;
  for (const std::size_t eye : {0, 1}) {
    if (fisheye) {
      cv::fisheye::calibrate(places, pixels.at(eye), size, m.at(eye), d.at(eye), cv::noArray(),
                             cv::noArray(), flags);
    } else {
      cv::calibrateCamera(places, pixels.at(eye), size, m.at(eye), d.at(eye), cv::noArray(),
                          cv::noArray(), flags);
    }
  }
  if (fisheye) {
    cv::fisheye::stereoCalibrate(places, pixels[0], pixels[1], m[0], d[0], m[1], d[1], size, r, t,
                                 flags | cv::fisheye::CALIB_USE_INTRINSIC_GUESS);
  } else {
    cv::stereoCalibrate(places, pixels[0], pixels[1], m[0], d[0], m[1], d[1], size, r, t,
                        cv::noArray(), cv::noArray(), flags | cv::CALIB_USE_INTRINSIC_GUESS);
  }
  const LensModel family = fisheye ? LensModel::equidistant : LensModel::pinhole;
  return {.cameras = {{"left", {family, m[0], d[0]}}, {"right", {family, m[1], d[1]}}},
          .left_to_right = cv::Affine3d(cv::Matx33d(r), cv::Vec3d(t))};
}

struct Rival {
  FitModel model = FitModel::pinhole5;
  double row_error = INFINITY;
  double baseline = 0;
};

Rival best_of_opencv(const Matched& found, cv::Size size, const std::vector<BoardView>& left_out) {
  Rival best;
  for (const FitModel model : {FitModel::pinhole5, FitModel::pinhole8, FitModel::equidistant}) {
    try {
      const StereoRig rig = calibrate_with_opencv(found, size, model);
      if (const double error = opencv_row_error(rig, left_out); error < best.row_error)
        best = {model, error, baseline_of(rig)};
    } catch (const cv::Exception&) {
      fmt::print("    OpenCV cannot fit {}\n", name_of(model));
    }
  }
  return best;
}

/// Those to fit, and every third.
std::array<Pictures, 2> real_pairs(const std::string& name, std::size_t third) {
  std::array<Pictures, 2> parts;
  const auto left = list_frame_files(data("boards/" + name + "/left*"));
  const auto right = list_frame_files(data("boards/" + name + "/right*"));
  for (std::size_t i = 0; i < left.size(); ++i) {
    parts.at(i % 3 == third ? 1 : 0)
        .push_back({cv::imread(left[i], cv::IMREAD_GRAYSCALE),
                    cv::imread(right.at(i), cv::IMREAD_GRAYSCALE)});
  }
  return parts;
}

/// Gives our squared row error and OpenCV's, where both have our corners. Each finder has a bias of
/// its own, which a fit to its corners takes in: so the lines of OpenCV's finders favour OpenCV.
cv::Vec2d compare_on(const std::string& name, const std::string& text, std::size_t third) {
  const Board board = parse_board(text);
  const auto [to_fit, left_out] = real_pairs(name, third);
  const Calibrated ours = calibrate_pictures(to_fit, text);
  fmt::print("{} without pairs {}, {}, ...: {}, baseline {:.2f} mm, stated row error {} px\n", name,
             third, third + 3, ours.verdict.at("model").dump(), 1000 * baseline_of(ours.rig),
             ours.verdict.at("row_error_px").dump());
  cv::Vec2d squares;
  for (const Finder finder : all_values<Finder>()) {
    if (finder != Finder::own && board.kind != BoardKind::chess) continue;
    const std::vector<BoardView> judges = views_of(left_out, finder, board);
    const Rival rival = best_of_opencv(matched(views_of(to_fit, finder, board), board),
                                       to_fit[0][0].size(), judges);
    const double error = opencv_row_error(ours.rig, judges);
    fmt::print("  on {}: ours {:.4f} px; OpenCV {:.4f} px with {}, baseline {:.2f} mm\n",
               name_of(finder), error, rival.row_error, name_of(rival.model),
               1000 * rival.baseline);
    EXPECT_NEAR(baseline_of(ours.rig) / rival.baseline, 1, 0.015) << name;
    if (finder == Finder::own) squares = {error * error, rival.row_error * rival.row_error};
  }
  return squares;
}

// A third is only four to six pairs, so each third is left out in turn.
TEST(CalibrationTrials, RealRigsBesideOpenCv) {
  SKIP_WITHOUT_DATA();
  double best_ratio = 1;
  for (const auto& [name, text] : {std::pair{"bumblebee2", "chess:4x6:30mm"},
                                   {"stereopi_fisheye", "chess:9x6:25mm"},
                                   {"wide_charuco", "charuco:31x16:49.33mm:38.46mm:4x4_250"}}) {
    cv::Vec2d errors;
    for (const std::size_t third : {0, 1, 2}) errors += compare_on(name, text, third) / 3;
    cv::sqrt(errors, errors);
    fmt::print("{} in all: ours {:.4f} px; OpenCV {:.4f} px\n", name, errors[0], errors[1]);
    EXPECT_LE(errors[0], errors[1]) << name;
    best_ratio = std::min(best_ratio, errors[0] / errors[1]);
  }
  EXPECT_LT(best_ratio, 0.9);
}

/// How often the truth lies within the stated margin.
class Coverage {
 public:
  void add(const FitResult& result, const StereoRig& truth) {
    count("baseline", *result.baseline, baseline_of(truth));
    for (const std::size_t eye : {0, 1}) {
      const Lens& lens = truth.cameras[eye].lens;
      count("focal length", result.eyes[eye].focal_length, lens.focal_lengths()[0]);
      count("centre", result.eyes[eye].centre_x, lens.matrix(0, 2));
      count("centre", result.eyes[eye].centre_y, lens.matrix(1, 2));
    }
    ++chosen_[name_of(result.models.front().model)];
  }

  /// Gives the share of all.
  [[nodiscard]] double print(std::string_view title) const {
    fmt::print("{}:", title);
    cv::Vec2d all;
    for (const auto& [name, counts] : counts_) {
      fmt::print(" {} {:.0f}%,", name, 100 * counts[0] / counts[1]);
      all += counts;
    }
    fmt::print(" chosen {}\n", chosen_);
    return all[0] / all[1];
  }

 private:
  void count(std::string_view name, const Estimate& known, double truth) {
    counts_[name] += cv::Vec2d(std::abs(known.value - truth) <= known.margin ? 1 : 0, 1);
  }

  std::map<std::string_view, cv::Vec2d> counts_;
  std::map<std::string_view, int> chosen_;
};

using ViewMaker = std::function<std::vector<BoardView>(const BoardPoses&, cv::RNG&)>;

void expect_honest_margins(
    int trials, const std::function<ViewMaker(const StereoRig&, const Board&)>& maker_for) {
  const Board board = parse_board("chess:9x6:30mm");
  double mean = 0;
  for (const FitModel model : all_values<FitModel>()) {
    const StereoRig truth = true_rig(model);
    const ViewMaker views_for = maker_for(truth, board);
    Coverage coverage;
    for (int trial = 0; trial < trials; ++trial) {
      cv::RNG random(1 + trial + 1000 * static_cast<int>(model));
      const FitResult result = calibrate(request_for(truth, board),
                                         views_for(varied_poses(truth, board, 15, random), random));
      ASSERT_TRUE(result.rig) << name_of(model) << ' ' << trial << result.findings.front().message;
      coverage.add(result, truth);
    }
    const double share = coverage.print(name_of(model));
    EXPECT_GT(share, 0.85) << name_of(model);
    mean += share / count_of<FitModel>;
  }
  fmt::print("all: {:.1f}% within margins that claim 95%\n", 100 * mean);
  EXPECT_NEAR(mean, 0.95, 0.04);
}

TEST(CalibrationTrials, MarginsOnNoisyCorners) {
  expect_honest_margins(trial_count(60),
                        [](const StereoRig& truth, const Board& board) -> ViewMaker {
                          return [=](const BoardPoses& poses, cv::RNG& random) {
                            return simulated_views(truth, board, poses, 0.1, random);
                          };
                        });
}

Pictures rendered(const std::vector<BoardCamera>& cameras, const StereoRig& truth,
                  const Board& board, const BoardPoses& poses, const Exposure& exposure = {}) {
  Pictures pairs;
  for (const cv::Affine3d& pose : poses)
    pairs.push_back({cameras[0].picture(board, pose, exposure),
                     cameras[1].picture(board, *truth.left_to_right * pose, exposure)});
  return pairs;
}

TEST(CalibrationTrials, MarginsOnRenderedRigs) {
  expect_honest_margins(
      trial_count(20), [](const StereoRig& truth, const Board& board) -> ViewMaker {
        return [=, cameras = cameras_of(truth)](const BoardPoses& poses, cv::RNG& /*random*/) {
          // Cleaner pictures fit better than the floor under the noise, and get margins to spare.
          return views_of(rendered(cameras, truth, board, poses, {.blur = 1, .noise = 0.03}),
                          Finder::own, board);
        };
      });
}

/// In turn: shaken, taken late, and another pair's frame.
void spoil_a_fifth(Pictures& pairs, const std::vector<BoardCamera>& cameras, const StereoRig& truth,
                   const Board& board, const BoardPoses& poses) {
  for (std::size_t i = 0; i < pairs.size(); i += 5) {
    if (i / 5 % 3 == 0) {
      const auto streak = cv::Matx<float, 1, 9>(4, 2, 1, 1, 1, 1, 1, 1, 0) * (1.0F / 12);
      for (cv::Mat& picture : pairs[i]) cv::filter2D(picture, picture, -1, streak);
    } else if (i / 5 % 3 == 1) {
      const cv::Affine3d drift(cv::Vec3d(0, 0, 0.003), cv::Vec3d(0.002, 0.0015, 0));
      pairs[i][1] = cameras[1].picture(board, *truth.left_to_right * poses[i] * drift);
    } else {
      pairs[i][1] = pairs[i - 1][1];
    }
  }
}

TEST(CalibrationTrials, AFifthSpoiled) {
  const Board board = parse_board("chess:9x6:30mm");
  cv::Vec2d rows;
  cv::Vec2d transfers;
  for (const FitModel model : {FitModel::pinhole5, FitModel::pinhole8, FitModel::equidistant}) {
    const StereoRig truth = true_rig(model);
    const std::vector<BoardCamera> cameras = cameras_of(truth);
    for (int trial = 0; trial < trial_count(8); ++trial) {
      cv::RNG random(1 + trial);
      const BoardPoses poses = varied_poses(truth, board, 30, random);
      const BoardPoses others = varied_poses(truth, board, 10, random);
      const std::vector<BoardView> judges =
          views_of(rendered(cameras, truth, board, others), Finder::own, board);
      Pictures pairs = rendered(cameras, truth, board, poses);
      for (const int spoiled : {0, 1}) {
        if (spoiled == 1) spoil_a_fifth(pairs, cameras, truth, board, poses);
        const FitResult result =
            calibrate(request_for(truth, board), views_of(pairs, Finder::own, board));
        const double row = opencv_row_error(result.rig.value(), judges);
        const double transfer = transfer_error(result.rig.value(), truth, board, others);
        fmt::print("{} {}, {}: {} from {} pairs, rows {:.4f} px, against the truth {:.4f} px\n",
                   name_of(model), trial, spoiled == 1 ? "spoiled" : "clean",
                   name_of(result.models.front().model), result.pairs_used, row, transfer);
        rows[spoiled] += row * row;
        transfers[spoiled] += transfer * transfer;
      }
    }
  }
  const auto growth = [](const cv::Vec2d& squares) {
    return 100 * (std::sqrt(squares[1] / squares[0]) - 1);
  };
  fmt::print(
      "the row error on other views grows by {:.1f}%, and the error against the truth by {:.1f}%\n",
      growth(rows), growth(transfers));
  EXPECT_LT(growth(rows), 20);
  EXPECT_LT(growth(transfers), 20);
}

TEST(CalibrationTrials, TimeForFortyLargePairs) {
  const StereoRig truth = true_rig(FitModel::pinhole5, {2448, 2048});
  const std::vector<BoardCamera> cameras = cameras_of(truth);
  for (const char* text : {"chess:9x6:30mm", "charuco:16x11:20mm:15mm:4x4_250"}) {
    const Board board = parse_board(text);
    cv::RNG random(1);
    const Calibrated ours = calibrate_pictures(
        rendered(cameras, truth, board, varied_poses(truth, board, 40, random)), text);
    fmt::print("{}: {:.1f} s on {} cores for 40 pairs of 2448x2048 in PNG files\n", text,
               ours.seconds, cv::getNumberOfCPUs());
    EXPECT_EQ(ours.verdict.at("pairs_used"), 40);
    EXPECT_NEAR(baseline_of(ours.rig) / baseline_of(truth), 1, 0.001);
  }
}

}  // namespace
}  // namespace stereoscope::test
