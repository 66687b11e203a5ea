// The settings of ORB-SLAM2 and 3, and of stella_vslam and OV2SLAM, which grew from them.
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/calib/scalars.hpp"
#include "rig/geometry/given_rectification.hpp"

namespace stereoscope {
namespace {

std::optional<Size> settings_size(const Scalars& camera, std::string_view width,
                                  std::string_view height) {
  if (!camera.has(width)) return std::nullopt;
  return camera.context.size(camera.entry(width), camera.entry(height));
}

/// These programs describe a rectified pair by its left camera and a baseline.
StereoRig rectified_pair(const Scalars& camera, double baseline, std::optional<Size> size) {
  // People leave small coefficients in, from a calibration of the rectified frames.
  constexpr double largest_leftover = 0.05;
  double largest = 0;
  for (const char* name : {"k1", "k2", "k3", "k4", "p1", "p2"})
    largest = std::max(largest, std::abs(camera.get_or_zero(name)));
  const Entry* type = camera.document.find("Camera.type");
  if (largest > largest_leftover ||
      (type != nullptr && distortion_model_named(type->text) == LensModel::equidistant)) {
    throw Error(
        "{} has one camera with distortion, a baseline and no second camera: it neither rectifies "
        "a pair nor describes a rectified one. Give the stereo calibration that it came from.",
        camera.document.file);
  }
  if (largest > 0) {
    camera.context.report.warn(
        fmt::format("{} has a baseline and no second camera; assuming that the frames are already "
                    "rectified, and leaving out its slight distortion.",
                    camera.document.file));
  }
  StereoRig rig = already_rectified(camera.matrix(), camera.matrix(), baseline, size);
  rig.unit = 1;
  return rig;
}

/// `product` names fx times the baseline.
double baseline_from(const Scalars& camera, std::string_view product) {
  return camera.context.baseline(camera.entry(product)) / camera.matrix()(0, 0);
}

bool is_orb_slam3(const Document& document) {
  // People add Camera1.fx to settings that LEFT.K rectifies.
  return document.find("Camera1.fx") != nullptr && document.find("Camera.type") != nullptr &&
         (document.find("Stereo.T_c1_c2") != nullptr || document.find("LEFT.K") == nullptr);
}

bool is_older_orb_slam(const Document& document) {
  return document.find("Camera.fx") != nullptr && document.find("LEFT.K") == nullptr &&
         (document.find("Camera.bf") != nullptr || document.find("Tlr") != nullptr);
}

}  // namespace

std::optional<StereoRig> read_orb_slam3(const ReadContext& context) {
  const Document* document = context.only_document(is_orb_slam3);
  if (document == nullptr) return std::nullopt;
  context.report.format = "ORB-SLAM3";
  const Entry& type = document->require("Camera.type");
  const Size size =
      context.size(document->require("Camera.width"), document->require("Camera.height"));
  if (squash(type.text) == "rectified")
    return rectified_pair({context, *document, "Camera1."},
                          context.baseline(document->require("Stereo.b")), size);
  StereoRig rig{.unit = 1};
  for (const std::string name : {"Camera1", "Camera2"}) {
    const Scalars scalars{context, *document, name + '.'};
    if (scalars.has("fx")) rig.cameras.push_back({name, scalars.lens(context.model(type)), size});
  }
  if (rig.cameras.size() == max_eyes)
    rig.left_to_right = context.pose(document->require("Stereo.T_c1_c2")).inv();
  return rig;
}

std::optional<StereoRig> read_older_orb_slam(const ReadContext& context) {
  const Document* document = context.only_document(is_older_orb_slam);
  if (document == nullptr) return std::nullopt;
  context.report.format = "ORB-SLAM";
  const Scalars left{context, *document, "Camera."};
  const Scalars right{context, *document, "Camera2."};
  const std::optional<Size> size = settings_size(left, "width", "height");
  if (!right.has("fx")) return rectified_pair(left, baseline_from(left, "bf"), size);
  const LensModel model = context.model(left.entry("type"));
  return StereoRig{
      .cameras = {{"Camera", left.lens(model), size}, {"Camera2", right.lens(model), size}},
      .left_to_right = context.pose(document->require("Tlr")).inv(),
      .unit = 1};
}

std::optional<StereoRig> read_stella(const ReadContext& context) {
  const Document* document = context.only_document([](const Document& candidate) {
    return candidate.find("Camera.focal_x_baseline") != nullptr;
  });
  if (document == nullptr) return std::nullopt;
  context.report.format = "stella_vslam";
  const Scalars view{context, *document, "Camera."};
  if (view.has("model") && squash(view.entry("model").text) != "perspective") {
    throw Error(
        "{} is \"{}\", and only a perspective view has straight rows. Give the stereo calibration "
        "that it came from.",
        view.entry("model").where(), view.entry("model").text);
  }
  StereoRig rig = rectified_pair(view, baseline_from(view, "focal_x_baseline"),
                                 settings_size(view, "cols", "rows"));
  const Entry* name = document->find("StereoRectifier.model");
  const LensModel model = name != nullptr && squash(name->text) != "perspective"
                              ? context.model(*name)
                              : context.options.lens_model.value_or(LensModel::pinhole);
  if (document->find("StereoRectifier.K_left") == nullptr) return rig;
  for (RigCamera& camera : rig.cameras) {
    const Scalars keys{context, *document, "StereoRectifier.", camera.name};
    camera.lens = {model, context.matrix(keys.entry("K_")),
                   context.distortion(keys.entry("D_"), model)};
    camera.rectification->rotation = context.rotation(keys.entry("R_"));
  }
  return rig;
}

std::optional<StereoRig> read_ov2slam(const ReadContext& context) {
  const Document* document = context.only_document([](const Document& candidate) {
    return candidate.find("Camera.fxr") != nullptr &&
           candidate.find("Camera.model_right") != nullptr;
  });
  if (document == nullptr) return std::nullopt;
  context.report.format = "OV2SLAM";
  StereoRig rig{.unit = 1};
  for (const std::string side : {"left", "right"}) {
    const Scalars keys{context, *document, "Camera.", side.substr(0, 1)};
    // A fisheye's k3 and k4 are called p1 and p2 too.
    const Lens lens{context.model(document->require("Camera.model_" + side)), keys.matrix(),
                    keys.get_all({"k1", "k2", "p1", "p2"})};
    rig.cameras.push_back(
        {side, lens, settings_size({context, *document, "Camera." + side}, "_nwidth", "_nheight")});
  }
  const cv::Affine3d left_to_body = context.pose(document->require("body_T_cam0"));
  rig.left_to_right = context.pose(document->require("body_T_cam1")).inv() * left_to_body;
  return rig;
}

}  // namespace stereoscope
