#include "io/recording/correction.hpp"

#include <algorithm>

#include "rig/geometry/rectified_rig.hpp"

namespace stereoscope {

std::optional<EyeTurns> turns_between(const RectifiedRig& given, const RectifiedRig& corrected) {
  EyeTurns turns{};
  bool any = false;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const cv::Matx33d& before = given.rig.cameras.at(eye).rectification->rotation;
    const cv::Matx33d& after = corrected.rig.cameras.at(eye).rectification->rotation;
    // Not the transpose: a file's rotation is only as exact as its digits.
    std::ranges::copy((after * before.inv()).val, turns.at(eye).begin());
    any = any || after != before;
  }
  return any ? std::optional(turns) : std::nullopt;
}

std::shared_ptr<const RectifiedRig> turned(const RectifiedRig& given, const EyeTurns& turns) {
  if (given.fits.size() != max_eyes)
    throw Error({ErrorKind::calibration, "calib"},
                "the recording corrects a pair of cameras, and there is one. Give --calib.");
  return std::make_shared<RectifiedRig>(
      given.turned({cv::Matx33d(turns[0].data()), cv::Matx33d(turns[1].data())}));
}

void apply_turns(Calibration& calibration, const EyeTurns& turns) {
  if (!calibration.rig)
    throw Error({ErrorKind::calibration, "calib"},
                "the recording corrects ready tables, which hold no camera. Give --calib.");
  calibration.rig = turned(*calibration.rig, turns);
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    calibration.tables.at(eye) = calibration.rig->table(eye);
}

}  // namespace stereoscope
