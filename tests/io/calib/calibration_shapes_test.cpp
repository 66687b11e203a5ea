// One rig, written as other programs and people write it, must always give OpenCV's maps.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "base/text.hpp"
#include "rig/geometry/stereo_geometry.hpp"
#include "support/small_rig.hpp"

namespace stereoscope::test {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): some files take several lines

using Files = std::vector<std::pair<std::string, std::string>>;

/// Fills in "$K1" as a list, "$K1:rows", ":print" or ":matlab" as text, and "$K1:4" as one number.
std::string filled(std::string text) {
  static const std::map<std::string, cv::Mat> values = rig_values();
  static const std::regex place(R"(\$([A-Z]\w*)(?::(\w+))?)");
  for (std::smatch found; std::regex_search(text, found, place);) {
    const cv::Mat& value = values.at(found[1]);
    const std::vector<double> flat = value.clone().reshape(1, 1);
    const auto rows = [&](const char* gap, const char* between) {
      std::vector<std::string> lines;
      for (int row = 0; row < value.rows; ++row)
        lines.push_back(fmt::format("{}", fmt::join(std::vector<double>(value.row(row)), gap)));
      return join(lines, between);
    };
    const std::string form = found[2];
    std::string written = '[' + rows(", ", ", ") + ']';
    if (form == "rows") written = rows(" ", "\n");
    if (form == "csv") written = rows(",", "\n");
    if (form == "print") written = "[[" + rows("  ", "]\n [") + "]]";
    if (form == "cout") written = '[' + rows(", ", ";\n ") + ']';
    if (form == "matlab") written = '[' + rows(" ", "; ") + ']';
    if (const auto index = parse_number<std::size_t>(form))
      written = fmt::format("{}", flat.at(*index));
    text.replace(found.position(), found.length(), written);
  }
  return text;
}

/// "fx: 65.5, fy: 66" from the names and the value "F1".
std::string parts(std::string_view names, std::string_view value, std::string_view gap = ", ") {
  std::vector<std::string> pieces;
  for (const std::string_view name : split(names, " "))
    pieces.push_back(fmt::format("{}: ${}:{}", name, value, pieces.size()));
  return join(pieces, gap);
}

std::string lenses() { return "left_cam: $K1\nright_cam: $K2\nlens_left: $D1\nlens_right: $D2\n"; }

class CalibrationShapes : public Calibrating {
 protected:
  Calibration load_files(const Files& files, CalibrationOptions options = {}) {
    for (const auto& [name, text] : files) options.calib.emplace_back(write(name, filled(text)));
    return load_calibration(options, {{80, 60}, {80, 60}});
  }

  /// Gives the warnings.
  std::string expect_rig(const Files& files, const CalibrationOptions& options = {}) {
    Calibration calibration;
    EXPECT_EQ(error_of([&] { calibration = load_files(files, options); }), "no error")
        << files[0].second;
    if (calibration.tables.empty()) return {};
    EXPECT_LT(distance(calibration.tables, small_rig().opencv_tables()), same_maps)
        << files[0].second;
    return join(calibration.report.warnings, "\n");
  }
  std::string expect_rig(const std::string& text, const std::string& keys = "") {
    return expect_rig({{"rig", text}}, {.keys = keys.empty() ? std::nullopt : std::optional(keys)});
  }
  std::string refused(const std::string& text, const CalibrationOptions& options = {}) {
    return error_of([&] { load_files({{"rig", text}}, options); });
  }
};

TEST_F(CalibrationShapes, NamesThatGiveTheDirectionNeedNoAssumption) {
  for (const char* pose :
       {"rotation_left_to_right: $HR\ntranslation_left_to_right: $HT", "R_r2l: $HiR\nt_r2l: $HiT",
        "right_to_left: {rotation: $Hir, translation: $HiT}", "leftFromRight: $Hi",
        "left: {cam2world: $A}\nright: {cam2world: $B}", "imu_to_left: $Ai\nimu_to_right: $Bi",
        "left_to_right: $H\nright_to_left: $Hi\nT_imu_cam: $A"}) {
    EXPECT_EQ(expect_rig(lenses() + pose), "");
  }
  for (const std::string way : {"right_to_left", "right2left", "left_from_right", "cam2_to_cam1"}) {
    EXPECT_EQ(expect_rig("K1: $K1\nK2: $K2\nD1: $D1\nD2: $D2\n" + way + ": {R: $HiR, T: $HiT}"),
              "");
  }
}

