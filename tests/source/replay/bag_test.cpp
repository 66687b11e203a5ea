// Other programs' bags, as they really come: faulty stamps and odd compression.
#include <opencv2/imgcodecs.hpp>

#include "io/mcap/compression.hpp"
#include "io/mcap/writer.hpp"
#include "io/ros/ros_images.hpp"
#include "support/recordings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

class UntidyBags : public testing::Test, public Folder {
 protected:
  static constexpr std::size_t pairs = 24;

  void SetUp() override {
    SKIP_FOR(python_.empty() ? "STEREOSCOPE_PEER_PYTHON names no Python with mcap and rosbags"
                             : "");
  }

  void write_bags() {
    const Outcome outcome = run({python_, "-B", in_tests("peers/untidy_bags.py"), path()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  std::string python_ = setting("STEREOSCOPE_PEER_PYTHON");
};

TEST_F(UntidyBags, FaultyStampsKeepEveryPartnerAndAChangedCameraInfoIsFollowed) {
  write_bags();
  for (const auto& [name, words] : {std::pair{"ahead", "0.400 s ahead"},
                                    {"uptime", "clock"},
                                    {"repeated", "showing"},
                                    {"some-empty", "1 of 24 frames have an empty stamp"},
                                    {"all-empty", "logged"},
                                    {"whole-seconds", "logged"}}) {
    SCOPED_TRACE(name);
    std::vector<Played> played;
    const std::string bag = path(name + std::string(".mcap"));
    EXPECT_THAT(log_of([&] { played = play_all(bag); }), HasSubstr(words));
    ASSERT_EQ(numbers_of(played), first_numbers(pairs));
    EXPECT_EQ(played.back().note.time - played.front().note.time, 23 * 50ms);
    EXPECT_LE(std::chrono::abs(played.back().note.skew), 1ms);
  }

  for (const std::string name : {"moved", "moved-unstamped"}) {
    const Outcome outcome =
        run_stereoscope({"export", path(name + ".mcap"), "--engine", "cpu", "-o", path(name)});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (const auto& [pair, shift] : {std::pair{0, 2}, {9, 2}, {10, 3}, {23, 3}}) {
      const cv::Mat1b shown =
          cv::imread(path(fmt::format("{}/right_{:06}.png", name, pair)), cv::IMREAD_GRAYSCALE);
      EXPECT_EQ(shown(3, 10), numbered({{32, 24}}, pair, 1).values.at(3 * 32 + 10 + shift))
          << name << pair;
    }
  }
}

std::string encoded(const std::string& extension, const cv::Mat& picture) {
  std::vector<std::uint8_t> bytes;
  cv::imencode(extension, picture, bytes);
  return {bytes.begin(), bytes.end()};
}

TEST(BagImages, OnlyAMosaicThatWasNotConvertedIsOne) {
  std::string room;
  const cv::Mat1b grey(16, 16, 90);
  for (const auto& [format, pattern] :
       {std::pair{"bayer_rggb8; jpeg compressed mono8", Pattern::mono},
        {"bayer_rggb16; jpeg compressed mono8", Pattern::mono},
        {"bayer_grbg8; jpeg compressed ", Pattern::grbg},
        {"bayer_gbrg8; png compressed bayer_gbrg8", Pattern::gbrg},
        {"bayer_bggr8; png compressed", Pattern::bggr},
        {"jpeg", Pattern::mono},
        {"", Pattern::mono}}) {
    const std::string bytes =
        encoded(std::string_view(format).find("png") == std::string::npos ? ".jpg" : ".png", grey);
    EXPECT_EQ(ros::to_frame(ros::CompressedImage{format, bytes}, room).format.pattern, pattern)
        << format;
  }
  const std::string colour = encoded(".png", cv::Mat3b(8, 8, {10, 20, 30}));
  const auto first_pixel = [&](std::string_view format) {
    const RawView frame = ros::to_frame(ros::CompressedImage{format, colour}, room);
    return std::vector<int>(frame.data, frame.data + 3);
  };
  EXPECT_THAT(first_pixel("bayer_rggb8; png compressed bgr8"), ElementsAre(30, 20, 10));
  EXPECT_THAT(first_pixel("rgb8; png compressed rgb8"), ElementsAre(10, 20, 30));
}

TEST(BagImages, ADamagedOrHugeJpegIsRefusedAndTheHugeOneTakesNoRoom) {
  cv::Mat1b noise(64, 64);
  cv::randu(noise, 0, 255);
  std::string jpeg = encoded(".jpg", noise);
  std::string room;
  const auto error_for = [&](const std::string& bytes) {
    return error_of([&] { ros::to_frame(ros::CompressedImage{"jpeg", bytes}, room); });
  };
  std::string huge = jpeg;
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "N N ");  // 20000, twice.
  EXPECT_THAT(error_for(huge), HasSubstr("20000x20000"));
  EXPECT_TRUE(room.empty());
  EXPECT_THAT(error_for(jpeg.substr(0, jpeg.size() / 2)), HasSubstr("'jpeg'"));
  EXPECT_THAT(error_for(jpeg.erase(jpeg.size() / 2, 600)), HasSubstr("'jpeg'"));
}

TEST(BagImages, APackedMessageIsJudgedByItsFieldsBeforeItIsUnpacked) {
  const Folder folder;
  const std::string zeros(1 << 20, '\0');
  const auto error_for = [&](std::uint32_t side) {
    const std::string head =
        ros::serialize_head({1}, {side, side, "mono8", false, side, zeros.substr(0, 64)});
    std::string room;
    const mcap::Payload message{
        mcap::compress(mcap::Compression::zstd, mcap::Payload{head, zeros}, room)};
    NewFile file(folder.path("a.mcap"), IfExists::replace);
    mcap::Writer writer(file, "ros2", "", {ros::make_topic("/image", ros::image_type)}, {});
    writer.add_chunk(1, {&message, 1});
    writer.finish();
    file.publish();
    return error_of([&] { play_all(file.path().string()); });
  };
  EXPECT_THAT(error_for(30'000), HasSubstr("30000x30000"));
  EXPECT_THAT(error_for(8), HasSubstr("unpacks to more than"));
}

}  // namespace
}  // namespace stereoscope::test
