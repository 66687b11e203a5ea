// Names that only might be times leave natural order and pairing by name alone.
#include "io/frames/name_times.hpp"
#include "source/stored/frame_matching.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;

/// In milliseconds after the first name's; empty if they are not times.
std::vector<double> doubted_times(const Words& names) {
  std::vector<double> found;
  if (const std::optional<NameTimes> named = times_in_names(names)) {
    for (const std::optional<Duration>& time : named->times)
      found.push_back(to_milliseconds(time.value() - named->times[0].value()));
  }
  return found;
}

TEST(NameDoubts, TakesDaysAndMeasuresGiveNoTimes) {
  for (const Words& names : std::vector<Words>{
           {"take1_0.00", "take1_0.05", "take2_0.00", "take2_0.05"},
           {"a_0ms", "a_40ms", "a_80ms", "b_0ms", "b_40ms", "b_80ms"},
           {"240501_150000_100", "240501_150000_200", "240502_090000_100"},
           {"01-05-2024_15-00-00.100", "01-05-2024_15-00-00.200", "02-05-2024_09-00-01.100"},
           {"scene0_5.6", "scene1_2.8", "scene2_4.0"},
           {"f2.8", "f4.0", "f5.6"},
           {"1.5m", "2.0m", "5.5m"},
           {"0_20240501_120000", "1_20240501_120000", "2_20240501_120001", "3_20240501_120001"},
           {"20240501_120000_001", "20240501_120000_002", "20240501_120000_004"}}) {
    EXPECT_THAT(doubted_times(names), ElementsAre()) << names[0];
  }
}

TEST(NameDoubts, ACounterAfterADateIsNoTimeOfDay) {
  for (const auto& [first, last] : {std::pair(1, 8), {0, 59}, {1, 75}, {101, 165}}) {
    Words names;
    for (int i = first; i <= last; ++i) names.push_back(fmt::format("20240501_{:06}", i));
    EXPECT_FALSE(times_in_names(names)) << last;
  }
  EXPECT_THAT(doubted_times({"20240501_000058", "20240501_000059", "20240501_000100"}),
              ElementsAre(0, 1000, 2000));
}

TEST(NameDoubts, EyesAndCountersBeforeATimeKeepIt) {
  for (const Words& names : std::vector<Words>{
           {"left_0.0", "left_1.0", "right_0.0", "right_1.0"},
           {"cam0_0.0s", "cam0_1.0s", "cam1_0.0s", "cam1_1.0s"},
           {"0_imgL_0.5ms", "1_imgL_1000.5ms", "0_imgR_0.5ms", "1_imgR_1000.5ms"},
           {"L_20240501_120000", "L_20240501_120001", "R_20240501_120000", "R_20240501_120001"}}) {
    EXPECT_THAT(doubted_times(names), ElementsAre(0, 1000, 0, 1000)) << names[0];
  }
  EXPECT_THAT(doubted_times({"9_0.05", "10_0.1", "11_0.15"}), ElementsAre(0, 50, 100));
}

TEST(NameDoubts, TheAfternoonFollowsTheMorning) {
  EXPECT_THAT(doubted_times({"2024-05-01 at 11.59.59 AM", "2024-05-01 at 12.00.00 PM",
                             "2024-05-01 at 1.00.00 PM", "2024-05-02 at 12.00.00 a.m."}),
              ElementsAre(0, 1000, 3'601'000, 43'201'000));
}

TEST(NameDoubts, EyesAMillisecondApartAreNoCounter) {
  EXPECT_THAT(doubted_times(
                  {"1700000000.000_0", "1700000000.001_1", "1700000000.050_0", "1700000000.051_1"}),
              ElementsAre(0, 1, 50, 51));
}

TEST(NameDoubts, NamesPairFramesThatRepeatATime) {
  const auto lacking = [](int lost) {
    FrameLabels labels{"eye", 7};
    for (int i = 0; i < 8; ++i) {
      if (i == lost) continue;
      const int tenths = i / 2;
      labels.names.push_back(fmt::format("{}_1700000000.{}00", i, tenths));
      labels.seconds.push_back(0.1 * tenths);
    }
    return labels;
  };
  const FrameLabels left = lacking(2);
  const FrameLabels right = lacking(3);
  std::vector<Match> matches;
  EXPECT_THAT(log_of([&] { matches = match_frames(left, right); }), HasSubstr("no partner"));
  EXPECT_EQ(matches.size(), 6U);
  for (const Match& match : matches) EXPECT_EQ(left.names[match[0]], right.names[match[1]]);
}

}  // namespace
}  // namespace stereoscope::test
