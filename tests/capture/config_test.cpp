// Config files as people write and save them.
#include <nlohmann/json.hpp>

#include "capture/options/option_table.hpp"
#include "support/frames.hpp"
#include "support/rigs.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Texts = std::map<std::string, std::string>;

class Config : public testing::Test, public Folder {
 protected:
  Options read(const std::string& text) { return load_options(write("c.toml", text)); }

  /// Each option's value, as the command line would have given it.
  Texts given(const std::string& text) {
    const Options options = read(text);
    Texts texts;
    for (const OptionSpec& spec : option_table()) {
      if (spec.is_given(options)) texts[spec.key] = get_option(options, spec.key);
    }
    return texts;
  }

  std::string refusal(const std::string& text) {
    return error_of([&] { read(text); });
  }
};

std::string to_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const bool high : {big_endian, !big_endian})
      bytes += static_cast<char>(high ? unit >> 8 : unit & 0xFF);
  }
  return bytes;
}

TEST_F(Config, ValuesMeanTheSameWithAndWithoutQuotes) {
  const Texts meant{{"bayer", "bggr"},
                    {"white-balance", "1.9,1.3"},
                    {"flip", "none,horizontal"},
                    {"offset", "4096"},
                    {"match-gain", "true"}};
  for (const char* text :
       {"bayer = \"bggr\"\nwhite-balance = [1.9, 1.3]\nflip = [\"none\", 'horizontal']\n"
        "offset = 0x1000\nmatch-gain = true\nswap-eyes = false\n",
        "bayer = bggr\nwhite-balance = 1.9,1.3\nflip = [none, horizontal]\noffset = 4_096\n"
        "match-gain",
        "; old\r\n[default]\r\n BAYER=bggr# why\r\nwhite_balance = 1.9 1.3 ; was 2\r\n"
        "flip = [\r\n none, # left\r\n horizontal,\r\n]\r\n'offset' = 4096,\r\nmatch-gain # on\r\n",
        "\uFEFFbayer\u00A0=\u00A0bggr\u00A0\rwhite-balance = \"1.9\", \"1.3\"\r"
        "flip = none, horizontal\roffset = [4096]\rmatch-gain = true\rmatch-gain = true"})
    EXPECT_EQ(given(text), meant) << text;
}

TEST_F(Config, AMatrixMayBeWrittenInRows) {
  for (const char* matrix : {"[[1, 2, 3], [4, 5, 6],\n [7, 8, -9]]", "1 2 3 ; 4 5 6 ; 7 8 -9",
                             "[1 2 3;\n 4 5 6;\n 7 8 -9]", "1,2,3,4,5,6,7,8,-9 ; measured"}) {
    EXPECT_THAT(read(std::string("colour-matrix = ") + matrix).colour.matrix.value(),
                ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, -9))
        << matrix;
  }
}

TEST_F(Config, PathsKeepEveryCharacter) {
  for (const auto& [written, meant] : Texts{{"\"take #2\" # why", "take #2"},
                                            {"my take, again", "my take, again"},
                                            {"a;b", "a;b"},
                                            {"Bob's", "Bob's"},
                                            {"rig[1] # first", "rig[1]"},
                                            {"1.10", "1.10"},
                                            {"1_000", "1_000"},
                                            {"'a\u00A0b'", "a\u00A0b"},
                                            {R"("caf\u00E9 \"1\"")", "caf\u00E9 \"1\""},
                                            {R"("C:\new\table")", R"(C:\new\table)"},
                                            {R"("C:\\new")", R"(C:\new)"},
                                            {R"("rigs\left\")", R"(rigs\left\)"},
                                            {R"("\\nas\rigs\new")", R"(\\nas\rigs\new)"},
                                            {"'''it's'''", "it's"}})
    EXPECT_EQ(read("bayer = bggr\noutput = " + written).output.string(), meant);
  for (const char* text : {"calib = a.yml b[1].yml", "calib = [a.yml, b[1].yml]",
                           "calib = a.yml \"b[1].yml\"", "calib = a.yml\ncalib = b[1].yml"})
    EXPECT_THAT(read(text).calibration.calib, ElementsAre("a.yml", "b[1].yml")) << text;
}

TEST_F(Config, Utf16KeepsItsLetters) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(read(to_utf16(u"\uFEFFoutput = \"gr\u00F6\u00DFe \u5DE6\U0001F4F7\"\r\n", big_endian))
                  .output.string(),
              "gr\u00F6\u00DFe \u5DE6\U0001F4F7");
  }
}

