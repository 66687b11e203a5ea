#include <clocale>
#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/npz.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

using Texts = std::vector<std::string>;

std::vector<Texts> every_format(const TestRig& rig) {
  return {{rig.opencv(".yml")},
          {rig.opencv(".xml")},
          {rig.opencv(".json")},
          {rig.ros(0), rig.ros(1)},
          {rig.ros_json(0), rig.ros_json(1)},
          {rig.ros_ini()},
          {rig.kalibr()},
          {rig.euroc(0), rig.euroc(1)},
          {rig.kitti()}};
}

class CalibrationFormats : public Calibrating {};

TEST_F(CalibrationFormats, AllGiveOpenCvsMaps) {
  const TestRig rig;
  for (const Texts& texts : every_format(rig)) {
    const Calibration calibration = load(texts);
    EXPECT_LT(distance(calibration.tables, rig.opencv_tables()), same_maps) << texts[0];
    EXPECT_NEAR(calibration.report.baseline.value(), cv::norm(rig.shift), 1e-6) << texts[0];
    EXPECT_THAT(calibration.report.warnings, ElementsAre()) << texts[0];
  }
}

TEST_F(CalibrationFormats, ZedPicksTheSectionThatFitsTheFrames) {
  const TestRig rig{{1280, 720},
                    {{{700, 0, 641, 0, 700, 362, 0, 0, 1}, {702, 0, 633, 0, 702, 355, 0, 0, 1}}}};
  EXPECT_LT(distance(load({rig.zed()}, {}, {{1280, 720}, {1280, 720}}).tables, rig.opencv_tables()),
            same_maps);
  EXPECT_EQ(load({rig.zed()}, {.window = {.crop = std::array{320, 180}}}, {{640, 360}, {640, 360}})
                .tables.at(1)
                .size,
            (Size{640, 360}));
  EXPECT_THAT(refusal({rig.zed()}, {}, {{2560, 720}}), HasSubstr("--split side-by-side"));
}

TEST_F(CalibrationFormats, KeysMayBeSpeltAsPeopleSpellThem) {
  const TestRig rig;
  for (const std::array<std::string, 6>& keys :
       {std::array<std::string, 6>{"K1", "D1", "K2", "D2", "om", "T"},
        {"cameraMatrixL", "distCoeffsL", "cameraMatrixR", "distCoeffsR", "R", "T"},
        {"LEFT_K", "LEFT_D", "RIGHT_K", "RIGHT_D", "rotation", "translation"},
        {"mtx0", "dist0", "mtx1", "dist1", "rvec", "tvec"}}) {
    EXPECT_LT(distance(load({rig.opencv(".yml", keys)}).tables, rig.opencv_tables()), same_maps)
        << keys[0];
  }
}

TEST_F(CalibrationFormats, RosFilesThatNameTheirEyeMayComeInAnyOrder) {
  const TestRig rig;
  EXPECT_LT(distance(load({rig.ros(1), rig.ros(0)}).tables, rig.opencv_tables()), same_maps);
}

TEST_F(CalibrationFormats, TwoCamerasOfALargerRigGoByTheirNumbers) {
  const TestRig rig;
  for (const auto& [left, right] :
       {std::pair{"cam2", "cam3"}, {"cam0", "cam2"}, {"cam4", "cam5"}}) {
    EXPECT_LT(
        distance(
            load({replaced(rig.ros(1), "right", right), replaced(rig.ros(0), "left", left)}).tables,
            rig.opencv_tables()),
        same_maps)
        << left;
  }
}

TEST_F(CalibrationFormats, APinholeCameraModelLeavesTheDistortionToItsOwnKey) {
  const TestRig rig{.distortions = {{{-0.01, 0.002, 0, 0}, {-0.01, 0.002, 0, 0}}}};
  EXPECT_EQ(load({rig.opencv() + "camera_model: pinhole\ndistortion_model: equidistant\n"})
                .report.cameras.at(0)
                .model,
            "equidistant");
  EXPECT_THAT(refusal({rig.opencv() + "lens_model: plumb_bob\ndistortion_model: equidistant\n"}),
              HasSubstr("different lens models"));
}

TEST_F(CalibrationFormats, ChoosingCamerasOfOnePairIsNotIgnoredInSilence) {
  EXPECT_THAT(load({TestRig{}.opencv()}, {.cameras = std::array{1, 0}}).report.warnings,
              ElementsAre(HasSubstr("--cameras has no effect")));
}

