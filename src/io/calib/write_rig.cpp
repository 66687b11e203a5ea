#include "io/calib/write_rig.hpp"

#include <fmt/ranges.h>

#include <opencv2/core.hpp>
#include <span>

#include "base/cv_size.hpp"
#include "base/vectors.hpp"
#include "rig/geometry/rectify.hpp"

namespace stereoscope {
namespace {

/// Python's YAML takes 1e-05 for text, so every number has a point.
std::string yaml_list(std::span<const double> numbers) {
  return fmt::format("[{:#}]", fmt::join(numbers, ", "));
}

/// Four coefficients would leave a pinhole in doubt with anyone who skips the model's name.
std::vector<double> unambiguous_distortion(const Lens& lens) {
  std::vector<double> terms = lens.distortion;
  if (lens.model == LensModel::pinhole && terms.size() == 4) terms.push_back(0);
  return terms;
}

std::string as_opencv(const StereoRig& rig, const std::vector<std::string>& comments) {
  cv::FileStorage file(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  const RigCamera& left = rig.cameras.front();
  for (const std::string& comment : comments) file.writeComment(comment);
  if (left.lens.model == LensModel::equidistant)
    file.writeComment("In OpenCV, use the functions of cv::fisheye.");
  file << "lens_model" << std::string(name_of(left.lens.model)) << "unit"
       << "m";
  const bool one_size = left.size == rig.cameras.back().size;
  if (one_size) file << "image_width" << left.size->width << "image_height" << left.size->height;
  int number = 0;
  for (const RigCamera& camera : rig.cameras) {
    const std::string suffix = std::to_string(++number);
    if (!one_size) file << "image_size" + suffix << to_cv(*camera.size);
    file << "M" + suffix << cv::Mat(camera.lens.matrix);
    file << "D" + suffix << cv::Mat(unambiguous_distortion(camera.lens), true).reshape(1, 1);
  }
  if (rig.left_to_right) {
    file << "R" << cv::Mat(rig.left_to_right->rotation());
    file << "T" << cv::Mat(rig.left_to_right->translation());
  }
  return file.releaseAndGetString();
}

std::string as_ros(const RigCamera& camera, const Rectification& rectification) {
  const auto matrix = [](std::size_t rows, std::span<const double> numbers) {
    return fmt::format("\n  rows: {}\n  cols: {}\n  data: {}", rows, numbers.size() / rows,
                       yaml_list(numbers));
  };
  const std::vector<double> terms = unambiguous_distortion(camera.lens);
  const char* pinhole = terms.size() > 5 ? "rational_polynomial" : "plumb_bob";
  return fmt::format(
      "image_width: {}\nimage_height: {}\ncamera_name: {}\ncamera_matrix:{}\ndistortion_model: {}\n"
      "distortion_coefficients:{}\nrectification_matrix:{}\nprojection_matrix:{}\n",
      camera.size->width, camera.size->height, camera.name, matrix(3, camera.lens.matrix.val),
      camera.lens.model == LensModel::pinhole ? pinhole : "equidistant", matrix(1, terms),
      matrix(3, rectification.rotation.val), matrix(3, rectification.projection.val));
}

std::string as_kalibr(const StereoRig& rig, std::size_t eye) {
  const RigCamera& camera = rig.cameras.at(eye);
  const Lens& lens = camera.lens;
  const cv::Matx33d& m = lens.matrix;
  std::vector intrinsics{m(0, 0), m(1, 1), m(0, 2), m(1, 2)};
  const bool sphere = lens.model == LensModel::double_sphere;
  if (sphere) intrinsics.insert(intrinsics.begin(), {lens.xi, lens.alpha});
  std::string text = fmt::format(
      "cam{}:\n  camera_model: {}\n  intrinsics: {}\n  distortion_model: {}\n"
      "  distortion_coeffs: {}\n  resolution: [{}, {}]\n  rostopic: /cam{}/image_raw\n",
      eye, sphere ? "ds" : "pinhole", yaml_list(intrinsics),
      sphere ? "none" : (lens.model == LensModel::pinhole ? "radtan" : "equidistant"),
      sphere ? "[]" : yaml_list(lens.distortion), camera.size->width, camera.size->height, eye);
  text +=
      rig.left_to_right ? fmt::format("  cam_overlaps: [{}]\n", 1 - eye) : "  cam_overlaps: []\n";
  if (eye == 0) return text;
  text += "  T_cn_cnm1:\n";
  for (int row = 0; row < 4; ++row)
    text += fmt::format("  - {}\n", yaml_list(rig.left_to_right->matrix.row(row).val));
  return text;
}

}  // namespace

std::vector<FitModel> models_of(RigFormat format) {
  using enum FitModel;
  if (format == RigFormat::kalibr) return {pinhole4, equidistant, double_sphere};
  return {pinhole4, pinhole5, pinhole8, equidistant};
}

std::vector<std::string> rig_as_files(const StereoRig& rig, RigFormat format,
                                      const std::vector<std::string>& comments) {
  if (format == RigFormat::opencv) return {as_opencv(rig, comments)};
  std::string text;
  for (const std::string& comment : comments) text += fmt::format("# {}\n", comment);
  if (format == RigFormat::kalibr) {
    for (std::size_t eye = 0; eye < rig.cameras.size(); ++eye) text += as_kalibr(rig, eye);
    return {text};
  }
  const std::vector<Rectification> rectifications = compute_rectification(
      rig, transformed(rig.cameras, [](const RigCamera& camera) { return *camera.size; }), 0);
  std::vector<std::string> files;
  for (const RigCamera& camera : rig.cameras)
    files.push_back(text + as_ros(camera, rectifications.at(files.size())));
  return files;
}

}  // namespace stereoscope
