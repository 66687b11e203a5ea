// `check` on pairs whose light, colour, focus or layout was spoilt.
#include <opencv2/imgproc.hpp>

#include "support/checking.hpp"
#include "support/frames.hpp"

namespace stereoscope::test {
namespace {

using testing::IsEmpty;

using CheckPictures = Checking;

/// The low bits have a slanting pattern, which must not pass for a shear.
std::string bytes_of(const cv::Mat& frame, const RawFormat& format) {
  const int shift = format.bits - 8;
  return Samples::of(format,
                     [&](int x, int y) {
                       return frame.at<std::uint8_t>(y, x) << shift |
                              ((x * 7 + y * 13) * 31 / 11 % (1 << shift));
                     })
      .bytes();
}

TEST_F(CheckPictures, FindsUnequalExposureColourAndFocus) {
  const auto [left, right] = rectified({"demo"});
  const Checked darker = check_pair({left, right * 0.7});
  EXPECT_THAT(darker.codes, ElementsAre("exposure-mismatch"));
  EXPECT_THAT(darker.text, HasSubstr("left eye is 1.4"));

  const Checked tinted = check_pair({left, right.mul(cv::Scalar(1, 1, 0.8))});
  EXPECT_THAT(tinted.codes, ElementsAre("colour-mismatch"));
  EXPECT_THAT(tinted.text, HasSubstr("0.80 times the left's red"));

  for (const double sigma : {1.5, 4.0}) {
    cv::Mat soft;
    cv::GaussianBlur(left, soft, {}, sigma);
    const Checked blurred = check_pair({with_noise(soft, 2), with_noise(right, 2)});
    EXPECT_THAT(blurred.codes, ElementsAre("focus-mismatch")) << blurred.text;
    EXPECT_THAT(blurred.text, HasSubstr("left eye is less sharp"));
  }
  const Checked slight = check_pair({with_noise(left, 4), right * 0.95});
  EXPECT_THAT(slight.codes, IsEmpty()) << slight.text;
}

TEST_F(CheckPictures, FindsClippingInAPairAndInALoneCamera) {
  const auto [left, right] = demo_pair();
  const Words sources = save({{left * 2, right * 2}});
  EXPECT_THAT(check(sources + as_demo()).codes, ElementsAre("clipping"));
  const Checked lone = check({sources[0], "--bayer", "rggb"});
  EXPECT_THAT(lone.codes, ElementsAre("clipping"));
  EXPECT_EQ(lone.error_px, std::nullopt);
}

TEST_F(CheckPictures, FindsAWrongBayerPatternAndSaysWhatItCannotTell) {
  const Words sources = save({demo_pair()}) + Words{"--calib", as_demo().back(), "--bayer"};
  for (const std::string wrong : {"grbg", "mono", "rggb,gbrg", "rggb,bggr"}) {
    const Checked checked = check(sources + Words{wrong});
    EXPECT_THAT(checked.codes, ElementsAre("wrong-bayer-pattern")) << wrong;
    EXPECT_THAT(checked.text,
                AllOf(HasSubstr("--bayer rggb"), HasSubstr("RGGB and BGGR cannot be told apart")));
  }
  EXPECT_THAT(check(sources + Words{"bggr"}).codes, IsEmpty());
  cv::Mat grey;
  cv::cvtColor(demosaiced(demo_pair()[0]), grey, cv::COLOR_BGR2GRAY);
  EXPECT_THAT(check({save({{grey, grey}})[0], "--bayer", "rggb"}).text, HasSubstr("--bayer mono"));
}

TEST_F(CheckPictures, FindsAWrongPackingDepthOrStrideAndTheSettingThatFits) {
  using enum Packing;
  struct Case {
    int bits;
    Packing packing;
    std::size_t stride;
    Words given;
    std::string code;
    std::string remedy;
  };
  const Eyes pair = demo_pair();
  for (const Case& fault : std::vector<Case>{
           {12,
            mipi,
            0,
            {"--bits", "12", "--packing", "pfnc"},
            "wrong-packing",
            "--bits 12 --packing mipi"},
           {12, msb, 0, {"--bits", "12"}, "wrong-packing", "--bits 12 --packing msb"},
           {12, none, 0, {"--bits", "10"}, "wrong-bit-depth", "--bits 12"},
           {10, none, 0, {"--bits", "16"}, "wrong-bit-depth", "--bits 10"},
           // The files' lengths do not fit these two, so they cannot even be opened.
           {8, none, 992, {"--bits", "8"}, "wrong-stride", "--stride 992"},
           {10, mipi, 0, {"--bits", "10"}, "wrong-packing", "--bits 10 --packing mipi"}}) {
    const RawFormat format{{960, 600}, Pattern::rggb, fault.bits, fault.packing, fault.stride};
    const Words files{write("a.raw", bytes_of(pair[0], format)),
                      write("b.raw", bytes_of(pair[1], format)), "--size", "960x600"};
    const Checked checked = check(files + as_demo() + fault.given);
    EXPECT_THAT(checked.codes, ElementsAre(fault.code)) << checked.text;
    EXPECT_THAT(checked.text, HasSubstr(fault.remedy));
    EXPECT_THAT(
        check(files + as_demo() +
              Words{"--bits", std::to_string(fault.bits), "--packing",
                    std::string(name_of(fault.packing)), "--stride", std::to_string(fault.stride)})
            .codes,
        IsEmpty());
  }
}

TEST_F(CheckPictures, BytesThatShowNoLayoutStayAnError) {
  const Outcome outcome = run_stereoscope(
      {"check", write("a.raw", Samples::noise({{700, 500}}).bytes()), "--size", "640x480"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("do not divide"));
}

TEST_F(CheckPictures, TinyFramesAreNoFailure) {
  for (const int side : {4, 9, 40}) {
    const cv::Mat flat(side, side, CV_8U, 100);
    std::vector<Eyes> pairs;
    while (pairs.size() < 10) pairs.push_back({with_noise(flat, 3), with_noise(flat, 3)});
    EXPECT_EQ(check(save(pairs) + Words{"--bayer", "rggb"}).error_px, std::nullopt);
  }
}

}  // namespace
}  // namespace stereoscope::test
