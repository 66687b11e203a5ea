#include "support/checking.hpp"

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "source/stored/demo.hpp"

namespace stereoscope::test {
namespace {

PairReader& demo() {
  static const std::unique_ptr<PairReader> reader = open_demo();
  return *reader;
}

}  // namespace

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Eyes demo_pair(std::size_t index) {
  FramePool pool(demo().info().buffer_bytes, 1);
  const FramePair pair = demo().read(index, pool.acquire());
  const auto copy = [](const Frame& frame) {
    const Size size = frame.format.size;
    return cv::Mat(size.height, size.width, CV_8U, frame.buffer.data() + frame.offset).clone();
  };
  return {copy(pair.eyes[0]), copy(pair.eyes[1])};
}

std::string demo_calibration() { return demo().info().calibration; }

cv::Mat moved(const cv::Mat& picture, cv::Point2d shift, double degrees, double scale) {
  const cv::Point2d centre((picture.cols - 1) / 2.0, (picture.rows - 1) / 2.0);
  cv::Mat1d map = cv::getRotationMatrix2D(centre, -degrees, scale);
  map(0, 2) += shift.x;
  map(1, 2) += shift.y;
  cv::Mat result;
  cv::warpAffine(picture, result, map, picture.size(), cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  return result;
}

cv::Mat with_noise(const cv::Mat& picture, double sigma) {
  cv::Mat noise(picture.size(), CV_32FC(picture.channels()));
  cv::randn(noise.reshape(1), 0, sigma);
  cv::Mat result;
  cv::add(picture, noise, result, cv::noArray(), picture.depth());
  return result;
}

cv::Mat demosaiced(const cv::Mat& mosaic) {
  cv::Mat colour;
  cv::cvtColor(mosaic, colour, cv::COLOR_BayerBG2BGR);
  return colour;
}

std::vector<RealRig> real_rigs() {
  const std::string wide = data("raw/ros_wide_stereo/derived/");
  const std::string office = data("raw/ros_doc_stereo_bayer/");
  const std::string bee = data("stereo/boofcv_bumblebee2/");
  const std::string pi = data("stereo/stereopi_fisheye_remap/");
  const Words ros{"--bayer", "bggr", "--calib", wide + "stereo_calib.yml"};
  const Words bumblebee{"--calib", bee + "derived/stereo_calib.yml"};
  std::vector<RealRig> rigs{
      {"wide", wide + "left*.pgm", wide + "right*.pgm", ros},
      {"office", office + "left_raw.png", office + "derived/right_640x480_bggr_padded.pgm", ros},
      {"euroc",
       data("stereo/euroc/cam0"),
       data("stereo/euroc/cam1"),
       {"--calib", data("stereo/euroc")}},
      {"stereopi",
       pi + "left*",
       pi + "right*",
       {"--maps", data("calib/remap/stereopi_npz"), "--binning", "0.5"}}};
  for (const std::string scene : {"chair01", "garden01", "lantern01", "stones01", "wall01"})
    rigs.push_back({scene, bee + scene + "_left.jpg", bee + scene + "_right.jpg", bumblebee});
  for (const std::string board : {"01", "05", "09"})
    rigs.push_back({"board" + board, bee + "left" + board + ".jpg", bee + "right" + board + ".jpg",
                    bumblebee});
  return rigs;
}

RealRig real_rig(const std::string& name) {
  const std::vector<RealRig> rigs = real_rigs();
  return rigs.at(std::ranges::find(rigs, name, &RealRig::name) - rigs.begin());
}

Checked check(const Words& arguments) {
  const Outcome outcome = run_stereoscope(Words{"check", "--json"} + arguments);
  if (outcome.out.empty()) throw Error("check gave no result: {}", outcome.err);
  const nlohmann::json json = nlohmann::json::parse(outcome.out);
  Checked checked;
  if (!json.at("vertical_error_px").is_null()) {
    const nlohmann::json& parts = json.at("alignment");
    checked = {json.at("vertical_error_px").get<double>(), parts.at("offset_px"),
               parts.at("roll_deg"), parts.at("scale_percent")};
  }
  for (const nlohmann::json& finding : json.at("findings")) {
    checked.codes.push_back(finding.at("code"));
    for (const char* part : {"message", "remedy"}) {
      EXPECT_NE(finding.at(part), "");
      checked.text += finding.at(part).get<std::string>() + '\n';
    }
  }
  const nlohmann::json& unmeasured = json.at("unmeasured");
  EXPECT_EQ(unmeasured.is_null(), checked.error_px.has_value());
  if (!unmeasured.is_null()) checked.unmeasured = unmeasured.at("reason");
  const bool measured = checked.error_px || checked.unmeasured == "there is only one eye";
  const auto [status, verdict] = !checked.codes.empty() ? std::pair(3, "findings")
                                 : measured             ? std::pair(0, "passed")
                                                        : std::pair(4, "inconclusive");
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_EQ(json.at("verdict"), verdict);
  checked.notes = json.at("notes").get<Words>();
  return checked;
}

Words Checking::save(const std::vector<Eyes>& pairs) {
  Words sources;
  ++takes_;
  for (const std::size_t eye : {0, 1}) {
    sources.push_back(path(fmt::format("take{}-{}", takes_, eye)));
    std::filesystem::create_directory(sources.back());
    for (std::size_t i = 0; i < pairs.size(); ++i)
      cv::imwrite(fmt::format("{}/{}.png", sources.back(), i), pairs[i].at(eye));
  }
  return sources;
}

Eyes Checking::rectified(const Words& arguments) {
  const Outcome outcome = run_stereoscope(
      Words{"export", "--frames", "1", "--engine", "cpu", "--overwrite", "-o", path("out")} +
      arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return {cv::imread(path("out/left_000000.png")), cv::imread(path("out/right_000000.png"))};
}

}  // namespace stereoscope::test
