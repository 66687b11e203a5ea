// The table of options, in both directions.
#include <nlohmann/json.hpp>

#include "capture/options/options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stereoscope/error.hpp>

#include "base/text.hpp"
#include "capture/options/option_table.hpp"
#include "support/testing.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

class OptionTable : public testing::Test, public Folder {
 protected:
  /// Texts that an option takes, each as it is printed.
  static std::vector<std::string> samples_for(const OptionValue& value) {
    if (value.kind == OptionKind::flag) return {"true"};
    if (!value.choices.empty()) return value.choices;
    if (const std::optional<NumberRange> range = value.range) {
      if (!range->whole) return {fmt::format("{}", range->least), fmt::format("{}", range->most)};
      return {fmt::format("{:.0f}", range->least), fmt::format("{:.0f}", range->most)};
    }
    if (value.is_path) return {R"(a "b" #1, c\d)", "1.10", "true"};
    static const std::map<std::string, std::vector<std::string>> by_placeholder{
        {"[LEFT, RIGHT]", {"left *.pgm"}},
        {"WxH", {"640x480"}},
        {"MICROSECONDS|auto", {"auto", "0", "4000", "4000,4200.5"}},
        {"ELEMENT", {"x264enc"}},
        {"TARGET", {"ros2:/stereo"}},
        {"WxH+X+Y", {"64x48+2+4"}},
        {"NAME", {"BayerRG12p"}},
        {"NAME=VALUE", {"Gain=a, b"}},
        {"N", {"0", "29.97"}},
        {"MS", {"0", "4.35", "1e-06"}},
        {"rggb|bggr|grbg|gbrg|mono", {"mono", "rggb,rggb", "rggb,gbrg"}},
        {"none|horizontal|vertical|both", {"none", "none,both"}},
        {"0|90|180|270", {"0", "90,270"}},
        {"LEFT,RIGHT", {"1,0"}},
        {"K1=KEY,...", {"K1=a/b,K2=line 5"}},
        {"N[,M]", {"2", "0.5,3"}},
        {"X,Y", {"0,0"}},
        {"m|cm|mm|LENGTH", {"m", "108mm", "0.1234567890123456m"}},
        {"BOARD", {"chess:9x6:25mm"}},
        {"TEXT,...", {"cuda host,gl"}},
        {"R,B|auto", {"auto", "1,1", "1.9,0.3"}},
        {"N,...|none", {"1,0,0,0,1,0,0.1,-0.2,1.1"}},
        {"N|srgb", {"srgb", "1", "2.2"}},
        {"PART,...", {"panel", "probe,mosaic,help", "disparity", "probe,depth", "cloud"}},
        {"KIND,...", {"cloud", "disparity,depth,cloud"}}};
    return by_placeholder.at(value.placeholder);
  }

  void expect_round_trip(const OptionSpec& spec, const std::string& text) {
    SCOPED_TRACE(spec.key + " = " + text);
    Options options;
    set_option(options, spec.key, text);
    // At its default, a plain field is not given.
    EXPECT_EQ(spec.texts(options), std::vector{text});
    EXPECT_EQ(get_option(options, spec.key), spec.is_given(options) ? text : "");
    const std::string toml = to_toml(options);
    EXPECT_EQ(std::ranges::count(toml, '\n'), spec.is_given(options)) << "other fields: " << toml;
    const Options read = load_options(write("options.toml", toml));
    EXPECT_EQ(spec.texts(read), std::vector{text}) << toml;
    EXPECT_EQ(to_toml(read), toml);
    if (spec.key != "sources") {
      EXPECT_EQ(to_toml(parse_options({"--" + spec.key + '=' + text})), toml);
    }
    if (!spec.is(OptionSpec::recorded)) return;
    EXPECT_EQ(options_to_record(options), (OptionTexts{{spec.key, text}}));
    Options replayed;
    adopt_recorded_options(replayed, {{spec.key, text}});
    EXPECT_EQ(to_toml(replayed), toml);
  }
};

TEST_F(OptionTable, EveryRowGoesFromTextToFieldToTomlAndBack) {
  EXPECT_EQ(to_toml({}), "");
  for (const OptionSpec& spec : option_table()) {
    EXPECT_EQ(find_option(spec.key), &spec);
    for (const std::string& text : samples_for(spec.value)) expect_round_trip(spec, text);
  }
}

