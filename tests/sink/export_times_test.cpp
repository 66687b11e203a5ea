// A source's own times in exported video and in times.csv, read back by ffprobe.
#include "base/text.hpp"
#include "sink/video_timeline.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::DoubleNear;
using testing::Pointwise;

class ExportTimes : public testing::Test, public Folder {
 protected:
  void SetUp() override {
    const std::string frame = Samples::flat({{32, 32}}, 7, 7, 7).pgm();
    for (const char* eye : {"left/", "right/"}) {
      for (const char* time : {"00.05", "00.1", "00.15", "07.2", "07.25"})
        write(std::string(eye) + "17000000" + time + ".pgm", frame);
    }
    write("plain.pgm", frame + frame);
  }

  Outcome export_to(const std::string& name, std::vector<std::string> more = {}) {
    more.insert(more.begin(),
                {"export", path("left"), path("right"), "--engine", "cpu", "-q", "-o", path(name)});
    return run_stereoscope(more);
  }

  std::vector<double> frame_times(const std::string& name) {
    const Outcome probed = run({"ffprobe", "-v", "error", "-show_entries",
                                "frame=best_effort_timestamp_time", "-of", "csv=p=0", path(name)});
    std::vector<double> times;
    for (const std::string_view word : split(probed.out, ",\n"))
      times.push_back(parse_number<double>(word).value());
    return times;
  }

  static std::string ffmpeg_problem() {
    return run({"ffprobe", "-version"}).status == 0 ? "" : "there is no ffmpeg";
  }
};

TEST_F(ExportTimes, AVideoKeepsGapsUnlessARateIsGiven) {
  SKIP_FOR(ffmpeg_problem());
  for (const char* name : {"a.mp4", "a.mkv", "a.mov"}) {
    EXPECT_EQ(export_to(name).err, "");
    EXPECT_THAT(frame_times(name), Pointwise(DoubleNear(1e-4), {0.0, 0.05, 0.1, 7.15, 7.2}));
  }
  export_to("even.mp4", {"--fps", "10"});
  EXPECT_THAT(frame_times("even.mp4"), Pointwise(DoubleNear(1e-4), {0.0, 0.1, 0.2, 0.3, 0.4}));
}

TEST_F(ExportTimes, AVideoReachesAPipeWhole) {
  SKIP_FOR(needs_linux("symbolic links"));
  SKIP_FOR(ffmpeg_problem());
  for (const std::string name : {"pipe.mp4", "pipe.mkv"}) {
    fs::create_symlink("/dev/stdout", path(name));
    run({"sh", "-c", R"("$@" | cat >"$0")", path("caught"), program(), "export", path("left"),
         path("right"), "--engine", "cpu", "-o", path(name)});
    EXPECT_THAT(frame_times("caught"), Pointwise(DoubleNear(1e-4), {0.0, 0.05, 0.1, 7.15, 7.2}));
  }
  fs::create_symlink("/dev/full", path("full.mkv"));
  EXPECT_EQ(export_to("full.mkv").status, 1);
}

TEST_F(ExportTimes, PicturesGetTheirTimesToTheNanosecond) {
  ASSERT_EQ(export_to("out", {"--start", "2"}).status, 0);
  EXPECT_THAT(split(read_file(path("out/times.csv")), "\n").size(), 4);
  EXPECT_THAT(
      read_file(path("out/times.csv")),
      AllOf(testing::StartsWith("index,time_ns,left_id,left_time_ns,right_id,right_time_ns\n"
                                "2,1700000000150000000,"),
            HasSubstr("\n4,1700000007250000000,")));
  // Other pictures under the same names must not keep these times.
  ASSERT_EQ(run_stereoscope(
                {"export", path("plain.pgm"), "--engine", "cpu", "-o", path("out"), "--overwrite"})
                .status,
            0);
  EXPECT_FALSE(fs::exists(path("out/times.csv")));
}

TEST_F(ExportTimes, AUsersOwnTimesFileStays) {
  write("out/times.csv", "mine\n");
  EXPECT_THAT(export_to("out", {"--overwrite"}).err, HasSubstr("times_2.csv"));
  EXPECT_EQ(read_file(path("out/times.csv")), "mine\n");
  EXPECT_THAT(read_file(path("out/times_2.csv")), HasSubstr("1700000000050000000"));
}

TEST(VideoTimeline, GoesForwardThroughRepeatsJumpsAndDays) {
  VideoTimeline timeline(100ms);
  std::vector<Duration> placed;
  const std::string said = log_of([&] {
    for (const Duration taken : std::vector<Duration>{50s, 50s, 51s, 3s, 4s, 48h, 48h + 1s})
      placed.push_back(timeline.place(taken));
  });
  EXPECT_THAT(placed, ElementsAre(0s, 100ms, 1s, 1100ms, 2100ms, 1h + 2100ms, 1h + 3100ms));
  EXPECT_THAT(said, AllOf(HasSubstr("jumps back"), HasSubstr("more than an hour")));
}

}  // namespace
}  // namespace stereoscope::test
