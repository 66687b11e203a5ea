#include <thread>

#include "source/player.hpp"
#include "source/stored/file_reader.hpp"
#include "source/stored/frame_matching.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

std::vector<Match> match(const std::vector<std::string>& left,
                         const std::vector<std::string>& right) {
  return match_frames({"left", left.size(), left}, {"right", right.size(), right});
}

std::string grey_frame(int value) { return Samples::flat({{8, 4}}, value, value, value).pgm(); }

int first_sample(const FramePair& pair, std::size_t eye) { return *pair.eyes.at(eye).view().data; }

TEST(Matching, AMissingFrameIsReportedAndShiftsNothing) {
  std::vector<Match> matches;
  EXPECT_THAT(log_of([&] {
                matches = match({"left_1", "left_2", "left_3"}, {"right_001", "right_003"});
              }),
              HasSubstr("left_2"));
  EXPECT_THAT(matches, ElementsAre(Match{0, 0}, Match{2, 1}));
}

TEST(Matching, TimesInNamesPairWithTheNearest) {
  EXPECT_THAT(match({"1403715273262142976", "1403715273312143104", "1403715273362142976"},
                    {"1403715273313000000", "1403715273361000000", "1403715273412000000"}),
              ElementsAre(Match{1, 0}, Match{2, 1}));
}

TEST(Matching, ACamerasNumberIsNotAFrames) {
  EXPECT_THAT(match({"cam0_7", "cam0_8"}, {"cam1_8", "cam1_9"}), ElementsAre(Match{1, 0}));
  EXPECT_THAT(match({"7_cam0", "8_cam0"}, {"8_cam1", "9_cam1"}), ElementsAre(Match{1, 0}));
}

TEST(Matching, UnrelatedNamesOfUnequalCountAreRefused) {
  EXPECT_THAT(error_of([] { match({"a", "b", "c"}, {"x", "y"}); }), HasSubstr("Number them alike"));
}

class Capture : public testing::Test, public Folder {
 protected:
  /// Frames whose samples are their numbers.
  std::unique_ptr<PairReader> numbered(int count) {
    for (int i = 0; i < count; ++i) write(fmt::format("{}.pgm", i), grey_frame(i));
    return open_files({path()}, {});
  }

  static std::vector<int> take_all(Player& player) {
    std::vector<int> taken;
    for (; !player.finished(); std::this_thread::yield()) {
      if (const std::optional<FramePair> pair = player.take())
        taken.push_back(first_sample(*pair, 0));
    }
    return taken;
  }
};

TEST_F(Capture, OneSourceSplitsThreeWays) {
  const std::string file =
      write("both.pgm", Samples::of({{8, 8}}, [](int x, int y) { return 10 * y + x; }).pgm() +
                            Samples::flat({{8, 8}}, 0, 99, 0).pgm());
  for (const auto& [split, right] :
       {std::pair{Split::side_by_side, 4}, {Split::top_bottom, 40}, {Split::alternate, 99}}) {
    const std::unique_ptr<PairReader> reader = open_files({file}, {.split = split});
    FramePool pool(reader->info().buffer_bytes, 1);
    const FramePair pair = reader->read(0, pool.acquire());
    EXPECT_EQ(first_sample(pair, 0), 0);
    EXPECT_EQ(first_sample(pair, 1), right);
  }
}

TEST_F(Capture, DatasetFoldersPairByTheirData) {
  for (const int number : {0, 1, 2})
    write(fmt::format("image_02/data/{:010}.pgm", number), grey_frame(number));
  for (const int number : {0, 2})
    write(fmt::format("image_03/data/{:010}.pgm", number), grey_frame(number));
  write("image_02/timestamps.txt", "");
  const std::unique_ptr<PairReader> reader = open_files({path("image_02"), path("image_03")}, {});
  FramePool pool(reader->info().buffer_bytes, 1);
  const FramePair pair = reader->read(1, pool.acquire());
  EXPECT_EQ(first_sample(pair, 0), 2);
  EXPECT_EQ(first_sample(pair, 1), 2);
  EXPECT_EQ(reader->info().unpaired_frames, 1);
}

TEST_F(Capture, UnpacedPlayLoopsAndLosesNothingInAPoolOfTwo) {
  const std::unique_ptr<PairReader> reader = numbered(3);
  FramePool pool(reader->info().buffer_bytes, 2);
  Player player(*reader, {.loop = true, .limit = 7});
  player.start(pool, [] {});
  EXPECT_THAT(take_all(player), ElementsAre(0, 1, 2, 0, 1, 2, 0));
}

TEST_F(Capture, TheNewestPairWinsWhileTheDisplayStalls) {
  const std::unique_ptr<PairReader> reader = numbered(20);
  FramePool pool(reader->info().buffer_bytes, 2);
  Player player(*reader, {.fps = 2000});
  player.start(pool, [] {});
  while (player.counters().delivered < 20) std::this_thread::yield();
  EXPECT_THAT(take_all(player), ElementsAre(19));
  EXPECT_EQ(player.counters().drops.at("superseded"), 19);
}

TEST_F(Capture, ADamagedFileIsCountedAndTheRestPlay) {
  const std::unique_ptr<PairReader> reader = numbered(3);
  write("1.pgm", "P5 8 4 255 short");
  FramePool pool(reader->info().buffer_bytes, 2);
  Player player(*reader, {});
  player.start(pool, [] {});
  EXPECT_THAT(take_all(player), ElementsAre(0, 2));
  EXPECT_EQ(player.counters().drops.at("unreadable"), 1);
}

}  // namespace
}  // namespace stereoscope::test