TEST_F(Config, WhatWouldTakeAGuessIsRefusedWithItsLine) {
  for (const auto& [line, why] : Texts{{"alpha = 0.5 0.9", "cannot be '0.5 0.9'"},
                                       {"alpha = [0.5, 0.9]", "takes one value"},
                                       {"alpha = []", "takes one value"},
                                       {"gamma = 2,2", "cannot be '2,2'"},
                                       {"flip = [none, horizontal", "a ] or a comma is missing"},
                                       {"set = [A=1,", "a ] or a comma is missing"},
                                       {"flip = none,,vertical", "missing before a comma"},
                                       {"output = take#2", "Put the value in quotes"},
                                       {"calib = [a, b ; 2nd]", "Put the value in quotes"},
                                       {"output = \"take", "no closing"},
                                       {"output = \"my\" take", "takes one value"},
                                       {"output = [old]take", "more after the value"},
                                       {"output = \u201Ctake\u201D", "curly"},
                                       {"output = caf\xE9", "UTF-8"},
                                       {"output", "has no value"},
                                       {"set = {Gain = 1}", "{table}"},
                                       {"swap-eyes = maybe", "true or false"},
                                       {"bayer = rggb", "twice"},
                                       {"bayer: rggb", "is not an option"},
                                       {"[view", "a ] is missing"}}) {
    EXPECT_THAT(refusal("# caf\xE9\nbayer = bggr\n" + line + "\nbits = 8\n"),
                AllOf(HasSubstr("c.toml, line 3"), HasSubstr(why)))
        << line;
  }
  EXPECT_THAT(refusal("[view]\nbits = 8"), HasSubstr("line 2: 'view.bits' is not an option"));
}

TEST_F(Config, DepthCostsNoStack) {
  std::string key = "a";
  for (int level = 0; level < 20'000; ++level) key += ".a";
  for (const std::string& text : {key + " = 1", "[" + key + "]\nb = 1", "set = {" + key + " = 1}",
                                  "flip = " + std::string(100'000, '[')}) {
    const std::string message = refusal(text);
    EXPECT_THAT(message, HasSubstr("c.toml, line"));
    EXPECT_LT(message.size(), path().size() + 200);
  }
}

TEST_F(Config, SavedSettingsAreReadAsTheyWereWritten) {
  const std::string odd = "/a \"b\" #1; [c], \\new\t\u00A0\u00E9";
  const Options options = read(to_toml({.calibration = {.calib = {odd, "true"}},
                                        .view = {.panel = true, .probe = true},
                                        .output = "12"}));
  EXPECT_THAT(options.calibration.calib, ElementsAre(odd, "true"));
  EXPECT_EQ(options.output, "12");
  EXPECT_TRUE(options.view.panel && options.view.probe);
}

TEST_F(Config, TheSourcesOfTheWordsReplaceItsOwn) {
  const std::string config = write("c.toml", R"(sources = ["left *.pgm", "right *.pgm"])");
  EXPECT_THAT(load_options(config).sources, ElementsAre("left *.pgm", "right *.pgm"));
  EXPECT_THAT(parse_options({"demo", "--config", config}).sources, ElementsAre("demo"));
  EXPECT_THAT(parse_options({"--config", config}, {"-a.pgm"}).sources, ElementsAre("-a.pgm"));
  EXPECT_THAT(error_of([] { parse_options({"--sources", "demo"}); }), HasSubstr("not an option"));
}

TEST_F(Config, ItsSourcesServeTheCommandsThatTakeAny) {
  const std::string grey = write("grey.pgm", Samples::flat({{32, 16}}, 7, 7, 7).pgm());
  const std::string config =
      write("c.toml", to_toml({.sources = {grey, grey},
                               .calibration = {.calib = {write("rig.yml", TestRig{}.opencv())}}}));
  const Outcome counted = run_stereoscope({"histogram", "--config", config, "--json"});
  EXPECT_EQ(result_of(counted).at("frames").size(), 2);
  const Outcome maps = run_stereoscope({"maps", "--config", config, "-q", "-o", path("m.npz")});
  EXPECT_EQ(maps.status, 0);
  EXPECT_EQ(maps.err, "");
}

}  // namespace
}  // namespace stereoscope::test