TEST_F(CalibrationShapes, NoCoefficientOrUnitIsPassedOver) {
  const auto lens = [](const std::string& n) {
    return replaced(
        "{A: $K#, radial: {k1: $D#:0, k2: $D#:1, k3: 0, k4: 0}, tangential: {p1: $D#:2, p2: "
        "$D#:3}}\n",
        "#", n);
  };
  expect_rig("left: " + lens("1") + "right: " + lens("2") + "left_to_right: $H");
  const std::string from_zero = "k0: 0.1, k1: 0.01, k2: 0.02, k3: 0.001}\n";
  EXPECT_THAT(refused("left: {A: $K1, " + from_zero + "right: {A: $K2, " + from_zero + "pose: $H"),
              HasSubstr("no distortion of"));
  EXPECT_THAT(
      refused(lenses() + "pose: {rx_deg: 0.2, ry_deg: 0.1, rz_deg: 0.05, tx: -60, ty: 0, tz: 0}"),
      HasSubstr("how the cameras stand"));
  EXPECT_THAT(refused("left_cam: $K1\nright_cam: $K2\ndistortion: [-0.3, 0.1]\nbaseline: 0.06"),
              HasSubstr("no distortion of"));
  const std::string in_cm = lenses() + "rot: $HR\ntranslation_cm: {x: -6, y: 0, z: 0}";
  EXPECT_EQ(load_files({{"rig", in_cm}}).report.unit, 0.01);
}

TEST_F(CalibrationShapes, ADirectionThatIsAssumedIsNamed) {
  for (const std::string& pose : std::vector<std::string>{
           "a: $HR\nstereo_shift: $HT", "anything: $H", "quat: $Hq\nTs: $HT",
           "quat: [$Hq:3, $Hq:0, $Hq:1, $Hq:2]\nTs: $HT", "right_in_left: $Hi",
           "right_wrt_left: $H", "left: {cam_in_world: $A}\nright: {cam_in_world: $B}",
           "T_left_right: $Hi", "T_left_right: $H", "Tlr: $Hi", "T_10: $H",
           "body_T_left: $A\nbody_T_right: $B", "left: {Tcw: $Ai}\nright: {Tcw: $Bi}",
           "left: {R: $AiR, t: $AiT}\nright: {R: $BiR, t: $BiT}",
           "left: {R: $AR, t: $AT}\nright: {R: $BR, t: $BT}", "right: {rvec: $Hr, tvec: $HT}",
           "pose_right: $Hi",
           "q: {" + parts("x y z w", "Hq") + "}\ntranslation: {" + parts("x y z", "HT") + "}"}) {
    EXPECT_THAT(expect_rig(lenses() + pose),
                AllOf(HasSubstr("assuming that the pose"), HasSubstr("direction=")))
        << pose;
  }
}

TEST_F(CalibrationShapes, CamerasAreToldApartByWhatDiffersInTheirKeys) {
  const std::string pose = "\nrot: $HR\nshift: $HT";
  for (const std::string& cameras : std::vector<std::string>{
           "Ar: $K2\nAl: $K1\nbr: $D2\nbl: $D1", "in2: $F2\nin1: $F1\nlens2: $D2\nlens1: $D1",
           "all: [$K1, $K2]\nlenses: [$D1, $D2]",
           "cameras:\n- {name: Right IR, A: $K2, b: $D2}\n- {name: Left IR, A: $K1, b: $D1}",
           "rig0: {cam0: {A: $K1, b: $D1}, cam1: {A: $K2, b: $D2}}",
           lenses() + "new_left_cam: $K2\nnew_right_cam: $K1\nrgb_cam: $K1\nerrors_left: "
                      "$D2\nroi_left: [20, 20, 30, 30]",
           parts("fx_l fy_l cx_l cy_l", "F1", "\n") + '\n' +
               parts("fx_r fy_r cx_r cy_r", "F2", "\n") + '\n' +
               parts("k1l k2l p1l p2l", "D1", "\n") + '\n' +
               parts("k1r k2r p1r p2r", "D2", "\n")}) {
    EXPECT_THAT(expect_rig(cameras + pose), Not(HasSubstr("left or right")));
  }
  EXPECT_THAT(expect_rig("K_rgb: $K1\nK_ir: $K2\nd_ir: $D2\nd_rgb: $D1\nrgb_to_ir: $H"),
              HasSubstr("assuming that K_rgb is the left camera"));
  const std::string three =
      "cam0: {A: $K2, b: $D1}\ncam1: {A: $K2, b: $D2, T_BS: $B}\ncam2: {A: $K1, b: "
      "$D1, T_BS: $A}";
  expect_rig(
      "cam0_left: {A: $K1, b: $D1}\ncam0_right: {A: $K2, b: $D2}\nimu_T_cam0_left: "
      "$A\nimu_T_cam0_right: $B");
  expect_rig({{"rig", three}}, {.cameras = std::array{2, 1}});
}

