#include <map>
#include <regex>
#include <set>

#include "base/optional_parts.hpp"
#include "base/text.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/syntax.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/unit.hpp"
#include "support/calibrating.hpp"

namespace stereoscope::test {
namespace {

namespace fs = std::filesystem;

/// The refusal, or the warnings.
std::string complaints_about(const fs::path& path) {
  CalibrationOptions options;
  (contains(path.generic_string(), "/remap/") ? options.maps : options.calib).push_back(path);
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
      {"jaringson", "^(Z:)?/.*is empty; assuming no distortion"},
      {"fourwheel", "^(Z:)?/.*no key says left or right"},
      {"d2slam_omni", "^(Z:)?/.*degrees apart"},
      {"beatboxing", "^(Z:)?/.*46 degrees apart"},
      {"lczstarry", "^refused: .*focal length of -530"},
      {"mahimaaapatel", "^refused: .*empty view"}};
  // The next test has these.
  const std::set<std::string> measured{"basalt",   "depthai",    "dsec",      "matlab", "mrcal",
                                       "own_keys", "plain_text", "rectified", "slam"};
  int sets = 0;
  for (const fs::directory_entry& format : fs::directory_iterator(data("calib"))) {
    if (measured.contains(format.path().filename().string())) continue;
    for (const fs::directory_entry& set : fs::directory_iterator(format)) {
      const std::string name = set.path().filename().string();
      EXPECT_THAT(complaints_about(set),
                  has_pattern(expected.contains(name) ? expected.at(name) : "^$"))
          << name;
      ++sets;
    }
  }
  EXPECT_GE(sets, 30);
}

/// With small tables, as the figures do not depend on them.
Calibration load_quickly(const fs::path& path, const std::string& facts) {
  std::smatch size;
  if (!std::regex_search(facts, size, std::regex("^size (\\d+)x(\\d+)")))
    return load_calibration({.calib = {path}}, {});
  const Size frame{std::stoi(size[1]) / 8, std::stoi(size[2]) / 8};
  return load_calibration({.calib = {path}, .window = {.binning = std::array{8.0, 8.0}}},
                          {frame, frame});
}

TEST(RealCalibrations, GiveTheirManifestsFigures) {
  SKIP_WITHOUT_DATA();
  const std::string manifest = read_file(data("MANIFEST.tsv"));
  const std::regex figures(
      R"(^size [^;]*; ([a-z-]+)[^;]*(?:; fx is [^;]*)?; left fx ([\d.]+); baseline ([\d.]+) (\w*))");
  std::set<fs::path> sets;
  for (const std::string_view row : split(manifest, "\n")) {
    const std::string facts(row.substr(row.rfind('\t') + 1));
    const fs::path file = data(std::string(row.substr(0, row.find('\t'))));
    const fs::path set = contains(file.string(), "/basalt/") ? file : file.parent_path();
    std::smatch found;
    if (!std::regex_search(facts, found, figures) || !sets.insert(set).second) continue;
    if (contains(set.string(), "/matlab/") && !why_missing(OptionalPart::matio).empty()) continue;
    SCOPED_TRACE(set);
    const CalibrationReport report = load_quickly(set, facts).report;
    EXPECT_EQ(report.already_rectified ? "already" : report.cameras.at(0).model, found[1]);
    EXPECT_NEAR(report.cameras.at(0).focal_length, std::stod(found[2]), 1e-4);
    EXPECT_NEAR(report.baseline.value() / std::stod(found[3]), 1, 1e-5);
    // Nothing in that file says centimetres.
    const std::string unit = set.filename() == "oak" ? "" : found[4].str();
    EXPECT_EQ(report.unit ? unit_name(*report.unit) : "", unit);
    // A pose in the wrong direction swaps the eyes. These three rigs really are so.
    EXPECT_EQ(contains(join(report.warnings, "\n"), "swapped"),
              is_one_of(set.filename().string(), "toolbox event_and_ir plain_text"));
  }
  EXPECT_GE(sets.size(), 19);
}

TEST(RealCalibrations, PosesAgreeWithTheEssentialMatricesBesideThem) {
  SKIP_WITHOUT_DATA();
  SKIP_FOR(why_missing(OptionalPart::matio));
  for (const char* set : {"calib/matlab/toolbox", "calib/own_keys/event_and_ir"}) {
    const cv::Affine3d pose =
        load_calibration({.calib = {data(set)}}, {}).rig->rig.left_to_right.value();
    const cv::Vec3d t = pose.translation();
    const cv::Matx33d essential =
        cv::Matx33d(0, -t[2], t[1], t[2], 0, -t[0], -t[1], t[0], 0) * pose.rotation();
    const Documents documents = load_documents({data(set)}, max_calibration_bytes);
    EXPECT_LT(cv::norm(essential - cv::Matx33d(documents.at(0).require("E").numbers.data())), 1e-4)
        << set;
  }
}

TEST(RealCalibrations, OneRigInSeveralFormsGivesTheSameMaps) {
  SKIP_WITHOUT_DATA();
  const auto tables = [](const std::string& set) {
    return load_calibration({.calib = {data("calib/" + set)}}, {}).tables;
  };
  const std::vector<RemapTable> original = tables("euroc/original");
  EXPECT_EQ(distance(tables("euroc/kimera_yaml10"), original), 0);
  EXPECT_LT(distance(tables("kalibr/openvins_radtan_no_Tcn"), original), same_maps);
  EXPECT_LT(distance(tables("slam/ov2slam"), original), same_maps);
  EXPECT_LT(distance(tables("slam/okvis"), original), same_maps);
  EXPECT_LT(distance(tables("slam/stella"), tables("opencv_variants/orbslam2")), same_maps);
  const std::string ros = data("calib/ros_ini/linzhibo/");
  EXPECT_LT(
      distance(load_calibration({.calib = {ros + "ost.txt"}}, {}).tables,
               load_calibration({.calib = {ros + "left.yaml", ros + "right.yaml"}}, {}).tables),
      0.05);
}

}  // namespace
}  // namespace stereoscope::test
