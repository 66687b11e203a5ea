#include <map>
#include <set>

#include "base/text.hpp"
#include "io/calib/load_calibration.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;

/// The refusal, or the warnings.
std::string complaints_about(const fs::path& path) {
  CalibrationOptions options;
  (contains(path.string(), "/remap/") ? options.maps : options.calib).push_back(path);
  std::string warnings;
  const std::string refusal =
      error_of([&] { warnings = join(load_calibration(options, {}).report.warnings, "\n"); });
  return refusal == "no error" ? warnings : "refused: " + refusal;
}

TEST(RealCalibrations, LoadQuietlyOrSayWhatIsWrong) {
  SKIP_WITHOUT_DATA();
  const std::map<std::string, std::string> expected{
      {"ssharif_partial", "^refused: .*"},
      {"alizadehali", "^refused: .*one place"},
      {"stereopi_placeholder", "placeholder\\."},
      {"image_common_mono8", "one camera"},
      {"image_proc_mono", "one camera"},
      {"fisheye_unlabelled", "^refused: .*ambiguous"},
      {"jaringson", "^/.*is empty; assuming no distortion"},
      {"fourwheel", "^/.*no key says left or right"},
      {"d2slam_omni", "^/.*degrees apart"},
      {"beatboxing", "^/.*46 degrees apart"},
      {"lczstarry", "^refused: .*focal length of -530"},
      {"mahimaaapatel", "^refused: .*empty view"}};
  // Formats that are not read must be refused, not misread.
  const std::set<std::string> foreign{"basalt",   "depthai",    "dsec",      "matlab", "mrcal",
                                      "own_keys", "plain_text", "rectified", "slam"};
  int sets = 0;
  for (const fs::directory_entry& format : fs::directory_iterator(data("calib"))) {
    for (const fs::directory_entry& set : fs::directory_iterator(format)) {
      const std::string name = set.path().filename();
      const std::string usual = foreign.contains(format.path().filename()) ? "^refused: " : "^$";
      EXPECT_THAT(complaints_about(set),
                  testing::ContainsRegex(expected.contains(name) ? expected.at(name) : usual))
          << name;
      ++sets;
    }
  }
  EXPECT_GE(sets, 30);
}

TEST(RealCalibrations, OneRigInSeveralFormsGivesTheSameMaps) {
  SKIP_WITHOUT_DATA();
  const auto tables = [](const std::string& set) {
    return load_calibration({.calib = {data("calib/" + set)}}, {}).tables;
  };
  const std::vector<RemapTable> original = tables("euroc/original");
  EXPECT_EQ(distance(tables("euroc/kimera_yaml10"), original), 0);
  EXPECT_LT(distance(tables("kalibr/openvins_radtan_no_Tcn"), original), same_maps);
  const std::string ros = data("calib/ros_ini/linzhibo/");
  EXPECT_LT(
      distance(load_calibration({.calib = {ros + "ost.txt"}}, {}).tables,
               load_calibration({.calib = {ros + "left.yaml", ros + "right.yaml"}}, {}).tables),
      0.05);
}

}  // namespace
}  // namespace stereoscope::test
