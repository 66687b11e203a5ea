#include <opencv2/imgcodecs.hpp>

#include "compatibility/released.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

class ReleasedFiles : public testing::Test, public Folder {
 protected:
  /// Exports the recording with these options. Gives the log.
  std::string expect_pictures(const std::string& name, std::vector<std::string> options) {
    options.insert(options.end(), {recording_, "-o", path("out"), "--engine", "cpu"});
    options.insert(options.begin(), "export");
    const Outcome outcome = run_stereoscope(options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (const std::string eye : {"left", "right"}) {
      const cv::Mat now = cv::imread(path("out/" + eye + "_000002.png"), cv::IMREAD_UNCHANGED);
      const cv::Mat then = cv::imread(released(name + '_' + eye + ".png"), cv::IMREAD_UNCHANGED);
      EXPECT_EQ(now.size(), cv::Size(32, 24));
      if (cv::getVersionMinor() <= 6) {
        // Another compiler or processor may round differently.
        EXPECT_LE(cv::norm(now, then, cv::NORM_INF), 1) << eye;
      } else {
        // A later OpenCV chooses a rectified focal length that is 0.4% longer for these tiny
        // frames.
        const auto samples = static_cast<double>(now.total() * now.channels());
        EXPECT_LE(cv::norm(now, then, cv::NORM_L1) / samples, 4) << eye;
      }
    }
    return outcome.err;
  }

  std::string settings() {
    return write("stereoscope.toml",
                 replaced(read_file(released("settings.toml")), "FIXTURES", in_tests("fixtures")));
  }

  const std::string recording_ = in_tests("fixtures/version-1.mcap");
};

TEST_F(ReleasedFiles, TheRecordingGivesTheSamePictures) {
  EXPECT_THAT(expect_pictures("played", {}), Not(HasSubstr("warning")));
}

TEST_F(ReleasedFiles, MapsGiveTheSamePictures) {
  EXPECT_THAT(expect_pictures("played", {"--maps", released("maps.npz")}),
              Not(HasSubstr("warning")));
}

TEST_F(ReleasedFiles, ASavedCalibrationGivesTheSamePictures) {
  EXPECT_THAT(expect_pictures("played", {"--calib", released("calibration_000.yml")}),
              Not(HasSubstr("warning")));
}

TEST_F(ReleasedFiles, SavedSettingsGiveTheSamePictures) {
  expect_pictures("settings", {"--config", settings()});
}

TEST_F(ReleasedFiles, SavedSettingsOpenTheSameWindow) {
  SKIP_FOR(display_problem());
  const Outcome outcome = run_stereoscope({recording_, "--config", settings(), "--frames", "2",
                                           "--json", "--screenshot", path("shot.png")});
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr(R"("vsync": "off")"), HasSubstr(R"("demosaic": "bilinear")")))
      << outcome.err;
  EXPECT_EQ(cv::imread(path("shot.png")).size(), cv::Size(320, 240));
}

}  // namespace
}  // namespace stereoscope::test
