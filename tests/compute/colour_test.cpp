// Automatic gains, the colour options, and the picture against other people's.
#ifdef STEREOSCOPE_WITH_LIBRAW
#include <libraw/libraw.h>
#endif

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "compute/maths/measures.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

constexpr RawFormat sensor{{160, 120}, Pattern::grbg};

/// A grey wall under light that is weak in red and blue; the left eye also sees a red ball.
std::string wall(bool with_ball, double exposure = 1) {
  return Samples::of(
             sensor,
             [&](int x, int y) {
               const bool ball = with_ball && std::hypot(x - 100, y - 60) < 30;
               const std::array light = ball ? std::array{120, 20, 16} : std::array{60, 120, 80};
               return static_cast<int>(exposure * light.at(channel_of(sensor.pattern, x, y)));
             })
      .pgm();
}

class Colour : public testing::Test, public Folder {
 protected:
  /// Each eye's first exported picture.
  std::array<cv::Mat3b, 2> exported(std::vector<std::string> words) {
    words.insert(words.begin(), {"export", "-o", path("out"), "--overwrite"});
    const Outcome outcome = run_stereoscope(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const auto read = [&](const char* name) {
      return std::filesystem::exists(path(name)) ? cv::imread(path(name)) : cv::Mat();
    };
    return {read("out/left_000000.png"), read("out/right_000000.png")};
  }
};

TEST_F(Colour, ARedObjectInOneEyeLeavesTheBalanceShared) {
  const auto eyes = exported({write("l.pgm", wall(true)), write("r.pgm", wall(false)), "--bayer",
                              "grbg", "--white-balance", "auto", "--match-gain"});
  EXPECT_EQ(eyes[0](10, 10), cv::Vec3b(120, 120, 120));
  EXPECT_EQ(eyes[1](10, 10), eyes[0](10, 10));
  EXPECT_EQ(eyes[0](60, 100), cv::Vec3b(24, 20, 240));
}

TEST_F(Colour, MatchGainScalesTheRightEyeAlone) {
  const auto eyes = exported({write("l.pgm", wall(false)), write("r.pgm", wall(true, 0.75)),
                              "--bayer", "grbg", "--match-gain"});
  EXPECT_EQ(eyes[0](10, 10), cv::Vec3b(80, 120, 60));
  EXPECT_EQ(eyes[1](10, 10), eyes[0](10, 10));
}

TEST_F(Colour, OptionsApplyInTheDocumentedOrder) {
  // Levels give (0.2, 0.5, 0.3), gains (0.4, 0.5, 0.45); the matrix rolls them; then square roots.
  const auto eyes = exported({write("l.pgm", wall(false)), "--bayer", "grbg", "--black", "20",
                              "--white", "220", "--white-balance", "2,1.5", "--colour-matrix",
                              "0,1,0, 0,0,1, 1,0,0", "--gamma", "2"});
  EXPECT_EQ(eyes[0](10, 10), cv::Vec3b(161, 171, 180));
}

TEST_F(Colour, BadValuesNameTheRemedy) {
  const std::string frame = write("l.pgm", wall(false));
  for (const auto& [option, value, status, words] :
       {std::tuple{"--black", "255", 1, "not below the white level"},
        {"--white", "4095", 1, "check --bits"},
        {"--gamma", "0", 2, "use srgb, or a number"},
        {"--gamma", "nan", 2, "use srgb, or a number"},
        {"--white-balance", "1,9,1,3", 2, "two values"},
        {"--colour-matrix", "1,0,0", 2, "nine numbers"}}) {
    const Outcome outcome = run_stereoscope({"export", frame, "-o", path("out"), option, value});
    EXPECT_EQ(outcome.status, status) << option;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
}

#ifdef STEREOSCOPE_WITH_LIBRAW
TEST_F(Colour, ADngLooksAsLibRawDevelopsIt) {
  SKIP_WITHOUT_DATA();
  const std::string file = data("raw/dng/colorchart.dng");
  const auto peer = std::make_unique<LibRaw>();
  libraw_output_params_t& wishes = peer->imgdata.params;
  wishes.use_camera_wb = wishes.no_auto_bright = 1;
  wishes.adjust_maximum_thr = 0;
  wishes.gamm[0] = 1 / 2.4;
  wishes.gamm[1] = 12.92;
  ASSERT_EQ(peer->open_file(file.c_str()) | peer->unpack(), 0);
  ASSERT_EQ(peer->dcraw_process(), 0);
  const cv::Mat3b ours = exported({file})[0];
  cv::Mat3b theirs(ours.size());
  ASSERT_EQ(peer->copy_mem_image(theirs.data, static_cast<int>(theirs.step), 1), 0);
  EXPECT_LT(cv::norm(ours, theirs, cv::NORM_L1) / (3.0 * static_cast<double>(ours.total())), 2);
}
#endif

class Photographs : public Colour {
 protected:
  /// The mean PSNR of a folder's pictures, after they are made into mosaics and exported.
  double decibels(const std::string& set, const std::string& method) {
    double sum = 0;
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(data(set))) {
      const cv::Mat3b truth = cv::imread(entry.path().string());
      const std::string mosaic = write(
          "mosaic.pgm", Samples::of({{truth.cols, truth.rows}, Pattern::rggb}, [&](int x, int y) {
                          return truth(y, x)[2 - (x & 1) - (y & 1)];
                        }).pgm());
      sum += cv::PSNR(exported({mosaic, "--bayer", "rggb", "--demosaic", method})[0], truth);
      ++count;
    }
    std::cout << fmt::format("{}: {:.2f} dB over {} images of {}\n", method, sum / count, count,
                             set);
    return sum / count;
  }
};

TEST_F(Photographs, OnKodakDirectionalBeatsMalvarByThreeDecibelsAndBestIsNoWorse) {
  SKIP_WITHOUT_DATA();
  const double directional = decibels("kodak", "directional");
  EXPECT_GE(directional - decibels("kodak", "malvar"), 3);
  EXPECT_GE(decibels("kodak", "best"), directional);
}

TEST_F(Photographs, OnMcMasterBestBeatsMalvarByTwoDecibels) {
  SKIP_WITHOUT_DATA();
  const double best = decibels("mcmaster", "best");
  EXPECT_GE(best - decibels("mcmaster", "malvar"), 2);
  EXPECT_GT(best, decibels("mcmaster", "directional"));
}

TEST(Sharpness, FallsWithBlurAndIgnoresExposure) {
  cv::Mat1b sharp(200, 200);
  cv::RNG(1).fill(sharp, cv::RNG::UNIFORM, 40, 240);
  cv::Mat1b blurred;
  cv::GaussianBlur(sharp, blurred, {}, 1);
  const auto of = [](const cv::Mat1b& frame) {
    return sharpness({frame.data, {{200, 200}}}, {}, {0, 0, {200, 200}});
  };
  EXPECT_LT(of(blurred), of(sharp) / 2);
  EXPECT_NEAR(of(cv::Mat(sharp / 2)), of(sharp), 0.02 * of(sharp));
}

}  // namespace
}  // namespace stereoscope::test
