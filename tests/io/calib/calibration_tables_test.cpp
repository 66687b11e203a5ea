// Ready tables whose files leave their order or their frames' size unsaid.
#include "io/calib/load_calibration.hpp"
#include "io/calib/npz.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

class TablesWithoutLabels : public Calibrating {
 protected:
  const Size size_{80, 60};
  const std::vector<RemapTable> tables_ = TestRig{
      {80, 60},
      {{{70, 0, 40, 0, 70, 30, 0, 0, 1},
        {71, 0, 39, 0, 71, 31, 0, 0, 1}}}}.opencv_tables();

  /// 0 to 3 are left x, left y, right x and right y.
  [[nodiscard]] cv::Mat array(std::size_t index) const {
    const RemapTable& table = tables_.at(index / 2);
    return cv::Mat(index % 2 == 0 ? table.x : table.y, true).reshape(1, size_.height);
  }

  std::string save(const std::string& file,
                   const std::vector<std::pair<std::string, cv::Mat>>& arrays) {
    cv::FileStorage storage(path(file), cv::FileStorage::WRITE);
    for (const auto& [key, values] : arrays) storage << key << values;
    return path(file);
  }
};

TEST_F(TablesWithoutLabels, EitherDigitMayBeTheEye) {
  for (const auto& names : {std::array{"map11", "map12", "map21", "map22"},
                            {"map1_1", "map2_1", "map1_2", "map2_2"},
                            {"map1_cam0", "map2_cam0", "map1_cam1", "map2_cam1"}}) {
    const std::string file = save(
        "maps.xml",
        {{names[3], array(3)}, {names[0], array(0)}, {names[1], array(1)}, {names[2], array(2)}});
    EXPECT_LT(distance(load_calibration({.maps = {file}}, {}).tables, tables_), 1e-4) << names[1];
  }
}

TEST_F(TablesWithoutLabels, OfNumberedFilesTheFirstGivenIsLeft) {
  CalibrationOptions options;
  for (const std::string name : {"cam2_x", "cam2_y", "cam1_x", "cam1_y"})
    options.maps.emplace_back(save(name + ".xml", {{name, array(options.maps.size())}}));
  EXPECT_LT(distance(load_calibration(options, {}).tables, tables_), 1e-4);
}

TEST_F(TablesWithoutLabels, ThoseThatGiveNoPictureAreRefused) {
  const auto refusal_of = [&](const cv::Mat& x, const cv::Mat& y) {
    return error_of([&] {
      load_calibration({.maps = {save("maps.xml", {{"a", x}, {"b", y}})}}, {});
    });
  };
  EXPECT_THAT(refusal_of(array(0), array(2)), HasSubstr("both x tables"));
  EXPECT_THAT(refusal_of(array(0) / 80, array(1) / 60), HasSubstr("normalised"));
  EXPECT_THAT(refusal_of(array(0) / 40 - 1, array(1) / 30 - 1), HasSubstr("normalised"));
}

TEST_F(TablesWithoutLabels, SmallOnesMayAddressTheWholeFrame) {
  const std::vector<Size> frames(2, {160, 120});
  const std::string file = save("half.xml", {{"left_x", 2 * array(0)},
                                             {"left_y", 2 * array(1)},
                                             {"right_x", 2 * array(2)},
                                             {"right_y", 2 * array(3)}});
  const Calibration calibration = load_calibration({.maps = {file}}, frames);
  EXPECT_NEAR(calibration.tables[1].x[1234], 2 * tables_[1].x[1234], 1e-4);
  EXPECT_THAT(calibration.report.warnings, ElementsAre(HasSubstr("source_size")));
  const std::string plain = write("plain.npz", to_npz(tables_, size_));
  EXPECT_THAT(error_of([&] { load_calibration({.maps = {plain}}, frames); }),
              HasSubstr("--binning 0.5"));
}

TEST_F(TablesWithoutLabels, OptionsForLensesAreNotIgnoredInSilence) {
  const std::string file = write("maps.npz", to_npz(tables_, size_));
  EXPECT_THAT(
      load_calibration({.maps = {file}, .alpha = 1, .cameras = {{1, 0}}}, {}).report.warnings,
      ElementsAre(HasSubstr("--alpha"), HasSubstr("--cameras")));
}

}  // namespace
}  // namespace stereoscope::test
