#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <optional>

#include "support/testing.hpp"

namespace stereoscope::test {

using Words = std::vector<std::string>;
using Eyes = std::array<cv::Mat, 2>;

Words operator+(Words words, const Words& more);

/// The demo's RGGB frames, and its calibration.
Eyes demo_pair(std::size_t index = 0);
std::string demo_calibration();

/// Moved right and down, then turned clockwise and enlarged about its centre.
cv::Mat moved(const cv::Mat& picture, cv::Point2d shift, double degrees = 0, double scale = 1);
cv::Mat with_noise(const cv::Mat& picture, double sigma);
/// Of an RGGB frame.
cv::Mat demosaiced(const cv::Mat& mosaic);

/// A rig of the data folder that is known to be sound.
struct RealRig {
  std::string name;
  std::string left;
  std::string right;
  Words options;
};
std::vector<RealRig> real_rigs();
RealRig real_rig(const std::string& name);

/// What `check --json` said.
struct Checked {
  std::optional<double> error_px;
  double offset_px = 0;
  double roll_deg = 0;
  double scale_percent = 0;
  Words codes;
  std::string text;        ///< Every message and remedy.
  std::string unmeasured;  ///< Why there is no error.
  Words notes;
};

/// Also expects the exit status and verdict that go with the rest.
Checked check(const Words& arguments);

class Checking : public testing::Test, public Folder {
 protected:
  /// Saves the pairs as PNG, and gives the two sources.
  Words save(const std::vector<Eyes>& pairs);
  Checked check_pair(const Eyes& pair, const Words& options = {}) {
    return check(save({pair}) + options);
  }
  /// The first pair, as `export` rectifies it.
  Eyes rectified(const Words& arguments);
  Words as_demo() { return {"--bayer", "rggb", "--calib", write("demo.yml", demo_calibration())}; }

 private:
  int takes_ = 0;
};

}  // namespace stereoscope::test
