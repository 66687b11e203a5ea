#pragma once

#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "io/calib/load_calibration.hpp"
#include "rig/health/rig_monitor.hpp"
#include "support/checking.hpp"

// Pairs for the viewer's side of rig health.
namespace stereoscope::test {

/// Grey frames in a pool of their own, and their calibration.
struct Rig {
  Rig(const Eyes& eyes, const std::string& calibration) {
    std::vector<Size> sizes;
    for (const cv::Mat& eye : eyes)
      setup.source.add_eye({{sizes.emplace_back(Size{eye.cols, eye.rows})}});
    if (!calibration.empty())
      setup.calibration = load_calibration({}, sizes, {.built_in = calibration});
    pool.emplace(setup.source.buffer_bytes, 1);
    const BufferLease buffer = pool->acquire();
    for (const std::size_t eye : {0, 1}) {
      const EyeInfo& info = setup.source.eyes[eye];
      eyes.at(eye).copyTo(cv::Mat(eyes.at(eye).size(), CV_8U, buffer.data() + info.offset));
      pair.eyes.at(eye) = {buffer, info.offset, info.format};
    }
    kept.assign(pair);
  }

  [[nodiscard]] double error(health::RigMonitor& monitor) const {
    return monitor.measure(kept, 0).alignment.value().error_px;
  }

  health::RigSetup setup;
  std::optional<FramePool> pool;
  FramePair pair;
  health::PairCopy kept;
};

inline Eyes grey_demo() {
  Eyes eyes = demo_pair();
  for (cv::Mat& eye : eyes) cv::cvtColor(demosaiced(eye), eye, cv::COLOR_BGR2GRAY);
  return eyes;
}

/// What the rig would see with one camera turned about its own axes, by OpenCV's lens model.
inline Eyes with_camera_turned(Eyes eyes, const std::string& calibration, std::size_t eye,
                               const cv::Vec3d& degrees) {
  const cv::FileStorage file(calibration, cv::FileStorage::READ | cv::FileStorage::MEMORY);
  const cv::Mat matrix = file[eye == 0 ? "M1" : "M2"].mat();
  const cv::Mat distortion = file[eye == 0 ? "D1" : "D2"].mat();
  const cv::Mat frame = eyes.at(eye);
  cv::Mat2f pixels(frame.size());
  pixels.forEach([](cv::Vec2f& pixel, const int* at) { pixel = cv::Vec2i(at[1], at[0]); });
  cv::Mat ideal;
  cv::undistortPoints(pixels.reshape(2, 1), ideal, matrix, distortion, cv::noArray(), cv::noArray(),
                      {cv::TermCriteria::COUNT, 20, 0});
  cv::Mat rays;
  cv::convertPointsToHomogeneous(ideal, rays);
  cv::Mat map;
  cv::projectPoints(rays, degrees * (CV_PI / 180), cv::Vec3d(), matrix, distortion, map);
  eyes.at(eye) = cv::Mat();
  cv::remap(frame, eyes.at(eye), map.reshape(2, frame.rows), cv::noArray(), cv::INTER_CUBIC,
            cv::BORDER_REPLICATE);
  return eyes;
}

/// Of a real rig with one file an eye.
inline Eyes grey_pair(const RealRig& rig) {
  Eyes eyes{cv::imread(rig.left, cv::IMREAD_GRAYSCALE),
            cv::imread(rig.right, cv::IMREAD_GRAYSCALE)};
  if (rig.options.front() == "--bayer") {
    for (cv::Mat& eye : eyes) cv::cvtColor(eye, eye, cv::COLOR_BayerRG2GRAY);
  }
  return eyes;
}

/// A small textured wall, with the right eye `down` pixels out.
inline Rig wall_rig(double down) {
  cv::Mat wall(36, 48, CV_8U);
  cv::RNG(1).fill(wall, cv::RNG::UNIFORM, 0, 255);
  cv::resize(wall, wall, {192, 144}, 0, 0, cv::INTER_CUBIC);
  return {{wall, moved(wall, {-8, down})},
          fmt::format("M1: [{0}]\nM2: [{0}]\nD1: [0, 0, 0, 0, 0]\nD2: [0, 0, 0, 0, 0]\n"
                      "R: [0, 0, 0]\nT: [-0.1, 0, 0]\n",
                      "300, 0, 96, 0, 300, 72, 0, 0, 1")};
}

}  // namespace stereoscope::test
