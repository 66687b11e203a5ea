// Basalt, OKVIS and VINS-Fusion. Each places its cameras by a transform to the IMU's frame.
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/scalars.hpp"

namespace stereoscope {
namespace {

[[noreturn]] void refuse_model(const Entry& name, std::string_view supported) {
  throw Error("{} is \"{}\", which is not supported. Calibrate with {}.", name.where(), name.text,
              supported);
}

Lens read_basalt_lens(const Scalars& values, const Entry& type) {
  const std::string name = squash(values.context.use(type).text);
  if (name == "kb4") return values.lens(LensModel::equidistant);
  if (name == "pinholeradtan8") return values.lens(LensModel::pinhole);
  Lens lens{LensModel::pinhole, values.matrix(), {0, 0, 0, 0}};
  if (name == "pinhole") return lens;
  if (!is_one_of(name, "ds eucm ucm"))
    refuse_model(type, "pinhole, pinhole-radtan8, kb4, ds, eucm or ucm");
  lens.model = name == "ds" ? LensModel::double_sphere : LensModel::extended_unified;
  lens.alpha = values.get("alpha");
  if (name == "ds") lens.xi = values.get("xi");
  if (name == "eucm") lens.beta = values.get("beta");
  return lens;
}

cv::Affine3d read_basalt_pose(const Scalars& values) {
  const std::optional<cv::Matx33d> turn =
      matrix_of_quaternion(values.get_all({"qx", "qy", "qz", "qw"}));
  if (!turn)
    throw Error("{} is part of a quaternion whose length is not 1. Check its numbers.",
                values.entry("qw").where());
  return {*turn, cv::Vec3d(values.get_all({"px", "py", "pz"}).data())};
}

/// Camodocal's format, one camera a file.
RigCamera read_vins_camera(const ReadContext& context, const Document& document) {
  const Entry& type = context.use(document.require("model_type"));
  const std::string name = squash(type.text);
  const Scalars projection{context, document, "projection_parameters/"};
  const Scalars distortion{context, document, "distortion_parameters/"};
  RigCamera camera{
      .size = context.size(document.require("image_width"), document.require("image_height"))};
  if (name == "pinhole" || name == "pinholefull") {
    camera.lens = {LensModel::pinhole, projection.matrix(),
                   distortion.distortion(LensModel::pinhole)};
  } else if (name == "kannalabrandt") {
    camera.lens = {LensModel::equidistant, projection.matrix({"mu", "mv", "u0", "v0"}),
                   projection.get_all({"k2", "k3", "k4", "k5"})};
  } else if (name == "mei") {
    camera.lens = {LensModel::omnidirectional, projection.matrix({"gamma1", "gamma2", "u0", "v0"}),
                   distortion.get_all({"k1", "k2", "p1", "p2"}),
                   context.use(document.require("mirror_parameters/xi")).scalar()};
  } else {
    refuse_model(type, "PINHOLE, KANNALA_BRANDT or MEI");
  }
  return camera;
}

const Document& file_named_by(const ReadContext& context, const Entry& name) {
  const auto file_name = [](const std::string& path) {
    return std::filesystem::path(path).filename();
  };
  for (const Document& document : context.documents) {
    if (file_name(document.file) == file_name(context.use(name).text)) return document;
  }
  throw Error(
      "{} names {}, which is not there. Put that file beside this one, or give it to --calib too.",
      name.where(), name.text);
}

}  // namespace

std::optional<StereoRig> read_basalt(const ReadContext& context) {
  static constexpr std::string_view type_key = "value0/intrinsics/{}/camera_type";
  const Document* document = context.only_document(
      [](const Document& candidate) { return !numbered_keys(candidate, type_key).empty(); });
  if (document == nullptr) return std::nullopt;
  context.report.format = "Basalt";
  const std::vector<int> present = numbered_keys(*document, type_key);
  const Entry& sizes = document->require("value0/resolution");
  const std::vector<double>& sides =
      sizes.expect({2 * static_cast<std::size_t>(present.back() + 1)}, "a size for each camera");
  return placed_rig(context.choose_cameras(present), [&](int number) {
    const Scalars values{context, *document,
                         fmt::format("value0/intrinsics/{}/intrinsics/", number)};
    const std::size_t first = 2 * static_cast<std::size_t>(number);
    return PlacedCamera{
        {.lens = read_basalt_lens(values, document->require(fmt::format(type_key, number))),
         .size = context.size(sizes.with({sides[first], sides[first + 1]}))},
        read_basalt_pose({context, *document, fmt::format("value0/T_imu_cam/{}/", number)})};
  });
}

std::optional<StereoRig> read_okvis(const ReadContext& context) {
  static constexpr std::string_view pose_key = "cameras/{}/T_SC";
  const Document* document = context.only_document(
      [](const Document& candidate) { return !numbered_keys(candidate, pose_key).empty(); });
  if (document == nullptr) return std::nullopt;
  context.report.format = "OKVIS";
  return placed_rig(context.choose_cameras(numbered_keys(*document, pose_key)), [&](int number) {
    const Scalars keys{context, *document, fmt::format("cameras/{}/", number)};
    if (keys.has("cam_model") && squash(keys.entry("cam_model").text) != "pinhole")
      refuse_model(keys.entry("cam_model"), "pinhole");
    const LensModel model = context.model(keys.entry("distortion_type"));
    const Lens lens{model,
                    context.matrix(keys.entry("focal_length"), keys.entry("principal_point")),
                    context.distortion(keys.entry("distortion_coefficients"), model)};
    return PlacedCamera{{.lens = lens, .size = context.size(keys.entry("image_dimension"))},
                        context.pose(keys.entry("T_SC"))};
  });
}

std::optional<StereoRig> read_vins_fusion(const ReadContext& context) {
  const Document* document = context.only_document(
      [](const Document& candidate) { return candidate.find("cam1_calib") != nullptr; });
  if (document == nullptr) return std::nullopt;
  context.report.format = "VINS-Fusion";
  if (const Entry* estimate = document->find("estimate_extrinsic");
      estimate != nullptr && estimate->numbers != std::vector{0.0}) {
    context.report.warn(
        fmt::format("{} calls the cameras' poses a first guess; assuming that they are right. "
                    "`stereoscope check` shows whether rows line up.",
                    estimate->where()));
  }
  return placed_rig({0, 1}, [&](int number) {
    const Entry& name = document->require(fmt::format("cam{}_calib", number));
    return PlacedCamera{read_vins_camera(context, file_named_by(context, name)),
                        context.pose(document->require(fmt::format("body_T_cam{}", number)))};
  });
}

}  // namespace stereoscope
