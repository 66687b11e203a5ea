// Kalibr's camchain, and EuRoC's sensor.yaml and DSEC's cam_to_cam.yaml, which use its words.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_context.hpp"

namespace stereoscope {
namespace {

LensModel projection_model(const ReadContext& context, const Entry* entry) {
  const std::string name = entry != nullptr ? squash(context.use(*entry).text) : "pinhole";
  if (name == "pinhole") return LensModel::pinhole;
  if (name == "omni") return LensModel::omnidirectional;
  if (name == "ds") return LensModel::double_sphere;
  if (name == "eucm") return LensModel::extended_unified;
  throw Error("{} is \"{}\", which is not supported. Calibrate with pinhole, omni, ds or eucm.",
              entry->where(), entry->text);
}

/// `intrinsics` ends in fx, fy, cx and cy; the model's own parameters come first.
void read_intrinsics(const ReadContext& context, const Entry& entry, Lens& lens) {
  const bool omni = lens.model == LensModel::omnidirectional;
  const std::size_t own = lens.model == LensModel::pinhole ? 0 : 2 - static_cast<std::size_t>(omni);
  const std::vector<double>& v =
      entry.expect({own + 4}, fmt::format("a {} camera", name_of(lens.model)));
  lens.matrix = context.matrix(entry.with({v.end() - 4, v.end()}));
  if (lens.model == LensModel::extended_unified) {
    lens.alpha = v[0];
    lens.beta = v[1];
  } else if (own > 0) {
    lens.xi = v[0];
    lens.alpha = omni ? 0 : v[1];
  }
}

void read_distortion(const ReadContext& context, const Document& document,
                     const std::string& prefix, Lens& lens) {
  lens.distortion = {0, 0, 0, 0};
  if (lens.model != LensModel::pinhole && lens.model != LensModel::omnidirectional) return;
  const Entry& name = document.require(prefix + "distortion_model");
  if (squash(name.text) == "none") return;
  const LensModel named = context.model(name);
  if (lens.model == LensModel::pinhole) {
    lens.model = named;
  } else if (named != LensModel::pinhole) {
    throw Error("{}: an omni camera is supported only with radtan or none. Calibrate with those.",
                name.where());
  }
  const Entry* euroc_name = document.find(prefix + "distortion_coefficients");
  lens.distortion = context.distortion(
      euroc_name != nullptr ? *euroc_name : document.require(prefix + "distortion_coeffs"),
      lens.model);
}

RigCamera read_kalibr_camera(const ReadContext& context, const Document& document,
                             const std::string& prefix, const char* intrinsics = "intrinsics") {
  RigCamera camera;
  camera.lens.model = projection_model(context, document.find(prefix + "camera_model"));
  read_intrinsics(context, document.require(prefix + intrinsics), camera.lens);
  read_distortion(context, document, prefix, camera.lens);
  camera.size = context.size(document.require(prefix + "resolution"));
  return camera;
}

std::string kalibr_key(int camera, std::string_view name) {
  return fmt::format("cam{}/{}", camera, name);
}

std::vector<int> cameras_in(const Document& document) {
  return numbered_keys(document, "cam{}/intrinsics");
}

std::optional<cv::Affine3d> pose_by_chain(const ReadContext& context, const Document& document,
                                          int from, int to) {
  cv::Affine3d upward = cv::Affine3d::Identity();
  for (int camera = std::min(from, to) + 1; camera <= std::max(from, to); ++camera) {
    const Entry* step = document.find(kalibr_key(camera, "T_cn_cnm1"));
    if (step == nullptr) return std::nullopt;
    upward = context.pose(*step) * upward;
  }
  return from < to ? upward : upward.inv();
}

cv::Affine3d imu_to_camera(const ReadContext& context, const Document& document, int camera) {
  if (const Entry* entry = document.find(kalibr_key(camera, "T_cam_imu")))
    return context.pose(*entry);
  if (const Entry* entry = document.find(kalibr_key(camera, "T_imu_cam")))
    return context.pose(*entry).inv();
  throw Error("{}: nothing places cam{}. Give the camchain that has T_cn_cnm1 or T_cam_imu.",
              document.file, camera);
}

}  // namespace

std::optional<StereoRig> read_kalibr(const ReadContext& context) {
  const Document* document = context.only_document([](const Document& candidate) {
    const std::vector<int> cameras = cameras_in(candidate);
    return !cameras.empty() &&
           (candidate.find(kalibr_key(cameras[0], "camera_model")) != nullptr ||
            candidate.find(kalibr_key(cameras[0], "distortion_model")) != nullptr);
  });
  if (document == nullptr) return std::nullopt;
  context.report.format = "Kalibr";
  const std::vector<int> chosen = context.choose_cameras(cameras_in(*document));
  StereoRig rig{.unit = 1};
  for (const int number : chosen) {
    rig.cameras.push_back(read_kalibr_camera(context, *document, kalibr_key(number, "")));
    rig.cameras.back().name = fmt::format("cam{}", number);
  }
  if (chosen.size() < 2) return rig;
  rig.left_to_right = pose_by_chain(context, *document, chosen[0], chosen[1]);
  if (!rig.left_to_right) {
    const cv::Affine3d left_to_imu = imu_to_camera(context, *document, chosen[0]).inv();
    rig.left_to_right = imu_to_camera(context, *document, chosen[1]) * left_to_imu;
  }
  return rig;
}

std::optional<StereoRig> read_euroc(const ReadContext& context) {
  std::vector<const Document*> sensors;
  for (const Document& document : context.documents) {
    const bool is_euroc =
        document.find("T_BS") != nullptr || document.find("sensor_type") != nullptr;
    if (is_euroc && document.find("intrinsics") != nullptr) sensors.push_back(&document);
  }
  if (sensors.empty()) return std::nullopt;
  context.report.format = "EuRoC";
  const std::map<int, const Document*> numbered = number_camera_files(sensors);
  return placed_rig(context.choose_cameras(camera_numbers(numbered)), [&](int number) {
    const Document& sensor = *numbered.at(number);
    return PlacedCamera{read_kalibr_camera(context, sensor, ""),
                        context.pose(sensor.require("T_BS"))};
  });
}

std::optional<StereoRig> read_dsec(const ReadContext& context) {
  const Document* document = context.only_document([](const Document& candidate) {
    return candidate.find("intrinsics/cam0/camera_matrix") != nullptr &&
           candidate.find("extrinsics/T_10") != nullptr;
  });
  if (document == nullptr) return std::nullopt;
  context.report.format = "DSEC";
  // Cameras 0 and 3 record events, and 1 and 2 frames.
  const Entry* event_size = document->find("intrinsics/cam0/resolution");
  const bool events =
      context.frame && event_size != nullptr && context.size(*event_size) == context.frame;
  const std::vector<int> chosen =
      context.choose_cameras(numbered_keys(*document, "intrinsics/cam{}/camera_matrix"),
                             events ? std::array{0, 3} : std::array{1, 2});
  const bool rectified_together = chosen.front() + chosen.back() == 3;
  return placed_rig(chosen, [&](int number) {
    PlacedCamera placed{
        read_kalibr_camera(context, *document, fmt::format("intrinsics/cam{}/", number),
                           "camera_matrix"),
        cv::Affine3d::Identity()};
    for (int step = 1; step <= number; ++step)
      placed.to_body =
          placed.to_body *
          context.pose(document->require(fmt::format("extrinsics/T_{}{}", step, step - 1))).inv();
    const std::string view = fmt::format("intrinsics/camRect{}/", number);
    if (const Entry* matrix = document->find(view + "camera_matrix");
        matrix != nullptr && rectified_together) {
      placed.camera.rectification = {
          context.rotation(document->require(fmt::format("extrinsics/R_rect{}", number))),
          context.matrix(*matrix) * cv::Matx34d::eye(),
          context.size(document->require(view + "resolution"))};
    }
    return placed;
  });
}

}  // namespace stereoscope
