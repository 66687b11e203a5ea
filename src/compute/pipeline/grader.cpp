#include "compute/pipeline/grader.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/statistics.hpp"
#include "compute/maths/measures.hpp"

namespace stereoscope {
namespace {

double follow(double from, double to) {
  constexpr double another_scene = 0.1;
  return std::abs(to / from - 1) > another_scene ? to : std::lerp(from, to, 0.2);
}

/// A file may say anything.
void make_sane(FileLevels& levels) {
  constexpr int brightest = 65535;
  levels.black = std::clamp(levels.black, 0, brightest);
  levels.white = std::clamp(levels.white, 0, brightest);
  for (double& gain : levels.red_blue_gains)
    gain = gain >= least_gain && gain <= most_gain ? gain : 1;
  if (!std::ranges::all_of(levels.matrix,
                           [](double entry) { return std::abs(entry) <= most_gain; }))
    levels.matrix = identity_matrix;
}

}  // namespace

Grader::Grader(std::vector<Eye> eyes, const ColourSettings& settings)
    : eyes_(std::move(eyes)), settings_(settings) {
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
    if (eyes_[eye].levels) make_sane(*eyes_[eye].levels);
    const RawFormat& format = eyes_[eye].format;
    const Grade levels = grade(eye);
    if (settings.white >= 1 << format.bits) {
      throw Error({ErrorKind::input, "white"},
                  "--white {} is above the largest {}-bit sample. Lower it, or check --bits.",
                  levels.white, format.bits);
    }
    if (levels.black >= levels.white) {
      throw Error(
          {ErrorKind::input, "black"},
          "the black level, {}, is not below the white level, {}. Check --black, --white and "
          "--bits.",
          levels.black, levels.white);
    }
  }
}

Grade Grader::grade(std::size_t eye) const {
  const RawFormat& format = eyes_.at(eye).format;
  const FileLevels own = eyes_.at(eye).levels.value_or(FileLevels{});
  // Raw eyes share the left's balance and curve, to look alike. A finished picture has its own.
  const bool finished = format.pattern == Pattern::rgb && !eyes_.at(eye).levels;
  const FileLevels shared = finished ? own : eyes_.front().levels.value_or(own);
  Grade grade{.black = settings_.black.value_or(own.black),
              .white = settings_.white.value_or(own.white > 0 ? own.white : format.white()),
              .gamma = settings_.gamma.value_or(shared.gamma)};
  if (format.pattern != Pattern::mono) {
    const WhiteBalance balance =
        balance_.value_or(settings_.white_balance.value_or(shared.red_blue_gains));
    grade.gains = {balance[0], 1, balance[1]};
    grade.matrix = settings_.matrix.value_or(own.matrix);
  }
  for (double& gain : grade.gains) gain *= eye == 0 ? 1 : right_gain_;
  return grade;
}

bool Grader::neutral() const {
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
    if (grade(eye) != Grade{.white = eyes_[eye].format.white()}) return false;
  }
  return !settings_.auto_white_balance && !settings_.match_gain;
}

void Grader::measure(const FramePair& pair) {
  if (!settings_.auto_white_balance && !settings_.match_gain) return;
  std::vector<Light> coloured;
  std::array<double, max_eyes> brightness{};
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
    const RawView frame = pair.eyes.at(eye).view();
    const std::vector<Light> spots = sample_light(frame, grade(eye), {0, 0, frame.format.size});
    brightness.at(eye) = median_of(spots, [](const Light& spot) { return spot[1]; });
    if (frame.format.pattern != Pattern::mono)
      coloured.insert(coloured.end(), spots.begin(), spots.end());
  }
  if (const auto found = settings_.auto_white_balance ? balance_of_scene(coloured) : std::nullopt) {
    balance_ = balance_ ? WhiteBalance{follow((*balance_)[0], (*found)[0]),
                                       follow((*balance_)[1], (*found)[1])}
                        : *found;
  }
  if (settings_.match_gain && std::ranges::min(brightness) > 0) {
    const double gain = std::clamp(brightness[0] / brightness[1], 0.25, 4.0);
    right_gain_ = has_measured_ ? follow(right_gain_, gain) : gain;
  }
  has_measured_ = true;
}

}  // namespace stereoscope
