// Options that contradict each other, or that a source has no use for.
#include <nlohmann/json.hpp>

#include "base/optional_parts.hpp"
#include "capture/options/options.hpp"
#include "compute/pipeline/grader.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Words = std::vector<std::string>;

class OptionConflicts : public testing::Test, public Folder {};

TEST_F(OptionConflicts, TheCommandLineWinsOverOtherKeysOfTheConfig) {
  const std::string config =
      write("c.toml", "bayer = bggr\nbits = 12\nrectify = true\nmaps = m.npz\ngamma = 2\n");
  const Options options = parse_options(
      {"--config", config, "--pixel-format", "BayerRG8", "--no-rectify", "--calib", "rig.yml"});
  EXPECT_FALSE(options.files.raw.pattern || options.files.raw.bits || options.mode.rectify);
  EXPECT_THAT(options.calibration.maps, testing::IsEmpty());
  EXPECT_TRUE(options.colour.gamma);
  EXPECT_EQ(parse_options({"--config", write("d.toml", "pixel-format = Mono16\nbits = 12")})
                .files.raw.bits,
            12);
}

TEST_F(OptionConflicts, DoubtfulCommandLinesAreToldOf) {
  const auto said = [](const Words& words) { return log_of([&] { parse_options(words); }); };
  EXPECT_THAT(said({"--bayer", "bggr", "--bayer", "rggb"}), HasSubstr("as --bayer bggr,rggb"));
  EXPECT_THAT(said({"--rectify", "--no-rectify"}), HasSubstr("--rectify wins"));
  EXPECT_THAT(said({"--config", ""}), HasSubstr("--config is empty"));
  EXPECT_EQ(said({"--bayer", "bggr,rggb", "--show", "panel", "--show", "probe"}), "");
}

TEST_F(OptionConflicts, AnOptionThatTheSourceIgnoresIsToldOf) {
  const std::string grey = write("grey.pgm", Samples::flat({{32, 32}}, 7, 7, 7).pgm());
  const Words plain{"export", grey, "--engine", "cpu", "-q", "--overwrite", "-o", path("out")};
  Words words = plain;
  words.insert(words.end(),
               {"--pair", "id", "--crop", "2,2", "--white-balance", "2,2", "--match-gain"});
  EXPECT_THAT(
      run_stereoscope(words).err,
      AllOf(HasSubstr("--pair has no effect"), HasSubstr("--crop has no effect"),
            HasSubstr("--white-balance has no effect"), HasSubstr("--match-gain has no effect")));
  EXPECT_EQ(run_stereoscope(plain).err, "");
}

TEST(Levels, AFinishedPictureBesideADngGetsNoSecondCurve) {
  const Grader::Eye dng{{{32, 32}, Pattern::rggb}, FileLevels{.gamma = {.srgb = true}}};
  const Grader::Eye picture{{{32, 32}, Pattern::rgb}};
  EXPECT_EQ(Grader({dng, picture}, {}).grade(1), Grade{.white = 255});
  EXPECT_TRUE(Grader({picture, dng}, {}).grade(1).gamma.srgb);
}

TEST(Levels, AHistogramClipsAtADngsOwnWhite) {
  SKIP_FOR(why_missing(OptionalPart::libraw));
  SKIP_WITHOUT_DATA();
  const nlohmann::json result =
      result_of(run_stereoscope({"histogram", data("raw/dng/colorchart.dng"), "--json"}));
  EXPECT_EQ(result.at("frames").at(0).at("white"), 15000);
}

}  // namespace
}  // namespace stereoscope::test
