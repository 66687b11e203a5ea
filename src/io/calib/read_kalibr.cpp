// Kalibr's camchain, and EuRoC's sensor.yaml, which describes one camera in much the same words.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_context.hpp"

namespace stereoscope {
namespace {

constexpr int most_cameras = 32;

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
  Entry ordinary = entry;
  ordinary.numbers.assign(v.end() - 4, v.end());
  lens.matrix = context.matrix(ordinary);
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
                             const std::string& prefix) {
  RigCamera camera;
  camera.lens.model = projection_model(context, document.find(prefix + "camera_model"));
  read_intrinsics(context, document.require(prefix + "intrinsics"), camera.lens);
  read_distortion(context, document, prefix, camera.lens);
  camera.size = context.size(document.require(prefix + "resolution"));
  return camera;
}

std::string kalibr_key(int camera, std::string_view name) {
  return fmt::format("cam{}/{}", camera, name);
}

std::vector<int> cameras_in(const Document& document) {
  std::vector<int> cameras;
  for (int camera = 0; camera < most_cameras; ++camera) {
    if (document.find(kalibr_key(camera, "intrinsics")) != nullptr) cameras.push_back(camera);
  }
  return cameras;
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
  const std::vector<std::string> labels = label_camera_files(sensors);
  if (labels.front() == "right") std::ranges::reverse(sensors);
  std::vector<int> numbers;
  for (const std::string& label : labels) {
    numbers.push_back(parse_number<int>(label).value_or(static_cast<int>(numbers.size())));
  }
  std::vector<int> ascending = numbers;
  std::ranges::sort(ascending);

  StereoRig rig{.unit = 1};
  std::vector<cv::Affine3d> to_body;
  for (const int number : context.choose_cameras(ascending)) {
    const Document& sensor = *sensors[std::ranges::find(numbers, number) - numbers.begin()];
    rig.cameras.push_back(read_kalibr_camera(context, sensor, ""));
    rig.cameras.back().name = fmt::format("cam{}", number);
    to_body.push_back(context.pose(sensor.require("T_BS")));
  }
  if (to_body.size() == 2) rig.left_to_right = to_body[1].inv() * to_body[0];
  return rig;
}

}  // namespace stereoscope