TEST_F(OptionTable, FieldsAreRecordedAsTheirFlagsAre) {
  Options options;
  options.orientation[1].flip = Flip::vertical;
  options.calibration.alpha = 0.25;
  options.calibration.window.binning = {2, 2};
  options.calibration.unit = 0.108;
  options.mode = {.engine = EngineKind::cpu, .demosaic = Demosaic::bilinear, .rectify = false};
  options.colour = {.black = 16, .auto_white_balance = true, .gamma = Gamma{.srgb = true}};
  options.output = "elsewhere";
  EXPECT_EQ(options_to_record(options), (OptionTexts{{"flip", "none,vertical"},
                                                     {"alpha", "0.25"},
                                                     {"binning", "2"},
                                                     {"unit", "108mm"},
                                                     {"demosaic", "bilinear"},
                                                     {"no-rectify", "true"},
                                                     {"black", "16"},
                                                     {"white-balance", "auto"},
                                                     {"gamma", "srgb"}}));
  EXPECT_THAT(calibration_keys(), ElementsAre("alpha", "lens-model", "cameras", "calib-keys",
                                              "binning", "crop", "unit"));
}

TEST_F(OptionTable, ADefaultValueOverrulesARecordingIfItWasChosen) {
  const OptionTexts recorded{{"demosaic", "bilinear"}, {"alpha", "1"},   {"flip", "both"},
                             {"no-rectify", "true"},   {"black", "200"}, {"rotate", "90"}};
  Options typed{.calibration = {.alpha = 0},
                .mode = {.demosaic = Demosaic::malvar, .rectify = true},
                .colour = {.black = 0}};
  typed.orientation[0].flip = Flip::none;
  for (Options options : {typed, parse_options({"--demosaic", "malvar", "--alpha", "0", "--flip",
                                                "none", "--rectify", "--black", "0"})}) {
    adopt_recorded_options(options, recorded);
    EXPECT_EQ(options.mode, ModeRequest{});
    EXPECT_EQ(*options.calibration.alpha, 0);
    EXPECT_EQ(*options.orientation[1].flip, Flip::none);
    EXPECT_EQ(options.colour.black, 0);
    EXPECT_EQ(*options.orientation[1].rotation, Rotation::quarter);
  }
  Options untouched;
  adopt_recorded_options(untouched, recorded);
  EXPECT_EQ(options_to_record(untouched), recorded);
}

TEST_F(OptionTable, ARecordingSetsNoOtherOption) {
  Options options;
  EXPECT_THAT(log_of([&] {
                adopt_recorded_options(options, {{"stats", "x"}, {"new", "1"}, {"gamma", "99"}});
              }),
              AllOf(HasSubstr("--stats x"), HasSubstr("--new 1"), HasSubstr("--gamma 99")));
  EXPECT_EQ(to_toml(options), "");
}

TEST_F(OptionTable, FieldsHaveTheLimitsOfTheirFlags) {
  for (const auto& [key, options] : std::map<std::string, Options>{
           {"bits", {.files = {.raw = {.bits = 17}}}},
           {"size", {.files = {.raw = {.size = Size{-4, 8}}}}},
           {"alpha", {.calibration = {.alpha = std::nan("")}}},
           {"lens-model", {.calibration = {.lens_model = LensModel::double_sphere}}},
           {"maps", {.calibration = {.calib = {"a"}, .maps = {"b"}}}},
           {"fps", {.camera = {.fps = -1}}},
           {"white-balance", {.colour = {.white_balance = WhiteBalance{0, 1}}}},
           {"depth", {.depth = 12}}}) {
    try {
      check_options(options);
      ADD_FAILURE() << key;
    } catch (const Exception& failure) {
      EXPECT_EQ(failure.kind(), ErrorKind::usage);
      EXPECT_EQ(failure.option(), key);
    }
  }
}

TEST_F(OptionTable, SettingAnOptionChangesAllOrNothing) {
  Options options = parse_options({"--show", "panel", "--no-overlay", "--calib", "left.yml"});
  EXPECT_THAT(error_of([&] { set_option(options, "show", "graphs,all"); }), HasSubstr("'graphs,"));
  EXPECT_THAT(error_of([&] { set_option(options, "gama", "2"); }), HasSubstr("not an option"));
  EXPECT_TRUE(options.view.panel && !options.view.graphs);
  set_option(options, "no_overlay", "false");
  EXPECT_TRUE(options.view.overlay);
  set_option(options, "calib", "right.yml");
  EXPECT_EQ(get_option(options, "calib"), "left.yml\nright.yml");
}

