// Python's mcap and rosbags packages read what we write, and write what we read.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "io/ros/bag_topics.hpp"
#include "io/ros/ros_images.hpp"
#include "support/recordings.hpp"
#include "support/rigs.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Words = std::vector<std::string>;

class Peers : public testing::Test, public Folder {
 protected:
  static constexpr std::size_t bag_pairs = 6;

  void SetUp() override {
    SKIP_FOR(
        setting("STEREOSCOPE_PEER_PYTHON").empty()
            ? "STEREOSCOPE_PEER_PYTHON names no Python with mcap and rosbags; scripts/test sets it"
            : "");
  }

  static Outcome peer(Words arguments) {
    arguments.insert(arguments.begin(),
                     {setting("STEREOSCOPE_PEER_PYTHON"), in_tests("peers/ros_peers.py")});
    return run(arguments);
  }

  void write_bags() {
    const Outcome outcome = peer({"write", path()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
};

void expect_numbered_images(const json& topics, const RawFormat& format, std::size_t pairs) {
  // Words at the top of 16 bits stay there.
  const int shift = format.packing == Packing::msb ? 16 - format.bits : 0;
  const std::string encoding = fmt::format("{}{}{}", is_mosaic(format.pattern) ? "bayer_" : "",
                                           name_of(format.pattern), format.bits == 8 ? 8 : 16);
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const json& images = topics.at(fmt::format("/stereo/{}/image_raw", eye_name(eye)));
    ASSERT_EQ(images.size(), pairs);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      std::vector<int> samples = images[pair].at("samples");
      for (int& sample : samples) sample >>= shift;
      EXPECT_EQ(samples, numbered(format, pair, eye).values) << to_string(format);
      EXPECT_EQ(images[pair].at("encoding"), encoding);
      EXPECT_EQ(images[pair].at("step"),
                format.size.width * format.channels() * (format.bits == 8 ? 1 : 2));
      EXPECT_EQ(images[pair].at("stamp"), 10'000'000 * (pair + 1));
    }
  }
}

TEST_F(Peers, TheyReadEverySampleOfOurs) {
  Words command{"read"};
  std::vector<RawFormat> formats;
  for (RawFormat format : every_storage()) {
    for (const mcap::Compression compression : all_values<mcap::Compression>()) {
      format.pattern = all_values<Pattern>().at(formats.size() % count_of<Pattern>);
      command.push_back(
          write_recording(path(fmt::format("{}.mcap", formats.size())), format, 3, compression));
      formats.push_back(format);
    }
  }
  const json files = result_of(peer(command));
  ASSERT_EQ(files.size(), formats.size());
  for (std::size_t file = 0; file < files.size(); ++file) {
    EXPECT_EQ(files[file].at("profile"), "ros2");
    EXPECT_EQ(files[file].at("chunks"), 3);
    EXPECT_EQ(files[file].at("messages"), 15);
    for (const char* reader : {"indexed", "streamed", "rosbags"})
      expect_numbered_images(files[file].at(reader), formats[file], 3);
  }
}

TEST_F(Peers, TheyReadOurCalibrationAndNotes) {
  const TestRig rig;
  const std::string frame = write("frame.pgm", Samples::noise({{40, 30}}).pgm());
  const std::string calibration = write("rig.yml", rig.opencv());
  ASSERT_EQ(run_stereoscope({"record", frame, frame, "--calib", calibration, "--binning", "16",
                             "--unit", "cm", "-o", path("a.mcap")})
                .status,
            0);
  const json file = result_of(peer({"read", path("a.mcap")})).at(0);
  EXPECT_EQ(file.at("attachments").at(calibration), rig.opencv());
  EXPECT_EQ(file.at("metadata").at("stereoscope").at("version"), "1");
  const json& topics = file.at("rosbags");
  EXPECT_EQ(topics.at("/stereoscope/pair").at(0).at("options").at("binning"), "16");
  const json& info = topics.at("/stereo/right/camera_info").at(0);
  EXPECT_EQ(info.at("width"), 40);
  EXPECT_EQ(info.at("model"), "plumb_bob");
  EXPECT_EQ(info.at("d"), json(rig.distortions[1]));
  EXPECT_DOUBLE_EQ(info.at("k").at(0), rig.matrices[1](0, 0) / 16);
  EXPECT_NEAR(info.at("r").at(1), rig.rectification()[1].at<double>(0, 1), 1e-9);
  EXPECT_NEAR(info.at("p").at(3), rig.rectification()[3].at<double>(0, 3) / 16 / 100, 1e-6);
  EXPECT_EQ(topics.at("/stereoscope/pair").at(0).at("options").at("unit"), "cm");
  for (const char* topic : {"left/camera_info", "left/image_raw", "right/image_raw"})
    EXPECT_EQ(topics.at(std::string("/stereo/") + topic).at(0).at("frame"), info.at("frame"));
}

TEST_F(Peers, WeReadEveryLayoutAndEncodingOfTheirs) {
  write_bags();
  int bags = 0;
  for (const auto& bag : fs::directory_iterator(path("bags"))) {
    SCOPED_TRACE(bag.path());
    EXPECT_TRUE(is_recording(bag.path().string()));
    std::vector<Played> pairs;
    EXPECT_THAT(log_of([&] { pairs = play_all(bag.path().string()); }),
                AllOf(HasSubstr("1 of 7 frames left out"), Not(HasSubstr("damaged")),
                      Not(HasSubstr("cut short"))));
    EXPECT_EQ(numbers_of(pairs), first_numbers(bag_pairs));
    EXPECT_EQ(pairs.at(0).note.skew, std::chrono::microseconds(1));
    const bool gbrg = bag.path().filename().string().starts_with("bayer_gbrg");
    EXPECT_EQ(pairs.at(0).eyes[1].format.pattern == Pattern::gbrg, gbrg);
    ++bags;
  }
  EXPECT_EQ(bags, 30);
}

TEST_F(Peers, TheirCameraInfoRectifiesAndTopicsChoose) {
  write_bags();
  const json info = result_of(run_stereoscope({"info", "--json", path("bags/rosbags-NONE")}));
  EXPECT_EQ(info.at("calibration").at("baseline"), 0.125);
  EXPECT_EQ(info.at("source").at("fps"), 20);
  ASSERT_EQ(
      run_stereoscope({"export", path("bags/mono8-png.mcap"), "--engine", "cpu", "-o", path("out")})
          .status,
      0);
  const cv::Mat1b rectified = cv::imread(path("out/right_000005.png"), cv::IMREAD_GRAYSCALE);
  EXPECT_EQ(rectified(3, 10), numbered({{32, 24}}, 5, 1).values.at(3 * 32 + 12));

  const Outcome doubt = run_stereoscope({"info", path("two-rigs.mcap")});
  EXPECT_EQ(doubt.status, 1);
  EXPECT_THAT(doubt.err, AllOf(HasSubstr("--topics"), HasSubstr("/rear/right/image_raw")));
  const json chosen =
      result_of(run_stereoscope({"info", "--json", path("two-rigs.mcap"), "--topics",
                                 "rear/left/image_raw,/rear/right/image_raw"}));
  EXPECT_EQ(chosen.at("source").at("left").at("container"), "/rear/left/image_raw");
}

TEST_F(Peers, TheirCopyOfOursPlaysAsABag) {
  ASSERT_EQ(
      peer({"copy", write_recording(path("ours.mcap"), {{8, 4}}, 9), path("copy.mcap")}).status, 0);
  EXPECT_EQ(numbers_of(play_all(path("copy.mcap"))), first_numbers(9));
}

TEST_F(Peers, TheirDamagedBagsPlayOn) {
  write_bags();
  for (const char* layout : {"NONE-indexed", "LZ4-bare", "ZSTD-indexed", "unchunked-bare"}) {
    SCOPED_TRACE(layout);
    const std::string whole = read_file(path(fmt::format("bags/{}.mcap", layout)));
    const bool indexed = std::string_view(layout).ends_with("indexed");
    std::vector<std::size_t> numbers;
    const std::string cut =
        write("cut.mcap", whole.substr(0, whole.size() * (indexed ? 5 : 8) / 10));
    EXPECT_THAT(log_of([&] { numbers = numbers_of(play_all(cut)); }), HasSubstr("is cut short"));
    EXPECT_EQ(numbers, first_numbers(numbers.size()));
    EXPECT_LT(numbers.size(), bag_pairs);

    // The third image's record, or its chunk, loses its way to the next.
    const std::string image = numbered({{32, 24}}, 2, 0).bytes();
    std::string holed = whole;
    const std::size_t at = std::min(holed.find(image), holed.size() * (indexed ? 4 : 6) / 10);
    holed.erase(at, 200);
    std::vector<Played> pairs;
    EXPECT_THAT(log_of([&] { pairs = play_all(write("holed.mcap", holed)); }),
                HasSubstr("is damaged"));
    EXPECT_GE(numbers_of(pairs).size(), 2);
    EXPECT_EQ(numbers_of(pairs).back(), bag_pairs - 1);
  }
}

TEST(BagTopics, NamesTellTheEyes) {
  const auto chosen = [](const Words& topics) { return choose_image_topics(topics, {}, "bag"); };
  EXPECT_THAT(chosen({"/s/right/image_raw", "/s/left/image_rect", "/s/right/image_rect",
                      "/s/left/image_raw", "/s/left/image_raw/compressed",
                      "/s/right/image_raw/compressed", "/s/depth/image"}),
              ElementsAre("/s/left/image_raw", "/s/right/image_raw"));
  EXPECT_THAT(chosen({"/cam1/image_raw", "/cam0/image_raw"}),
              ElementsAre("/cam0/image_raw", "/cam1/image_raw"));
  EXPECT_THAT(
      chosen({"/d/color/image_raw", "/d/infra2/image_rect_raw", "/d/infra1/image_rect_raw"}),
      ElementsAre("/d/infra1/image_rect_raw", "/d/infra2/image_rect_raw"));
  EXPECT_THAT(chosen({"/a_right", "/b"}), ElementsAre("/b", "/a_right"));
  EXPECT_THAT(chosen({"/cam/image_raw", "/cam/image_raw/compressed"}),
              ElementsAre("/cam/image_raw"));
  EXPECT_THAT(error_of([&] {
                chosen({"/cam0/image", "/cam1/image", "/cam2/image"});
              }),
              HasSubstr("--topics"));
  EXPECT_EQ(camera_info_topic_for("/l/image_raw/compressed", {"/camera_info", "/l/camera_info"}),
            "/l/camera_info");
  EXPECT_TRUE(is_rectified_topic("/left/image_rect_color"));
  EXPECT_FALSE(is_rectified_topic("/direct/image_raw"));
}

TEST(BagImages, JpegAndYuvKeepTheirColoursAndShortDataIsRefused) {
  std::string room;
  const auto expect_red = [](const RawView& frame) {
    EXPECT_EQ(frame.format.pattern, Pattern::rgb);
    EXPECT_GT(frame.data[0], 245);
    EXPECT_LT(frame.data[1] + frame.data[2], 10);
  };
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", cv::Mat3b(8, 8, {0, 0, 255}), jpeg);
  const std::string bytes(jpeg.begin(), jpeg.end());
  expect_red(ros::to_frame(ros::CompressedImage{"rgb8; jpeg compressed bgr8", bytes}, room));
  std::string uyvy;
  for (int group = 0; group < 8; ++group) uyvy += "\x5A\x51\xF0\x51";
  expect_red(ros::to_frame({4, 4, "yuv422", false, 8, uyvy}, room));
  EXPECT_THAT(error_of([&] {
                ros::to_frame({5, 4, "yuv422", false, 8, uyvy}, room);
              }),
              HasSubstr("does not fit"));
  EXPECT_THAT(error_of([&] {
                ros::to_frame({4, 4, "32FC1", false, 16, uyvy}, room);
              }),
              HasSubstr("32FC1"));
}

}  // namespace
}  // namespace stereoscope::test