TEST_F(CalibrationShapes, PlainTextMayBeLaidOutInManyWays) {
  const std::string bare = "$K1:rows\n$D1:rows\n$K2:rows\n$D2:rows\n$HR:rows\n$HT:rows\n";
  for (const std::string& text : std::vector<std::string>{
           "K1:\n$K1:cout\nD1:\n$D1:cout\nK2:\n$K2:cout\nD2:\n$D2:cout\nR:\n$HR:cout\nT:\n$HT:cout",
           "[rig]\nK1=$F1:csv\nK2=$F2:csv\nD1=$D1:csv\nD2=$D2:csv\nR=$Hr:csv\nT=$HT:csv", bare,
           replaced(bare, "rows", "csv"), replaced(filled(bare), ".", ","),
           replaced(bare, "\n", "\r\n\r\n"),
           "Right camera matrix:\n$K2:print\nRight distortion:\n$D2:print\n\nLeft camera "
           "matrix:\n$K1:print\nLeft distortion:\n$D1:print\nRotation Matrix "
           "(R):\n$HR:print\nTranslation (T):\n[[$HT:0]\n [$HT:1]\n [$HT:2]]",
           "% results\nK2 = $K2:matlab;\nK1 = $K1:matlab;\nkc1 = $D1:matlab;\nkc2 = $D2:matlab;\nR "
           "= $HR:matlab;\nT = $HT:matlab';",
           "# right\n$K2:rows\n# right lens\n$D2:rows\n# left\n$K1:rows\n# 1.0 2.0\n# left "
           "lens\n$D1:rows\n# pose\n$H:rows",
           "== Camera 1 ==\nMatrix:\n " + parts("fx fy cx cy", "F1", " px\n ") +
               "\nDistortion:\n " + parts("k1 k2 p1 p2", "D1") + "\n== Camera 2 ==\nMatrix:\n " +
               parts("fx fy cx cy", "F2", " px\n ") + "\nDistortion:\n " +
               parts("k1 k2 p1 p2", "D2") + "\n== Stereo ==\nR\n$HR:rows\nT $HT:rows",
           "[cam_0]\nmatrix = $K1\ndistortions = $D1\nrotation = $Air\ntranslation = "
           "$AiT\n[cam_1]\nmatrix = $K2\ndistortions = $D2\nrotation = $Bir\ntranslation = $BiT"}) {
    expect_rig(text);
  }
  expect_rig({{"T.txt", "$HT:0\n$HT:1\n$HT:2\n"},
              {"R.txt", "$HR:rows"},
              {"mtxR.txt", "$K2:rows"},
              {"mtxL.txt", "$K1:rows"},
              {"distL.txt", "$D1:rows"},
              {"distR.txt", "$D2:rows"}});
}

TEST_F(CalibrationShapes, TheSizeIsWhatSuitsThePrincipalPoint) {
  for (const char* size : {"80x60", "80 x 60", "(60, 80)"}) {
    const Calibration calibration = load(
        {filled(fmt::format("board = 9 6\nframes = {}\nK = $K1:matlab\nD = $D1:matlab", size))});
    EXPECT_EQ(calibration.report.cameras.at(0).size, (Size{80, 60})) << size;
  }
}

