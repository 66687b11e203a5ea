#pragma once

#include <map>
#include <opencv2/core/affine.hpp>
#include <opencv2/core/quaternion.hpp>

#include "support/calibrating.hpp"

// One rig, for the tests to write in every program's way.
namespace stereoscope::test {

inline const TestRig& small_rig() {
  static const TestRig rig{
      {80, 60}, {{{65.5, 0, 41, 0, 66, 29, 0, 0, 1}, {67.5, 0, 39, 0, 68, 31, 0, 0, 1}}}};
  return rig;
}

/// The rig's values by name. H is left to right; A and B go from each camera to a body; "i" marks
/// an inverse, and "q" a quaternion as x, y, z, w.
inline std::map<std::string, cv::Mat> rig_values() {
  const TestRig& rig = small_rig();
  std::map<std::string, cv::Mat> values;
  const auto add_pose = [&](const std::string& name, const cv::Affine3d& pose) {
    const cv::Quatd q = cv::Quatd::createFromRotMat(pose.rotation());
    values[name] = cv::Mat(pose.matrix);
    values[name + "R"] = cv::Mat(pose.rotation());
    values[name + "r"] = cv::Mat(pose.rvec()).t();
    values[name + "T"] = cv::Mat(pose.translation()).t();
    values[name + "q"] = cv::Mat(cv::Vec4d(q.x, q.y, q.z, q.w)).t();
  };
  const cv::Affine3d between(rig.turn, rig.shift);
  const cv::Affine3d to_body(cv::Vec3d(0.3, -1.1, 0.9), cv::Vec3d(0.2, 0.5, -0.3));
  for (const auto& [name, pose] :
       {std::pair{"H", between}, {"A", to_body}, {"B", to_body * between.inv()}}) {
    add_pose(name, pose);
    add_pose(name + std::string("i"), pose.inv());
  }
  for (const std::size_t eye : {0, 1}) {
    const std::string number = std::to_string(eye + 1);
    const cv::Matx33d& k = rig.matrices.at(eye);
    values["K" + number] = cv::Mat(k);
    values["M" + number] = cv::Mat(k + cv::Matx33d(0, 0, 1, 0, 0, 1, 0, 0, 0)).t();  // MATLAB's
    values["F" + number] = cv::Mat(cv::Vec4d(k(0, 0), k(1, 1), k(0, 2), k(1, 2))).t();
    values["D" + number] = cv::Mat(rig.distortions.at(eye)).t();
    values["R" + number] = rig.rectification().at(eye);
    values["P" + number] = rig.rectification().at(eye + 2);
  }
  return values;
}

}  // namespace stereoscope::test
