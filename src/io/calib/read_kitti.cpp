// KITTI's calib_cam_to_cam.txt: every camera is placed relative to camera 0.

#include "base/error.hpp"
#include "io/calib/read_context.hpp"

namespace stereoscope {
namespace {

std::string kitti_key(std::string_view name, int camera) {
  return fmt::format("{}_{:02}", name, camera);
}

std::vector<int> kitti_cameras(const Document& document) {
  return numbered_keys(document, "K_0{}");
}

bool is_kitti(const Document& document) { return !kitti_cameras(document).empty(); }

RigCamera read_kitti_camera(const ReadContext& context, const Document& document, int number) {
  RigCamera camera;
  camera.name = kitti_key("camera", number);
  camera.lens.model = context.options.lens_model.value_or(LensModel::pinhole);
  camera.lens.matrix = context.matrix(document.require(kitti_key("K", number)));
  camera.lens.distortion =
      context.distortion(document.require(kitti_key("D", number)), camera.lens.model);
  if (const Entry* size = document.find(kitti_key("S", number))) camera.size = context.size(*size);

  const Entry* projection = document.find(kitti_key("P_rect", number));
  if (projection == nullptr) return camera;
  Rectification rectification{context.rotation(document.require(kitti_key("R_rect", number))),
                              context.projection(*projection)};
  for (const std::string& name : {kitti_key("S_rect", number), kitti_key("S", number) + "_rect"}) {
    if (const Entry* size = document.find(name)) rectification.size = context.size(*size);
  }
  camera.rectification = rectification;
  return camera;
}

std::optional<cv::Affine3d> read_kitti_pose(const ReadContext& context, const Document& document,
                                            int number) {
  const Entry* translation = document.find(kitti_key("T", number));
  if (translation == nullptr) return std::nullopt;
  return cv::Affine3d(context.rotation(document.require(kitti_key("R", number))),
                      context.translation(*translation));
}

}  // namespace

std::optional<StereoRig> read_kitti(const ReadContext& context) {
  const Document* document = context.only_document(is_kitti);
  if (document == nullptr) return std::nullopt;
  context.report.format = "KITTI";
  const std::vector<int> chosen = context.choose_cameras(kitti_cameras(*document));
  StereoRig rig{.unit = 1};
  for (const int number : chosen)
    rig.cameras.push_back(read_kitti_camera(context, *document, number));
  if (chosen.size() < 2) return rig;
  const std::optional<cv::Affine3d> left = read_kitti_pose(context, *document, chosen[0]);
  const std::optional<cv::Affine3d> right = read_kitti_pose(context, *document, chosen[1]);
  if (!left || !right) return rig;
  if (left->translation() == right->translation()) {
    throw Error("{}: {} equals {}, so both cameras are at one place. Export the file again.",
                document->file, kitti_key("T", chosen[0]), kitti_key("T", chosen[1]));
  }
  rig.left_to_right = *right * left->inv();
  return rig;
}

}  // namespace stereoscope
