// Stamps, order and units that look faulty are kept, unless something proves them wrong.
#include "source/replay/bag_times.hpp"
#include "source/stored/stream_positions.hpp"
#include "source/stored/time_matching.hpp"
#include "support/calibrating.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Numbers = std::vector<int>;

/// Frames `first` to `last`, 50 ms apart, stamped `ahead` later and logged `delay` later.
FrameLabels topic(int first, int last, double ahead, double delay) {
  FrameLabels labels{"eye"};
  for (int i = first; i <= last; ++i) {
    labels.seconds.push_back(0.05 * i + ahead);
    labels.arrivals.push_back(0.05 * i + delay);
    ++labels.count;
  }
  return labels;
}

/// `count` pairs, from the left eye's first frame and this one of the right eye.
Matches pairs_from(std::size_t right, std::size_t count) {
  Matches matches;
  for (std::size_t i = 0; i < count; ++i) matches.push_back({i, right + i});
  return matches;
}

TEST(PairingDoubts, ADelayedTopicKeepsItsStamps) {
  for (const int late : {1, 2, 6}) {
    for (const double skew : {0.0, 0.004, -0.015}) {
      const TimeMatches found =
          match_times(topic(late, 29, 0, 0.005), topic(0, 29 - late, skew, 0.009 + 0.05 * late));
      EXPECT_EQ(found.matches, pairs_from(late, 30 - 2 * late)) << late << ' ' << skew;
      EXPECT_EQ(found.offset, 0);
      EXPECT_EQ(found.warning.empty(), skew == 0 && late < 6) << found.warning;
    }
  }
}

TEST(PairingDoubts, ArrivingBeforeItWasTakenShowsAnotherClock) {
  const FrameLabels left = topic(0, 29, 0, 0.005);
  const TimeMatches apart = match_times(left, topic(0, 29, 0.403, 0.006));
  EXPECT_EQ(apart.matches, pairs_from(0, 30));
  EXPECT_NEAR(apart.offset, 0.403, 1e-9);

  EXPECT_EQ(match_times(left, topic(0, 29, 0.4, 0.006)).matches, pairs_from(0, 30));

  // Here one clock that is ahead of the logger's, and a slow camera, would look the same.
  const TimeMatches equal = match_times(topic(8, 29, 0.4, 0.305), topic(0, 21, 0.4, 0.705));
  EXPECT_EQ(equal.matches, pairs_from(8, 14));
  EXPECT_THAT(equal.warning, HasSubstr("may be"));
}

/// Stills with these numbers in their names, and as their seconds if `timed`. Gives the log.
std::string expect_pairs_in_turn(const Numbers& numbers, bool timed, const Matches& expected) {
  FrameLabels frames{"stills", numbers.size()};
  std::vector<FileSpan> files;
  for (const int number : numbers) {
    frames.names.push_back(fmt::format("{}{:02}", timed ? "IMG_20240501_1200" : "f0", number));
    if (timed) frames.seconds.push_back(number);
    files.push_back({frames.names.back(), files.size()});
  }
  return log_of([&] { EXPECT_EQ(match_alternate(frames, files), expected); });
}

TEST(PairingDoubts, NumberedCamerasAreTheEyesHoweverTheirNamesSort) {
  FrameLabels frames{"stills", 6};
  frames.names = {"cam0_0", "cam0_1", "cam0_2", "cam1_0", "cam1_1", "cam1_2"};
  std::vector<FileSpan> files;
  for (const std::string& name : frames.names) files.push_back({name, files.size()});
  EXPECT_EQ(match_alternate(frames, files), (Matches{{0, 3}, {1, 4}, {2, 5}}));
}

TEST(PairingDoubts, GapsBetweenWholePairsKeepThePlainOrder) {
  const Matches four{{0, 1}, {2, 3}, {4, 5}, {6, 7}};
  EXPECT_THAT(expect_pairs_in_turn({0, 3, 6, 9, 15, 18, 21, 24}, true, four),
              HasSubstr("gap before IMG_20240501_120015"));
  EXPECT_THAT(expect_pairs_in_turn({1, 2, 5, 6, 8, 9, 12, 13}, false, four),
              HasSubstr("gap before f008"));
  EXPECT_EQ(expect_pairs_in_turn({1, 2, 5, 6, 7, 8, 13, 14}, false, four), "");
  EXPECT_THAT(expect_pairs_in_turn({0, 1, 2, 4, 5, 7, 8, 9}, false, {{0, 1}, {3, 4}, {6, 7}}),
              HasSubstr("no partner"));
}

/// Of frames that are logged steadily, with these stamps in milliseconds.
std::string log_of_ordering(const Numbers& stamps) {
  constexpr std::int64_t ms = 1'000'000;
  constexpr std::int64_t start = 1'700'000'000'000 * ms;
  std::vector<ImageTopic> eyes{{"/image"}};
  std::vector<BagFrame>& frames = eyes[0].frames;
  for (const int stamp : stamps)
    frames.push_back({nullptr, {}, start + stamp * ms, start + std::ssize(frames) * 50 * ms});
  return log_of([&] { order_by_time(eyes); });
}

TEST(PairingDoubts, AClockThatStepsBackIsToldFromAnOvertakenMessage) {
  EXPECT_THAT(log_of_ordering({0, 50, 100, 150, 200, 250, 20, 70, 120, 170}),
              HasSubstr("jump back by 0.230 s after frame 5"));
  EXPECT_THAT(log_of_ordering({0, 50, 100, 150, 120, 170, 220}), HasSubstr("jump back by 0.030"));
  EXPECT_EQ(log_of_ordering({0, 50, 100, 200, 150, 250, 300, 350}), "");
}

class StatedUnits : public Calibrating {};

TEST_F(StatedUnits, InchesAreReadAndAnUnknownUnitIsNamed) {
  const std::string rig = TestRig{.shift = {-5, 0, 0}}.opencv();
  for (const auto& [name, metres] :
       {std::pair{"inch", 0.0254}, {"Inches", 0.0254}, {"in", 0.0254}, {"centimetres", 0.01}}) {
    const Calibration calibration = load({rig + "unit: " + name + "\n"});
    EXPECT_EQ(calibration.report.unit, metres) << name;
    EXPECT_THAT(calibration.report.warnings, ElementsAre());
  }
  const std::string cubits = rig + "unit: cubit\n";
  EXPECT_THAT(load({cubits}).report.warnings, ElementsAre(HasSubstr("\"cubit\"")));
  EXPECT_THAT(load({cubits}, {.unit = 0.45}).report.warnings, ElementsAre());
}

}  // namespace
}  // namespace stereoscope::test