TEST_F(CalibrationShapes, NotesBesideACalibrationDoNotDisturbIt) {
  write("rig.yml", small_rig().opencv());
  write("notes.txt", "M1:\n[[65.1 0 41]\n [0 66 29]\n [0 0 1]]\n");
  EXPECT_LT(distance(load_calibration({.calib = {path()}}, {}).tables, small_rig().opencv_tables()),
            same_maps);
}

TEST_F(CalibrationShapes, MatlabsConventionsAreUndone) {
  const auto camera = [](const std::string& n) {
    return replaced(
        "CameraParameters#: {IntrinsicMatrix: $M#, RadialDistortion: [$D#:0, $D#:1], "
        "TangentialDistortion: [$D#:2, $D#:3], ImageSize: [60, 80], WorldUnits: meters}\n",
        "#", n);
  };
  const std::string text =
      camera("1") + camera("2") + "RotationOfCamera2: $HiR\nTranslationOfCamera2: $HT";
  EXPECT_THAT(expect_rig(text), HasSubstr("MATLAB's conventions"));
  EXPECT_EQ(load_files({{"rig", text}}).report.unit, 1);
}

TEST_F(CalibrationShapes, WhatIsAmbiguousIsRefusedUntilItsKeysAreNamed) {
  const std::string three = "a: $K2\nb: $K2\nc: $K1\nu: $D2\nv: $D1\nw: $D1\nfirst: $H\nsecond: $A";
  EXPECT_THAT(refused(three), AllOf(HasSubstr("a, b, c"), HasSubstr("--calib-keys K1=KEY,K2=KEY")));
  EXPECT_THAT(refused(three, {.keys = "K1=c,K2=a"}), HasSubstr("D1=KEY"));
  EXPECT_THAT(refused(three, {.keys = "K1=c,K2=a,D1=v,D2=u"}), HasSubstr("first, second"));
  expect_rig(three, "K1=c, K2=a, D1=v, D2=u, T=first");
  EXPECT_EQ(expect_rig(lenses() + "foo: $Hir\nbar: $HiT", "R=foo,T=bar,direction=right-to-left"),
            "");
  EXPECT_THAT(refused(three, {.keys = "K1=c,K2=nothing"}), HasSubstr("\"nothing\""));
  EXPECT_THAT(refused(three, {.keys = "K3=c"}), HasSubstr("K3=c"));
  EXPECT_THAT(refused(three, {.keys = "K1=u,K2=a,D1=v,D2=w"}), HasSubstr("u has 5 numbers"));
}

TEST_F(CalibrationShapes, AFileThatCannotBeUsedIsToldWhatItHolds) {
  EXPECT_THAT(refused("turn: $HR\nshift: $HT"), HasSubstr("rotation (turn); translation (shift)"));
  EXPECT_THAT(refused(lenses() + "rotation_deg: [1, 2, 3]\nT: $HT"),
              AllOf(HasSubstr("how the cameras stand"), HasSubstr("translation (T)")));
  EXPECT_THAT(refused(lenses() + "pose: $H\nxi_left: 1.2"), HasSubstr("omnidirectional"));
  EXPECT_THAT(refused(lenses() + "pose: $H\nmodel: double_sphere"), HasSubstr("not supported"));
  EXPECT_THAT(refused("left_cam: $K1\nright_cam: $K2\npose: $H\ndistortion_left: [0.1, 0.2]"),
              HasSubstr("no distortion of"));
  // These come from stereoRectify, so the frames still need it.
  EXPECT_THAT(refused("R1: $R1\nR2: $R2\nP1: $P1\nP2: $P2"), HasSubstr("no camera matrix"));
  EXPECT_THAT(refused("Camera.fx: 60\nCamera.fy: 60\nCamera.cx: 40\nCamera.cy: 30\nCamera.k1: "
                      "0.26\nCamera.bf: 4"),
              HasSubstr("no second camera"));
  std::string many;
  for (int i = 0; i < 2001; ++i) many += fmt::format("t{}: [1, 2, 3]\n", i);
  EXPECT_THAT(refusal({many}), HasSubstr("more than 2000"));
}

