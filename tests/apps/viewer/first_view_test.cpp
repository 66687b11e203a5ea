// What the window says with no key pressed, and the options that read the source anew.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <thread>

#include "apps/cli/view_session.hpp"
#include "apps/viewer/words.hpp"
#include "base/text.hpp"
#include "source/player.hpp"
#include "source/stored/file_reader.hpp"
#include "support/counting.hpp"
#include "support/on_engine.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

/// Blobs about a tenth of its height across.
cv::Mat1b blobs(cv::Size size, int seed) {
  cv::Mat1b coarse(10, 10 * size.width / size.height);
  cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 20, 236);
  cv::Mat1b picture;
  cv::resize(coarse, picture, size, 0, 0, cv::INTER_CUBIC);
  return picture;
}

class FirstView : public testing::Test, public Folder {
 protected:
  void SetUp() override { SKIP_FOR(display_problem()); }

  ViewSession& open(std::vector<std::string> words, const std::vector<std::string>& sources) {
    words.insert(words.end(), {"--engine=cpu", "--vsync=off"});
    session_.reset();
    return session_.emplace(parse_options(words, sources));
  }

  /// Runs until the source has delivered a pair, and that is on show.
  static cv::Mat1b shown(ViewSession& session) {
    const FrameSource& source = session.capture().source();
    std::stop_source stop;
    {
      const std::jthread watch([&] {
        EXPECT_TRUE(
            eventually([&] { return source.counters().delivered > 0 && !source.has_pair(); }));
        stop.request_stop();
      });
      session.viewer().run(stop.get_token());
    }
    Image picture = session.viewer().screenshot();
    const Size size = picture.format.size;
    cv::Mat1b green;
    cv::extractChannel(cv::Mat(size.height, size.width, CV_8UC4, picture.bytes.data()), green, 1);
    return green;
  }

  std::string stills(int count) {
    for (int number = 0; number < count; ++number)
      cv::imwrite(path(fmt::format("still{}.png", number)), blobs({160, 120}, number + 1));
    return path("still*.png");
  }

 private:
  std::optional<ViewSession> session_;
};

TEST_F(FirstView, TheDefaultWindowHidesNoPixelOfEitherEye) {
  const std::array eyes{blobs({640, 200}, 1), blobs({640, 200}, 2)};
  for (const std::size_t eye : {0, 1}) cv::imwrite(path(fmt::format("{}.png", eye)), eyes.at(eye));
  for (const auto& [options, second] : std::vector<std::pair<std::vector<std::string>, cv::Point>>{
           {{"--ui-scale=1"}, {642, 0}},
           {{"--ui-scale=1", "--layout=top-bottom"}, {0, 202}},
           {{"--ui-scale=2"}, {644, 0}},
           {{"--ui-scale=1", "--show=panel,graphs"}, {642, 0}},
           {{"--no-overlay"}, {640, 0}}}) {
    SCOPED_TRACE(join(options, " "));
    const cv::Mat1b window = shown(open(options, {path("0.png"), path("1.png")}));
    EXPECT_EQ(cv::norm(window(cv::Rect(cv::Point(), eyes[0].size())), eyes[0], cv::NORM_INF), 0);
    EXPECT_EQ(cv::norm(window(cv::Rect(second, eyes[1].size())), eyes[1], cv::NORM_INF), 0);
    EXPECT_EQ(window.size() == cv::Size(1280, 200), second.x == 640);
  }
}

TEST_F(FirstView, SeparatePhotographsOpenPausedAndAreNamed) {
  const std::string folder = stills(3);
  ViewSession& session = open({"--start=1"}, {folder});
  shown(session);
  EXPECT_THAT(session.viewer().title(), AllOf(HasSubstr("still*.png"), HasSubstr("paused at 1")));
  const SourceLabels labels(session.capture());
  const FramePair pair = session.capture().pipeline().current_pair().value();
  EXPECT_EQ(labels.name(0, pair), path("still1.png"));
  EXPECT_EQ(labels.number(pair.index), "Pair 1 (2 of 3)");
  EXPECT_EQ(labels.time(pair), std::nullopt);
}

TEST_F(FirstView, ARateOrACountPlaysSeparatePhotographs) {
  const std::string folder = stills(3);
  for (const char* option : {"--fps=5", "--frames=2", "--speed=2"})
    EXPECT_FALSE(open({option}, {folder}).capture().source().paused()) << option;
}