TEST_F(OptionTable, WordsAreReadAsOnACommandLine) {
  const Options options =
      parse_options({"-", "--gain", "-3", "-qoout", "--bits=8", "--bits", "12", "--swap-eyes",
                     "--swap-eyes=no", "--match-gain=ON", "--color-matrix", "none", "-1.raw",
                     "--set", "A=1", "--set=B=2", "--", "--json"});
  EXPECT_THAT(options.sources, ElementsAre("-", "-1.raw", "--json"));
  EXPECT_EQ(options.camera.gain, -3);
  EXPECT_EQ(options.verbosity, LogLevel::warning);
  EXPECT_EQ(options.output, "out");
  EXPECT_EQ(options.files.raw.bits, 12);
  EXPECT_TRUE(options.colour.match_gain && !options.view.presentation.swap_eyes && !options.json);
  EXPECT_EQ(options.colour.matrix, identity_matrix);
  EXPECT_THAT(options.camera.features, ElementsAre(Feature{"A", "1"}, Feature{"B", "2"}));
  EXPECT_EQ(parse_options({"-vq"}).verbosity, LogLevel::debug);
  EXPECT_THAT(error_of([] { parse_options({"--bits"}); }), HasSubstr("--bits N"));
  EXPECT_THAT(error_of([] { parse_options({"-qx"}); }), HasSubstr("-x is not an option"));
}

TEST_F(OptionTable, ExposureAndGainAreForBothEyesOrForEach) {
  const auto camera = [](const std::vector<std::string>& words) {
    return parse_options(words).camera;
  };
  EXPECT_EQ(
      camera({"--exposure", "40,50", "--gain", "-1,2"}),
      (CameraSettings{.exposure_us = 40, .gain = -1, .right_exposure_us = 50, .right_gain = 2}));
  EXPECT_EQ(camera({"--exposure", "40", "--exposure", "50", "--gain", "1", "--gain", "2,2"}),
            (CameraSettings{.exposure_us = 50, .gain = 2}));
  EXPECT_THAT(error_of([&] { camera({"--exposure", "10,000"}); }), HasSubstr("not 10,000"));
  EXPECT_THAT(error_of([&] { camera({"--exposure", "atuo"}); }), HasSubstr("use auto"));
  EXPECT_THAT(error_of([] { check_options({.camera = {.right_gain = 1}}); }),
              HasSubstr("right eye only"));

  const WorkingFolder here(path());
  Options options = load_options(write("rig.toml", "exposure = [40, 50]\ngain = 1, 2"));
  EXPECT_EQ(read_file(save_settings(options, {}, {})), "exposure = [40, 50]\ngain = [1, 2]\n");
  set_option(options, "exposure", "auto");
  EXPECT_EQ(options.camera, (CameraSettings{.gain = 1, .right_gain = 2, .auto_exposure = true}));
  EXPECT_EQ(load_options(save_settings(options, {}, {})).camera, options.camera);
  set_option(options, "exposure", "7");
  EXPECT_EQ(options.camera, (CameraSettings{.exposure_us = 7, .gain = 1, .right_gain = 2}));
}

TEST_F(OptionTable, SavedSettingsPinOnlyWhatWasChosenOrRecorded) {
  const WorkingFolder here(path());
  const Options options{.sources = {"demo"},
                        .calibration = {.calib = {"rig.yml"}},
                        .view = {.panel = true, .help = true},
                        .frames = 3};
  const std::string calib = (std::filesystem::current_path() / "rig.yml").string();
  EXPECT_EQ(read_file(save_settings(options, {}, {})),
            "calib = " + nlohmann::json(calib).dump() + "\nshow = \"panel\"\n");
  const OptionTexts recorded{{"black", "30"}, {"demosaic", "bilinear"}, {"no-rectify", "true"}};
  EXPECT_EQ(read_file(save_settings({}, recorded, {.black = 2, .white = 255})),
            "demosaic = \"malvar\"\nrectify = true\nblack = 2\n");
}

}  // namespace
}  // namespace stereoscope::test
