// Times in names, and pairing by time.
#include <numeric>

#include "io/frames/name_times.hpp"
#include "source/stored/frame_matching.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;
using Numbers = std::vector<std::int64_t>;

constexpr std::int64_t ms = 1'000'000;
constexpr std::int64_t in_2023 = 1'700'000'000'000 * ms;
/// date -u -d '2024-05-01 12:00' +%s
constexpr std::int64_t may_noon = 1'714'564'800'000 * ms;

/// In milliseconds after `origin`; empty if they are not times.
std::vector<double> times_of(const Words& names, std::int64_t origin = 0) {
  std::vector<double> found;
  if (const std::optional<NameTimes> named = times_in_names(names)) {
    for (const std::optional<Duration>& time : named->times)
      found.push_back(time ? static_cast<double>(time->count() - origin) / ms : -1);
  }
  return found;
}

TEST(NameTimes, SinceTheEpochInAnyUnit) {
  for (const Words& names : std::vector<Words>{
           {"1700000000.05", "1700000000.1", "1700000001"},
           {"cam0_1700000000.050000", "cam0_1700000000.100000", "cam0_1700000001.000000"},
           {"1700000000050", "1700000000100", "1700000001000"},
           {"1700000000050000_l", "1700000000100000_l", "1700000001000000_l"},
           {"1700000000050000000", "1700000000100000000", "1700000001000000000"},
           {"1700000000_050000000", "1700000000_100000000", "1700000001_000000000"},
           {"1700000000_50000000", "1700000000_100000000", "1700000001_0"},
           {"1700000000.50000000", "1700000000.100000000", "1700000001.0"},
           {"1700000000-50", "1700000000-100", "1700000001-0"},
           {"20240501_120000_7_1700000000.05", "20240501_120000_8_1700000000.1",
            "20240501_120000_9_1700000001.0"}}) {
    EXPECT_THAT(times_of(names, in_2023), ElementsAre(50, 100, 1000)) << names[0];
  }
  EXPECT_EQ(times_in_names({"1403715273262142976"}).value().times[0],
            Duration(1403715273262142976));
}

TEST(NameTimes, DatesInTheUsualForms) {
  for (const Words& names : std::vector<Words>{
           {"20240501_115959_967", "20240501_120000_000", "20240501_120000_033"},
           {"IMG_20240501115959967", "IMG_20240501120000000", "IMG_20240501120000033"},
           {"20240501T115959.967Z", "20240501T120000Z", "20240501T120000.033Z"},
           {"2024-05-01 11:59:59.967000", "2024-05-01 12:00:00", "2024-05-01 12:00:00.033000"},
           {"2024-05-01T13:59:59.967+02:00", "2024-05-01T14:00:00.000+02:00",
            "2024-05-01T14:00:00.033+02:00"},
           {"2024-5-1_11-59-59-967", "2024-5-1_12-0-0-0", "2024-5-1_12-0-0-33"}}) {
    EXPECT_THAT(times_of(names, may_noon), ElementsAre(-33, 0, 33)) << names[0];
  }
  EXPECT_THAT(times_of({"20240501_120000_001", "20240501_120007_002"}, may_noon),
              ElementsAre(0, 7000));
}

TEST(NameTimes, FromAnOriginOfTheirOwn) {
  for (const Words& names : std::vector<Words>{{"t_1.95", "t_2.0", "t_2.05"},
                                               {"1950000000", "2000000000", "2050000000"},
                                               {"1_950000000", "2_000000000", "2_050000000"},
                                               {"1950ms", "2000ms", "2050ms"},
                                               {"00-00-01.950", "00-00-02.000", "00-00-02.050"}}) {
    EXPECT_THAT(times_of(names), ElementsAre(1950, 2000, 2050)) << names[0];
  }
  EXPECT_THAT(times_of({"23-59-59_980", "00-00-00_020", "00-00-00_060"}, 86'400'000 * ms),
              ElementsAre(-20, 20, 60));
}

TEST(NameTimes, CountersAndSettingsAreNotTimes) {
  for (const Words& names : std::vector<Words>{
           {"frame1", "frame2", "frame10"},
           {"0000000000", "0000000001", "0000000002"},
           {"1000000001", "1000000002", "1000000003"},
           {"2024050101", "2024050102", "2024050103"},
           {"1700000000001", "1700000000002", "1700000000003"},
           {"20240501_120000_001", "20240501_120000_002", "20240501_120000_003"},
           {"20240501_120000_000010", "20240501_120000_000020", "20240501_120000_000030"},
           {"1700000000_0001", "1700000000_0002", "1700000000_0003"},
           {"1.8", "1.9", "1.10", "1.11"},
           {"cam0.0001", "cam0.0002", "cam0.0003"},
           {"000010_001", "000020_001", "000030_001"},
           {"step_5000", "step_10000", "step_15000"},
           {"gain_1.5", "gain_2.0", "gain_2.5"},
           {"exposure_10ms", "exposure_20ms", "exposure_30ms"},
           {"IMG_48213377", "IMG_51200934", "IMG_90021876"}}) {
    EXPECT_THAT(times_of(names), ElementsAre()) << names[0];
  }
}

