#include "apps/start/recent_sources.hpp"

#include "base/vectors.hpp"
#include "os/files.hpp"
#include "support/testing.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

class RecentSources : public testing::Test, public Folder {
 protected:
  void remember(const std::vector<std::string>& words) {
    remember_source(file, parse_options(words));
  }
  std::vector<std::string> first_sources() {
    return transformed(read_recent_sources(file),
                       [](const RecentSource& recent) { return recent.sources.at(0); });
  }

  const std::string file = path("state/recent.json");
};

TEST_F(RecentSources, OneComesBackFromAnyFolderWithItsFramesAndCalibration) {
  const std::string left = on_linux() ? "left \"0\".raw" : "left '0'.raw";
  for (const std::string& name : {left, std::string("right0.raw"), std::string("rig.yml")})
    write("a [1]/" + name, "x");
  {
    const WorkingFolder inside(path("a [1]"));
    remember({left, "right*.raw", "--size", "64x48", "--bayer", "rggb,bggr", "--calib", "rig.yml",
              "--record", "take.mcap", "--layout", "anaglyph"});
  }
  const Options options = read_recent_sources(file).at(0).applied_to({});
  EXPECT_EQ(std::filesystem::path(options.sources.at(0)), path("a [1]/" + left));
  EXPECT_THAT(expand_glob(options.sources.at(1)), ElementsAre(path("a [1]/right0.raw")));
  EXPECT_EQ(get_option(options, "size"), "64x48");
  EXPECT_EQ(get_option(options, "bayer"), "rggb,bggr");
  EXPECT_THAT(options.calibration.calib, ElementsAre(path("a [1]/rig.yml")));
  EXPECT_EQ(get_option(options, "record") + get_option(options, "layout"), "");
}

TEST_F(RecentSources, TheNewestEightStayOnceEach) {
  for (const int number : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 5})
    remember({fmt::format("aravis:{}", number)});
  EXPECT_THAT(first_sources(), ElementsAre("aravis:5", "aravis:9", "aravis:8", "aravis:7",
                                           "aravis:6", "aravis:4", "aravis:3", "aravis:2"));
}

TEST_F(RecentSources, PasswordsPipesAndTheDemoAreLeftOut) {
  remember({"rtsp://127.0.0.1/open"});
  remember({"rtsp://me:secret@127.0.0.1/left"});
  remember({"aravis:1", "--set", "Password=secret"});
  remember({"-"});
  remember({"demo"});
  // Only on Linux can a name be other than Unicode.
  if (on_linux()) remember({"latin \xE9.raw"});
  EXPECT_THAT(first_sources(), ElementsAre("rtsp://127.0.0.1/open"));
}

TEST_F(RecentSources, ADamagedFileLosesOnlyWhatIsDamaged) {
  for (const char* text : {"", "[{\"sour", "7", "{\"a\": null}", "\xFF\xFE"}) {
    write("state/recent.json", text);
    remember({"aravis:1"});
    EXPECT_THAT(first_sources(), ElementsAre("aravis:1")) << text;
  }
  write("state/recent.json", R"([3, {"sources": [], "options": {}}, {"sources": [1], "options": {}},
    {"sources": ["a"], "options": {"record": ["b.mcap"]}}])");
  EXPECT_THAT(first_sources(), ElementsAre("a"));
  EXPECT_THAT(error_of([&] { static_cast<void>(read_recent_sources(file).at(0).applied_to({})); }),
              HasSubstr("--record does not describe a source"));
}

}  // namespace
}  // namespace stereoscope::test
