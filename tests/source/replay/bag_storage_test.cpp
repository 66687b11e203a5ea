// ROS 1, SQLite, split and packed bags, as Python's rosbags writes them.
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "support/recordings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class BagStorages : public testing::Test, public Folder {
 protected:
  static constexpr std::size_t pairs = 24;

  void SetUp() override {
    SKIP_FOR(setting("STEREOSCOPE_PEER_PYTHON").empty()
                 ? "STEREOSCOPE_PEER_PYTHON names no Python with rosbags"
                 : "");
  }

  void write_bags(const std::string& kind) {
    const Outcome outcome = run({setting("STEREOSCOPE_PEER_PYTHON"), "-B",
                                 in_tests("peers/bag_storages.py"), kind, path()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// The numbers of the pairs that play, each of which must have its pixels and times.
  std::vector<std::size_t> play(const std::string& bag) {
    std::vector<Played> played;
    log_ = log_of([&] { played = play_all(bag); });
    std::vector<std::size_t> numbers = numbers_of(played);
    for (std::size_t i = 0; i < played.size(); ++i) {
      const Duration stamp = 1'700'000'000s + 50ms * static_cast<int>(numbers[i] + 1);
      const PairNote& note = played[i].note;
      EXPECT_EQ(note.time, TimePoint(stamp));
      EXPECT_EQ(note.stamps[1].device_time, stamp + 1us);
      EXPECT_EQ(note.stamps[1].arrival, TimePoint(stamp + 1us + 50ms + 7ns));
    }
    return numbers;
  }

  [[nodiscard]] std::size_t files() const {
    return std::distance(fs::recursive_directory_iterator(path()), {});
  }

  std::string log_;
};

TEST_F(BagStorages, EachGivesItsPixelsTimesAndCameraInfo) {
  write_bags("whole");
  const std::size_t files_before = files();
  std::vector<std::string> bags{path("ros1-split/take_*.bag")};
  for (const auto& bag : fs::directory_iterator(path())) bags.push_back(bag.path().string());
  EXPECT_EQ(bags.size(), 15);
  for (const std::string& bag : bags) {
    // Windows allows no such name.
    if (bag.find('?') != std::string::npos && !on_linux()) continue;
    SCOPED_TRACE(bag);
    EXPECT_TRUE(is_recording(bag));
    EXPECT_EQ(play(bag), first_numbers(pairs));
    EXPECT_THAT(log_, AllOf(HasSubstr("1 of 25 frames left out"), Not(HasSubstr("damaged")),
                            Not(HasSubstr("cut short"))));
  }
  for (const char* bag : {"ros1-bz2.bag", "sqlite-MESSAGE", "packed-split"}) {
    const nlohmann::json info = result_of(run_stereoscope({"info", "--json", path(bag)}));
    EXPECT_EQ(info.at("calibration").at("baseline_m"), 0.125) << bag;
    EXPECT_EQ(info.at("source").at("fps"), 20) << bag;
  }
  EXPECT_EQ(files(), files_before);

  const nlohmann::json halves =
      result_of(run_stereoscope({"info", "--json", path("ros1-lz4.bag"), "--topics",
                                 "/left/image_raw", "--split", "side-by-side"}));
  EXPECT_EQ(halves.at("source").at("right").at("size"), "16x24");
}

TEST_F(BagStorages, AKilledRecordersBagPlays) {
  write_bags("unclosed");
  EXPECT_EQ(play(path("None.bag.active")), first_numbers(pairs));
  EXPECT_THAT(log_, HasSubstr("is cut short. Playing"));
  // The chunk that was being packed is lost, and it holds two pairs at most.
  const std::vector<std::size_t> packed = play(path("lz4.bag.active"));
  EXPECT_THAT(log_, HasSubstr("is cut short"));
  EXPECT_EQ(packed, first_numbers(packed.size()));
  EXPECT_GE(packed.size(), pairs - 4);

  EXPECT_EQ(play(path("killed")), first_numbers(pairs));
  const std::size_t files_before = files();
  EXPECT_EQ(play(path("closed")), first_numbers(pairs));
  EXPECT_EQ(files(), files_before);
}

TEST_F(BagStorages, DamageCostsOnlyItsOwnPairs) {
  write_bags("whole");
  for (const char* name :
       {"ros1-None.bag", "ros1-lz4.bag", "ros1-bz2.bag", "sqlite-large/sqlite-large.db3"}) {
    SCOPED_TRACE(name);
    const std::string whole = read_file(path(name));
    // At odd places, so that some fall inside an image, and inside a database's page.
    for (const std::size_t percent : {53, 61, 67, 74}) {
      const std::vector<std::size_t> numbers =
          play(write("cut", whole.substr(0, whole.size() * percent / 100)));
      EXPECT_THAT(log_, HasSubstr("is cut short"));
      EXPECT_EQ(numbers, first_numbers(numbers.size()));
      EXPECT_GE(numbers.size(), 6);
    }
  }

  const auto expect_hole = [&](const std::string& content) {
    const std::vector<std::size_t> numbers = play(write("holed", content));
    EXPECT_THAT(log_, HasSubstr("is damaged"));
    EXPECT_THAT(numbers.size(), AllOf(testing::Ge(pairs - 5), testing::Lt(pairs)));
    EXPECT_EQ(numbers.back(), pairs - 1);
  };
  const std::string image = numbered({{32, 24}}, 9, 0).bytes();
  const std::string plain = read_file(path("ros1-None.bag"));
  expect_hole(std::string(plain).erase(plain.find(image) + 100, 200));
  expect_hole(std::string(plain).replace(plain.find(image) + 700, 300, 300, '\0'));
  for (const char* name : {"ros1-lz4.bag", "ros1-bz2.bag"}) {
    std::string packed = read_file(path(name));
    expect_hole(packed.erase(packed.find("compression=", packed.size() / 3) + 200, 50));
  }
  std::string database = read_file(path("sqlite-NONE/sqlite-NONE.db3"));
  expect_hole(database.replace(database.find(image) / 4096 * 4096, 4096, 4096, '\0'));

  write("sqlite-split/take_2.db3", "");
  EXPECT_EQ(play(path("sqlite-split")).back(), pairs - 1);
  EXPECT_THAT(log_, HasSubstr("take_2.db3 cannot be read as a bag"));
}

TEST_F(BagStorages, RectifiedFramesGetGeometryAndNoWarp) {
  write_bags("rectified");
  for (const std::string bag : {"sdk.bag", "driver.bag", "driver", "unaligned.bag"}) {
    SCOPED_TRACE(bag);
    const Outcome outcome = run_stereoscope(
        {"export", path(bag), "--engine", "cpu", "--json", "--overwrite", "-o", path("out")});
    const nlohmann::json p2 = result_of(outcome).at("geometry").at("P2");
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
    if (bag == "unaligned.bag") {
      EXPECT_TRUE(p2.is_null());
      EXPECT_THAT(outcome.err, HasSubstr("describes no rectified pair"));
    } else {
      EXPECT_EQ(p2.at(0).at(0), 32);
      EXPECT_NEAR(p2.at(0).at(3), -32 * 0.05, 1e-9);
    }
    const cv::Mat1b shown = cv::imread(path("out/right_000002.png"), cv::IMREAD_GRAYSCALE);
    EXPECT_EQ(std::vector<int>(shown.begin(), shown.end()), numbered({{32, 24}}, 2, 1).values);
  }
}

TEST(BagRefusals, NameTheCauseAndTheRemedy) {
  Folder folder;
  const auto error_for = [&](const std::string& name, const std::string& content) {
    return error_of([&] { play_all(folder.write(name, content)); });
  };
  EXPECT_THAT(error_for("old.bag", "#ROSBAG V1.2\n"), HasSubstr("rosbag fix"));
  EXPECT_THAT(error_for("empty.bag", ""), HasSubstr("holds no ROS Image"));
  EXPECT_THAT(error_for("text.db3", std::string(5000, 'x')), HasSubstr("cannot be read as a bag"));
  // A frame that states 2^60 bytes.
  EXPECT_THAT(error_for("huge.db3.zstd", {"\x28\xB5\x2F\xFD\xC0\x58\0\0\0\0\0\0\0\x10\0\0\0", 17}),
              HasSubstr("Set TMP"));
}

}  // namespace
}  // namespace stereoscope::test