/// Frames with these numbers, 50 ms apart, on a clock that is `ahead`.
FrameLabels eye(const Numbers& numbers, double ahead = 0, std::optional<double> delay = {}) {
  FrameLabels labels{"eye", numbers.size()};
  for (const std::int64_t number : numbers) {
    const double taken = 0.05 * static_cast<double>(number);
    labels.seconds.push_back(taken + ahead);
    if (delay) labels.arrivals.push_back(taken + *delay);
  }
  return labels;
}

Numbers run_of(std::int64_t first, std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// Expects `pairs` matches, each of two frames with one number. Gives the log.
std::string expect_true_pairs(const Numbers& left, const FrameLabels& left_labels,
                              const Numbers& right, const FrameLabels& right_labels,
                              std::size_t pairs) {
  return log_of([&] {
    const std::vector<Match> matches = match_frames(left_labels, right_labels);
    EXPECT_EQ(matches.size(), pairs);
    for (const Match& match : matches) ASSERT_EQ(left.at(match[0]), right.at(match[1]));
  });
}

TEST(TimeMatching, RepeatedStampsKeepTheirPartners) {
  const Numbers all = run_of(0, 7);
  const FrameLabels repeating = eye({0, 1, 1, 2, 3, 3, 4});
  EXPECT_EQ(expect_true_pairs(all, repeating, all, repeating, 7), "");
  EXPECT_EQ(expect_true_pairs(all, eye({0, 1, 1, 3, 4, 4, 6}), all, eye(all), 7), "");
}

TEST(TimeMatching, ArrivalsShowAClockThatDiffers) {
  const Numbers all = run_of(0, 60);
  for (const double ahead : {0.41, 0.07, 0.11, 37.0, -1e9}) {
    EXPECT_THAT(expect_true_pairs(all, eye(all, 0, 0.005), all, eye(all, ahead, 0.006), 60),
                HasSubstr("clock"))
        << ahead;
  }
  double offset = 0;
  log_of([&] { match_frames(eye(all, 0, 0.005), eye(all, 0.41, 0.006), &offset); });
  EXPECT_NEAR(offset, 0.41, 1e-9);
}

TEST(TimeMatching, ALateCameraIsNoClockThatDiffers) {
  const Numbers all = run_of(0, 60);
  EXPECT_EQ(expect_true_pairs(all, eye(all, 0, 0.005), all, eye(all, 0, 0.05), 60), "");
  const Numbers later = run_of(8, 60);
  EXPECT_THAT(expect_true_pairs(all, eye(all, 0, 0.005), later, eye(later, 0, 0.006), 52),
              Not(HasSubstr("clock")));
}

TEST(TimeMatching, WithoutArrivalsSharedGapsShowTheClocks) {
  const Numbers gaps{0, 1, 2, 3, 7, 8, 9, 10, 11, 12, 15, 16, 17, 18, 19, 20, 21, 22};
  const Numbers but_first(gaps.begin() + 1, gaps.end());
  for (const double ahead : {0.1, 0.37, -0.2, 3600.0}) {
    EXPECT_THAT(expect_true_pairs(gaps, eye(gaps), but_first, eye(but_first, ahead), 17),
                HasSubstr("clock"))
        << ahead;
  }
}

TEST(TimeMatching, ASteadyStreamThatIsLaterIsDoubted) {
  const Numbers all = run_of(0, 60);
  const Numbers later = run_of(8, 60);
  EXPECT_THAT(expect_true_pairs(all, eye(all), later, eye(later), 52), HasSubstr("clock"));
}

TEST(TimeMatching, ACounterHoldsUnlessTheTimesShowThatItSlipped) {
  const auto counted = [](FrameLabels labels) {
    for (std::size_t i = 0; i < labels.count; ++i) labels.names.push_back(std::to_string(i));
    return labels;
  };
  const Numbers all = run_of(0, 8);
  const Numbers lacking{0, 1, 2, 4, 5, 6, 7};
  expect_true_pairs(all, counted(eye(all)), lacking, counted(eye(lacking)), 7);
  EXPECT_EQ(expect_true_pairs(all, counted(eye(all)), all, counted(eye(all, 0.03)), 8), "");
}

TEST(TimeMatching, TheRateIgnoresRoundingGapsAndRepeats) {
  EXPECT_NEAR(frame_rate({0, 0.033, 0.067, 0.1, 0.1, 2, 2.033, 2.067, 2.1}).value(), 30, 1e-6);
  EXPECT_EQ(frame_rate({1, 1, 1}), std::nullopt);
}

}  // namespace
}  // namespace stereoscope::test