TEST_F(CalibrationFormats, HowAFileWasSavedChangesNothing) {
  const TestRig rig;
  const std::vector<std::function<std::string(const std::string&)>> habits{
      [](const std::string& text) { return replaced(text + '\n', "\n", "\r\n"); },
      [](const std::string& text) { return "\xEF\xBB\xBF" + text; },
      [](const std::string& text) { return replaced(text + '\n', "\n", "  \n") + "\n\n"; },
      [](const std::string& text) { return to_lower(text); },
      [](const std::string& text) {
        std::string wide = "\xFF\xFE";
        for (const char c : text) wide += {c, '\0'};
        return wide;
      }};
  for (const Texts& clean : every_format(rig)) {
    const std::vector<RemapTable> expected = load(clean).tables;
    for (const auto& habit : habits) {
      Texts saved;
      std::ranges::transform(clean, std::back_inserter(saved), habit);
      EXPECT_EQ(distance(load(saved).tables, expected), 0) << saved[0];
    }
  }
  EXPECT_LT(
      distance(load({replaced(rig.opencv(), "%YAML:1.0\n---\n", "")}).tables, rig.opencv_tables()),
      same_maps);
  EXPECT_LT(distance(load({replaced(rig.kalibr(), "\n  ", "\n\t")}).tables, rig.opencv_tables()),
            same_maps);
  EXPECT_LT(distance(load({"%YAML:1.0\n" + rig.kalibr()}).tables, rig.opencv_tables()), same_maps);
  EXPECT_LT(distance(load({replaced(rig.ros_ini(), ".", ",")}).tables, rig.opencv_tables()),
            same_maps);
}

TEST_F(CalibrationFormats, ADecimalCommaLocaleChangesNothing) {
  // NOLINTBEGIN(concurrency-mt-unsafe): tests run on one thread
  SKIP_FOR(run({"localedef", "-i", "de_DE", "-f", "UTF-8", path("de_DE.UTF-8")}).status == 0
               ? ""
               : "the locales package is missing");
  const TestRig rig;
  const std::vector<Texts> files = every_format(rig);
  set_variable("LOCPATH", path());
  // The second is its name on Windows.
  ASSERT_TRUE(std::setlocale(LC_NUMERIC, "de_DE.UTF-8") || std::setlocale(LC_NUMERIC, "German"));
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");
  for (const Texts& texts : files)
    EXPECT_LT(distance(load(texts).tables, rig.opencv_tables()), same_maps) << texts[0];
  EXPECT_NE(std::setlocale(LC_NUMERIC, "C"), nullptr);
  set_variable("LOCPATH", "");
  // NOLINTEND(concurrency-mt-unsafe)
}

TEST_F(CalibrationFormats, ReadyTablesMayBeFloatOrFixedPoint) {
  const std::vector<RemapTable> tables = TestRig{
      {80, 60},
      {{{70, 0, 40, 0, 70, 30, 0, 0, 1},
        {71, 0, 39, 0, 71, 31, 0, 0, 1}}}}.opencv_tables();
  for (const int type : {CV_32FC1, CV_16SC2}) {
    cv::FileStorage file(path("maps.xml"), cv::FileStorage::WRITE);
    for (const std::size_t eye : {1, 0}) {
      cv::Mat x = cv::Mat(tables[eye].x, true).reshape(1, 60);
      cv::Mat y = cv::Mat(tables[eye].y, true).reshape(1, 60);
      if (type == CV_16SC2) cv::convertMaps(x.clone(), y.clone(), x, y, type);
      file << (eye == 0 ? "stereoMapL_x" : "stereoMapR_x") << x
           << (eye == 0 ? "stereoMapL_y" : "stereoMapR_y") << y;
    }
    file.release();
    EXPECT_LT(distance(load_calibration({.maps = {path("maps.xml")}}, {}).tables, tables),
              type == CV_16SC2 ? 0.016 : 1e-4);
  }
  EXPECT_THAT(error_of([&] {
                load_calibration({.maps = {path("maps.xml")}}, {{64, 48}, {64, 48}});
              }),
              AllOf(HasSubstr("80x60"), HasSubstr("64x48")));
}