TEST_F(FirstView, FramesAreReadAnewAtTheSamePairAndSaved) {
  const WorkingFolder here(path());
  ViewSession& session = open({"--start=2", "--no-overlay", "--window=160x120"}, {stills(4)});
  const cv::Mat1b whole = shown(session);
  CaptureCore& capture = session.capture();
  EXPECT_THAT(error_of([&] { session.change_source("pixel-format", "none"); }),
              HasSubstr("cannot be"));
  EXPECT_EQ(cv::norm(shown(session), whole, cv::NORM_INF), 0);

  session.change_source("split", "side-by-side");
  session.viewer().perform(Action::swap_eyes);
  EXPECT_EQ(cv::norm(shown(session).colRange(0, 80), whole.colRange(80, 160), cv::NORM_INF), 0);
  EXPECT_TRUE(capture.source().paused());

  EXPECT_THAT(session.change_source("bayer", "grbg"), HasSubstr("80x120, 8-bit Bayer GRBG"));
  session.change_source("speed", "2");
  session.change_source("fill", "true");
  session.change_source("split", "");
  EXPECT_EQ(capture.eyes(), 1);
  session.viewer().perform(Action::save_settings);
  const Options saved = load_options("stereoscope.toml");
  EXPECT_EQ(saved.files.raw.pattern, Pattern::grbg);
  EXPECT_EQ(saved.files.raw.bits, std::nullopt);
  EXPECT_EQ(saved.files.split, std::nullopt);
  EXPECT_EQ(saved.recording.speed, 2);
  EXPECT_TRUE(saved.matching.fill);
}

TEST_F(FirstView, ARecordingKeepsItsFormatButNotItsSpeed) {
  ViewSession& session = open({"--record", path("take.mcap"), "--fps=0.01"}, {stills(2)});
  shown(session);
  EXPECT_THAT(error_of([&] { session.change_source("bayer", "rggb"); }), HasSubstr("Ctrl+R"));
  const FrameSource& source = session.capture().source();
  EXPECT_EQ(source.counters().delivered, 1);
  session.change_source("speed", "1000");
  EXPECT_TRUE(eventually([&] { return source.counters().delivered > 2; }));
}

class UnrelatedStills : public testing::Test, public Folder {
 protected:
  static bool unrelated(const std::string& source) {
    return dynamic_cast<FrameFiles&>(*open_files({source}, {})).are_unrelated_stills();
  }
};

TEST_F(UnrelatedStills, APanAFadeOrTimestampsMakeAFilm) {
  const cv::Mat1b wide = blobs({480, 120}, 1);
  for (int number = 0; number < 3; ++number) {
    const cv::Mat1b other = blobs({160, 120}, number + 1);
    cv::imwrite(path(fmt::format("pan{}.png", number)), wide(cv::Rect(15 * number, 0, 160, 120)));
    cv::imwrite(path(fmt::format("fade{}.png", number)), wide / (number + 1));
    cv::imwrite(path(fmt::format("1403715273{}62142976.png", number)), other);
    cv::imwrite(path(fmt::format("other{}.png", number)), other);
  }
  for (const char* film : {"pan*", "fade*", "14*", "other0.png"})
    EXPECT_FALSE(unrelated(path(film))) << film;
  EXPECT_TRUE(unrelated(path("other*")));
}

TEST_F(UnrelatedStills, RealPhotographsAreNoFilm) {
  SKIP_WITHOUT_DATA();
  for (const char* rig : {"bumblebee2", "stereopi_fisheye", "wide_charuco"})
    EXPECT_TRUE(unrelated(data(fmt::format("boards/{}/left*", rig)))) << rig;
}

TEST(Captions, NameTheEyeThatEachPlaceShows) {
  const auto captions = [](Presentation view) {
    std::vector<std::string> words;
    for (const Pane& pane : arrange(view, {{4, 4}, {4, 4}}, {8, 8}))
      words.push_back(describe_pane(pane, words.size(), view.layout));
    return words;
  };
  EXPECT_THAT(captions({}), ElementsAre("Left eye", "Right eye"));
  EXPECT_THAT(captions({Layout::side_by_side, true, Mirror::left}),
              ElementsAre("Right eye, mirrored", "Left eye"));
  EXPECT_THAT(captions({Layout::top_bottom, true}),
              ElementsAre("Top: right eye", "Bottom: left eye"));
  EXPECT_THAT(captions({Layout::anaglyph}), ElementsAre("Red: left eye", "Cyan: right eye"));
  EXPECT_THAT(captions({Layout::right}), ElementsAre("Right eye"));
  EXPECT_THAT(captions({Layout::right, true}), ElementsAre("Left eye"));
}

TEST(Captions, HidePasswords) {
  CountingCamera camera;
  const CaptureCore capture(Options{.sources = {"rtsp://me:secret@127.0.0.1/rig"}},
                            CaptureSetup{Destination::none},
                            std::make_unique<Player>(camera, PlayOptions{}));
  EXPECT_EQ(SourceLabels(capture).name(1, std::nullopt), "rtsp://me:***@127.0.0.1/rig");
}

TEST(Captions, GiveSecondsOrADate) {
  EXPECT_EQ(describe_time(std::chrono::milliseconds(12'400)), "12.400 s");
  EXPECT_EQ(describe_time(Duration(1'403'715'273'262'142'976)), "2014-06-25 16:54:33.262 UTC");
}

}  // namespace
}  // namespace stereoscope::test