TEST_F(CalibrationShapes, OtherProgramsFilesGiveOpenCvsMaps) {
  const auto both = [](const std::string& text, const std::string& gap) {
    const auto eye = [&](const char* number, const char* pose) {
      return std::regex_replace(std::regex_replace(text, std::regex("#"), number), std::regex("@"),
                                pose);
    };
    return eye("1", "A") + gap + eye("2", "B");
  };
  const std::string intrinsics = parts("fx fy cx cy", "F#");
  const std::string distortion = parts("k1 k2 p1 p2", "D#");
  const auto oak = [](const std::string& socket, const std::string& n, const std::string& next,
                      const std::string& pose) {
    return replaced("[" + socket +
                        ", {intrinsicMatrix: $K#, distortionCoeff: $D#, width: 80, height: 60, "
                        "extrinsics: {toCameraSocket: " +
                        next + ", rotationMatrix: $" + pose + "R, translation: {" +
                        parts("x y z", pose + "T") + "}}}]",
                    "#", n);
  };
  const std::string mrcal =
      "{\n 'lensmodel': 'LENSMODEL_OPENCV4',\n 'intrinsics': [$F#:0, $F#:1, $F#:2, "
      "$F#:3, $D#:0, $D#:1, $D#:2, $D#:3,],\n"
      " 'extrinsics': [$@ir:0, $@ir:1, $@ir:2, $@iT:0, $@iT:1, $@iT:2,],\n 'imagersize': [80, "
      "60,],\n 'optimization_inputs': b'P){%h`',\n}\n";
  const std::string vins =
      "model_type: PINHOLE\nimage_width: 80\nimage_height: 60\nprojection_parameters: {" +
      intrinsics + "}\ndistortion_parameters: {" + distortion + "}";
  write("a.yaml", filled(replaced(vins, "#", "1")));
  write("b.yaml", filled(replaced(vins, "#", "2")));
  const std::string models = both(mrcal, "~");
  const std::vector<std::pair<std::string, Files>> formats{
      {"Basalt",
       {{"f",
         "value0: {resolution: [[80, 60], [80, 60]], T_imu_cam: [" +
             both("{" + parts("px py pz", "@T") + ", " + parts("qx qy qz qw", "@q") + "}", ",") +
             "], intrinsics: [" +
             both("{camera_type: pinhole-radtan8, intrinsics: {" + intrinsics + ", " + distortion +
                      "}}",
                  ",") +
             "]}"}}},
      {"DepthAI",
       {{"f", "cameraData: [" + oak("2", "2", "0", "B") + ", " + oak("1", "1", "2", "H") + ", " +
                  oak("0", "1", "-1", "A") + "]"}}},
      {"DepthAI",
       {{"f", "cameraData: [" + oak("1", "1", "-1", "A") + ", " + oak("2", "2", "1", "Hi") + "]"}}},
      {"mrcal",
       {{"right.cameramodel", models.substr(models.find('~') + 1)},
        {"left.cameramodel", models.substr(0, models.find('~'))}}},
      {"VINS-Fusion",
       {{"f", "cam0_calib: a.yaml\ncam1_calib: b.yaml\nbody_T_cam0: $A\nbody_T_cam1: $B"}}},
      {"ORB-SLAM",
       {{"f", "Camera: {type: PinHole, " + replaced(intrinsics + ", " + distortion, "#", "1") +
                  "}\nCamera2: {" + replaced(intrinsics + ", " + distortion, "#", "2") +
                  "}\nTlr: $Hi"}}},
      {"Bouguet",
       {{"f",
         "Focal Length: fc_left = [ $F1:0 $F1:1 ] ± [ 1.0 1.0 ]\nPoint: cc_left = [ $F1:2 $F1:3 "
         "]\nkc_left = $D1:matlab\n"
         "fc_right = [ $F2:0 $F2:1 ]\ncc_right = [ $F2:2 $F2:3 ]\nkc_right = $D2:matlab\nom = "
         "$Hr:matlab\nT = $HT:matlab"}}}};
  for (const auto& [format, files] : formats) {
    EXPECT_EQ(expect_rig(files), "");
    EXPECT_EQ(load_files(files).report.format, format);
  }
  EXPECT_THAT(refused("cam0_calib: a.yaml\ncam1_calib: gone.yaml\nbody_T_cam0: $A"),
              HasSubstr("names gone.yaml"));
  EXPECT_THAT(
      refused("cameraData: [" + oak("1", "1", "2", "A") + ", " + oak("2", "2", "1", "A") + "]"),
      HasSubstr("circle"));
}

