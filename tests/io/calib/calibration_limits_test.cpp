// Files that are small to hold and costly to read.
#include <fmt/format.h>

#include "image/npy.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/npz.hpp"
#include "io/calib/syntax.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

class CalibrationLimits : public Calibrating {};

TEST_F(CalibrationLimits, NestingCannotHideBehindStringsOrComments) {
  constexpr int deep = 100'000;
  for (const char* level : {"<a><!-- </a> -->", "<a b=\"</a>\">", "<a b='</a>'>"})
    EXPECT_THAT(refusal({"<opencv_storage>" + repeated(level, deep)}), HasSubstr("nest")) << level;
  // These two words send a text to OpenCV's parser.
  for (const char* level : {"[\"]\",", "{\"}\":", "[/*]*/"})
    EXPECT_THAT(refusal({R"({"b": "$base64$", "a": )" + repeated(level, deep)}), HasSubstr("nest"));
  for (const char* level : {"[']',", "{ ]: ", "[ # ]\n   ", "a,: ", "- "})
    EXPECT_THAT(refusal({"# !!binary\na: " + repeated(level, deep)}), HasSubstr("nest")) << level;
}

TEST_F(CalibrationLimits, ManyMatricesAreNotTakenForNesting) {
  const std::string view =
      R"(<_ type_id="opencv-matrix"><rows>1</rows><cols>1</cols><dt>d</dt><data>1.</data></_>)";
  const TestRig rig;
  const std::string text = replaced(rig.opencv(".xml"), "</opencv_storage>",
                                    "<views>" + repeated(view, 1000) + "</views></opencv_storage>");
  EXPECT_LT(distance(load({text}).tables, rig.opencv_tables()), same_maps);
}

TEST_F(CalibrationLimits, AliasesMayRepeatALittleButNotALot) {
  const std::string lens = "M1: &m [500, 500, 320, 240]\nM2: *m\nD1: &d [0, 0, 0, 0, 0]\nD2: *d\n";
  EXPECT_EQ(refusal({lens + "R: [0, 0, 0]\nT: [-1, 0, 0]\n"}), "no error");
  const std::string long_word(2000, '1');
  for (const std::string& map :
       {"data: [1]" + repeated(", k: 1", 1000), "data: [1], rows: " + long_word,
        "data: [1], ? " + long_word + " : 1"}) {
    EXPECT_THAT(refusal({"m: &m {" + map + "}\n" + repeated("x: *m\n", 1000)}),
                HasSubstr("aliases"));
  }
}

TEST_F(CalibrationLimits, LargeArraysStayPackedUntilTheyAreWanted) {
  const Document document = parse_document("maps.npz", to_npz({identity_table({40, 30})}, {40, 30}),
                                           max_calibration_bytes);
  const Entry& rows = document.require("left_y");
  EXPECT_TRUE(rows.numbers.empty());
  EXPECT_EQ(rows.count(), 1200);
  EXPECT_EQ(rows.unpack()(1199), 29);

  const std::string distortion = write("D1.npy", to_npy(std::vector<float>(100), {100}));
  EXPECT_THAT(refusal({"M1: [500, 500, 320, 240]"}, {.calib = {distortion}}),
              HasSubstr("100 numbers"));
}

TEST_F(CalibrationLimits, APictureIsNotTakenForATable) {
  const std::string bytes =
      replaced(to_npy(std::vector<float>(300 * 300), {300, 300}), "<f4", "|u1");
  EXPECT_THAT(error_of([&] {
                load_calibration({.maps = {write("x.npy", bytes), write("y.npy", bytes)}}, {});
              }),
              HasSubstr("holds bytes"));
}

TEST_F(CalibrationLimits, NumbersAreCountedBeforeTheyAreParsed) {
  const std::string text = "<opencv_storage><a>" + repeated("1 ", 2000) + "</a></opencv_storage>";
  EXPECT_THAT(error_of([&] { parse_document("a.xml", text, 8000); }), HasSubstr("1000 numbers"));
}

}  // namespace
}  // namespace stereoscope::test