TEST_F(CalibrationFormats, NumPyReadsOurArchivesAndWeReadItsOwn) {
  SKIP_FOR(python_problem());
  const std::vector<RemapTable> tables = TestRig{}.opencv_tables();
  write("ours.npz", to_npz(tables, tables[0].size));
  EXPECT_EQ(run_python(R"(
import numpy, os, sys
os.chdir(sys.argv[1])
maps = numpy.load('ours.npz')
print(maps.files, maps['left_x'].dtype, maps['left_x'].shape)
numpy.savez_compressed('theirs.npz', **{name: numpy.asfortranarray(maps[name], 'f8') for name in maps.files})
for letter, name in zip('abcd', maps.files): numpy.save(letter, maps[name])
numpy.savez('rig.npz', mtxL=[[520, 0, 322], [0, 521, 238], [0, 0, 1]], mtxR=[[525, 0, 316], [0, 524, 243], [0, 0, 1]], size=(640, 480),
            distL=[[-0.28, 0.07, 0.001, -0.0005, 0]], distR=[[-0.27, 0.06, -0.0008, 0.0004, 0]], R=[0.01, -0.02, 0.015], T=[-0.12, 0.002, 0.001])
)",
                       path()),
            "['left_x', 'left_y', 'right_x', 'right_y'] float32 (480, 640)\n");
  EXPECT_EQ(distance(load_calibration({.maps = {path("theirs.npz")}}, {}).tables, tables), 0);
  EXPECT_EQ(distance(load_calibration(
                         {.maps = {path("a.npy"), path("b.npy"), path("c.npy"), path("d.npy")}}, {})
                         .tables,
                     tables),
            0);
  EXPECT_LT(distance(load_calibration({.calib = {path("rig.npz")}}, {}).tables, tables), same_maps);
}

TEST_F(CalibrationFormats, MalformedFilesNameTheFileAndThePlace) {
  const TestRig rig;
  const auto names = [&](const std::string& place) {
    return AllOf(HasSubstr(path("file 0")), HasSubstr(place));
  };
  EXPECT_THAT(refusal({"M1: [1, 2\nD1: {\n"}), names("line"));
  EXPECT_THAT(refusal({replaced(rig.opencv(".xml"), "</M2>", "</M3>")}), names("line"));
  EXPECT_THAT(refusal({rig.opencv(".xml").substr(0, 300)}), names("ends in the middle"));
  EXPECT_THAT(refusal({replaced(rig.ros(0), "520, 0,", "520,"), rig.ros(1)}),
              names("camera_matrix"));
  EXPECT_THAT(refusal({replaced(rig.kalibr(), "-0.28", "oops")}), names("cam0/distortion_coeffs"));
  EXPECT_THAT(refusal({replaced(rig.kalibr(), "-0.28", ".nan")}), names("cam0/distortion_coeffs"));
  EXPECT_THAT(refusal({replaced(rig.opencv(), "D2", "other")}), names("D2"));
  EXPECT_THAT(refusal({"colour: red\n"}), names("keys: colour"));
  EXPECT_THAT(refusal({replaced(rig.opencv(), "   cols", "\tcols")}), names("not tabs"));
  EXPECT_THAT(refusal({""}), names("empty"));
}

TEST_F(CalibrationFormats, FilesPastTheLimitsAreRefused) {
  EXPECT_THAT(refusal({"a: " + std::string(100'000, '[')}), HasSubstr("nest"));
  std::string deep_xml = "<?xml version=\"1.0\"?>\n<opencv_storage>";
  for (int level = 0; level < 100'000; ++level) deep_xml += "<a>";
  EXPECT_THAT(refusal({deep_xml}), HasSubstr("nest"));
  std::string aliases = "a0: &a0 [1, 1]\n";
  for (int level = 1; level < 30; ++level)
    aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
  EXPECT_THAT(refusal({aliases}), HasSubstr("aliases"));
  EXPECT_THAT(
      refusal({replaced(TestRig{}.opencv(), "image_width: 640", "image_width: 2000000000")}),
      HasSubstr("image_width"));
  make_huge(write("huge.yml", ""), std::uintmax_t{4} << 30);
  EXPECT_THAT(error_of([&] { load_calibration({.calib = {path("huge.yml")}}, {}); }),
              HasSubstr("limit"));
}

TEST_F(CalibrationFormats, DamagedFilesEitherLoadOrGiveAnError) {
  const TestRig rig{{40, 30}, {{{35, 0, 20, 0, 35, 15, 0, 0, 1}, {36, 0, 19, 0, 36, 16, 0, 0, 1}}}};
  const std::vector<Texts> formats = every_format(rig);
  std::mt19937 random(17);
  int refused = 0;
  log_of([&] {
    for (std::size_t round = 0; round < 900; ++round) {
      Texts texts = formats[round % formats.size()];
      texts[0] = damaged(texts[0], random);
      const std::string failure = refusal(texts, {}, {{40, 30}, {40, 30}});
      refused += static_cast<int>(failure != "no error");
      EXPECT_THAT(failure, testing::AnyOf("no error", HasSubstr(path("file "))));
    }
  });
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace stereoscope::test