TEST_F(CalibrationShapes, FramesThatMayBeBinnedAreNotTakenAsRectified) {
  const std::string camera =
      "K_0#: 140 0 80 0 140 60 0 0 1\nD_0#: -0.3 0.1 0 0 0\nS_0#: 160 120\nS_rect_0#: 80 60\n"
      "R_rect_0#: 1 0 0 0 1 0 0 0 1\nP_rect_0#: 70 0 40 -# 0 70 30 0 0 0 1 0\n";
  const std::string text = replaced(camera, "#", "0") + replaced(camera, "#", "1");
  EXPECT_THAT(error_of([&] { load_files({{"rig", text}}); }), HasSubstr("--binning 2"));
}

TEST_F(CalibrationShapes, RectifiedFramesGetGeometryAndNoWarp) {
  const std::string left = "70 0 40.3 0 0 70 29.7 0 0 0 1 0\n";
  const std::string right = "70 0 40.3 -14 0 70 29.7 0 0 0 1 0\n";
  const std::string camera = "{fx: 70, fy: 70, cx: 40.3, cy: 29.7, width: 80, height: 60, ";
  const std::string kitti_raw =
      "K_0#: 90 0 50 0 90 40 0 0 1\nD_0#: -0.3 0.1 0 0 0\nS_0#: 100 80\nS_rect_0#: 80 "
      "60\nR_rect_0#: $R1:0 $R1:1 $R1:2 $R1:3 $R1:4 $R1:5 $R1:6 $R1:7 $R1:8\nP_rect_0#: ";
  for (const std::string& text : std::vector<std::string>{
           left + right, "P0: " + left + "P1: " + right + "Tr: 1 0 0 0 0 1 0 0 0 0 1 0\n",
           replaced(kitti_raw, "#", "0") + left + replaced(kitti_raw, "#", "1") + right,
           "cam0=[70 0 40.3; 0 70 29.7; 0 0 1]\ncam1=[70 0 40.3; 0 70 29.7; 0 0 "
           "1]\ndoffs=0\nbaseline=200\nwidth=80\nheight=60\n",
           "Camera: " + camera + "bf: 14}", "Camera: " + camera + "focal_x_baseline: 14}",
           "Camera1: " + camera +
               "}\nCamera: {type: Rectified, width: 80, height: 60}\nStereo.b: 0.2",
           "intrinsic: " + camera + "}\nbaseline_cm: 20"}) {
    SCOPED_TRACE(text);
    const Calibration calibration = load_files({{"rig", text}});
    EXPECT_TRUE(calibration.report.already_rectified);
    for (const RemapTable& table : calibration.tables) {
      for (const auto& [x, y] : {std::pair{0, 0}, {79, 59}, {13, 37}})
        EXPECT_EQ(std::pair(table.x[table.index(x, y)], table.y[table.index(x, y)]),
                  (std::pair<float, float>(x, y)));
    }
    const StereoGeometry geometry = geometry_of(calibration);
    const cv::Vec4d point = cv::Matx44d(geometry.q.value().data()) * cv::Vec4d(40, 30, 7, 1);
    EXPECT_NEAR(point[2] / point[3] * geometry.metres_per_unit.value(), 2, 1e-9);
  }
  EXPECT_TRUE(load_files({{"rig", "P: $P1\nother: $P2"}}).report.already_rectified);
  // Middlebury's depth is baseline * f / (disparity + doffs).
  const StereoGeometry offset =
      geometry_of(load_files({{"rig",
                               "cam0=[70 0 40; 0 70 30; 0 0 1]\ncam1=[70 0 43; 0 70 30; 0 0 "
                               "1]\ndoffs=3\nbaseline=200\n"}}));
  const cv::Vec4d point = cv::Matx44d(offset.q.value().data()) * cv::Vec4d(40, 30, 7, 1);
  EXPECT_NEAR(point[2] / point[3], 200.0 * 70 / (7 + 3), 1e-9);
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace stereoscope::test
