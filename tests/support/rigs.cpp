#include "support/rigs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <opencv2/calib3d.hpp>
#include <opencv2/core/affine.hpp>

namespace stereoscope::test {
namespace {

std::string listed(cv::InputArray numbers, std::string_view separator = ", ") {
  const std::vector<double> flat = numbers.getMat().clone().reshape(1, 1);
  return fmt::format("{}", fmt::join(flat, separator));
}

std::string rows_of(cv::InputArray matrix, const std::string& before, const std::string& between,
                    const std::string& after) {
  std::string text;
  for (int row = 0; row < matrix.rows(); ++row)
    text += fmt::format("{}{}{}\n", before, listed(matrix.getMat().row(row), between), after);
  return text;
}

std::string ros_matrix(const std::string& key, const cv::Mat& matrix) {
  return fmt::format("{}:\n  rows: {}\n  cols: {}\n  data: [{}]\n", key, matrix.rows, matrix.cols,
                     listed(matrix));
}

std::string pinhole(const cv::Matx33d& k) {
  return fmt::format("{}, {}, {}, {}", k(0, 0), k(1, 1), k(0, 2), k(1, 2));
}

std::string first_four(const std::vector<double>& distortion) {
  return listed(std::vector(distortion.begin(), distortion.begin() + 4));
}

}  // namespace

cv::Matx33d TestRig::rotation() const { return cv::Affine3d(turn).rotation(); }

std::array<cv::Mat, 4> TestRig::rectification() const {
  std::array<cv::Mat, 4> result;
  cv::Mat depth;
  cv::stereoRectify(matrices[0], distortions[0], matrices[1], distortions[1], size, rotation(),
                    shift, result[0], result[1], result[2], result[3], depth,
                    cv::CALIB_ZERO_DISPARITY, alpha);
  return result;
}

std::vector<RemapTable> TestRig::opencv_tables() const {
  std::vector<RemapTable> tables;
  for (std::size_t eye = 0; eye < 2; ++eye) {
    cv::Mat x;
    cv::Mat y;
    cv::initUndistortRectifyMap(matrices.at(eye), distortions.at(eye), rectification().at(eye),
                                rectification().at(2 + eye), size, CV_32FC1, x, y);
    tables.push_back(to_table(x, y));
  }
  return tables;
}

std::string TestRig::opencv(const std::string& extension,
                            const std::array<std::string, 6>& keys) const {
  cv::FileStorage file(extension, cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << "image_width" << size.width << "image_height" << size.height;
  file << keys[0] << cv::Mat(matrices[0]) << keys[1] << cv::Mat(distortions[0]) << keys[2]
       << cv::Mat(matrices[1]) << keys[3] << cv::Mat(distortions[1]);
  file << keys[4] << (keys[4] == "R" ? cv::Mat(rotation()) : cv::Mat(turn)) << keys[5]
       << cv::Mat(shift);
  return file.releaseAndGetString();
}

std::string TestRig::ros(std::size_t eye) const {
  return fmt::format(
             "image_width: {}\nimage_height: {}\ncamera_name: narrow_stereo/{}\ndistortion_model: "
             "plumb_bob\n",
             size.width, size.height, eye == 0 ? "left" : "right") +
         ros_matrix("camera_matrix", cv::Mat(matrices.at(eye))) +
         ros_matrix("distortion_coefficients", cv::Mat(distortions.at(eye)).t()) +
         ros_matrix("rectification_matrix", rectification().at(eye)) +
         ros_matrix("projection_matrix", rectification().at(2 + eye));
}

std::string TestRig::ros_json(std::size_t eye) const {
  return fmt::format(
      R"({{"width": {}, "height": {}, "distortion_model": "plumb_bob", "K": [{}], "D": [{}], "R": [{}], "P": [{}]}})",
      size.width, size.height, listed(matrices.at(eye)), listed(distortions.at(eye)),
      listed(rectification().at(eye)), listed(rectification().at(2 + eye)));
}

std::string TestRig::ros_ini() const {
  std::string text;
  for (std::size_t eye = 0; eye < 2; ++eye) {
    text += fmt::format(
        "# oST\n[image]\n\nwidth\n{}\n\nheight\n{}\n\n[narrow_stereo/{}]\n\ncamera "
        "matrix\n{}\ndistortion\n{}\n\nrectification\n{}\nprojection\n{}\n",
        size.width, size.height, eye == 0 ? "left" : "right",
        rows_of(matrices.at(eye), "", " ", ""), listed(distortions.at(eye), " "),
        rows_of(rectification().at(eye), "", " ", ""),
        rows_of(rectification().at(2 + eye), "", " ", ""));
  }
  return text;
}

std::string TestRig::kalibr(const std::string& model, const std::string& distortion,
                            const std::string& own) const {
  std::string text;
  for (std::size_t eye = 0; eye < 2; ++eye) {
    text += fmt::format(
        "cam{}:\n  camera_model: {}\n  intrinsics: [{}{}]\n  distortion_model: {}\n  "
        "distortion_coeffs: [{}]\n  resolution: [{}, {}]\n",
        eye, model, own, pinhole(matrices.at(eye)), distortion,
        distortion == "none" ? "" : first_four(distortions.at(eye)), size.width, size.height);
  }
  return text + "  T_cn_cnm1:\n" + rows_of(cv::Affine3d(turn, shift).matrix, "  - [", ", ", "]");
}

std::string TestRig::euroc(std::size_t eye) const {
  const cv::Affine3d left_to_body(cv::Vec3d(0.3, -1.2, 0.5), cv::Vec3d(0.02, 0.06, 0.01));
  const cv::Affine3d to_body =
      eye == 0 ? left_to_body : left_to_body * cv::Affine3d(turn, shift).inv();
  return "sensor_type: camera\n" + ros_matrix("T_BS", cv::Mat(to_body.matrix)) +
         fmt::format(
             "resolution: [{}, {}]\ncamera_model: pinhole\nintrinsics: [{}]\ndistortion_model: "
             "radial-tangential\ndistortion_coefficients: [{}]\n",
             size.width, size.height, pinhole(matrices.at(eye)), first_four(distortions.at(eye)));
}

std::string TestRig::kitti() const {
  std::string text = "calib_time: 09-Jan-2012 13:57:47\n";
  for (std::size_t eye = 0; eye < 2; ++eye) {
    text += fmt::format(
        "S_0{0}: {1} {2}\nK_0{0}: {3}\nD_0{0}: {4}\nR_0{0}: {5}\nT_0{0}: {6}\nS_rect_0{0}: {1} "
        "{2}\nR_rect_0{0}: {7}\nP_rect_0{0}: {8}\n",
        eye, size.width, size.height, listed(matrices.at(eye), " "),
        listed(distortions.at(eye), " "), listed(eye == 0 ? cv::Matx33d::eye() : rotation(), " "),
        listed(eye == 0 ? cv::Vec3d() : shift, " "), listed(rectification().at(eye), " "),
        listed(rectification().at(2 + eye), " "));
  }
  return text;
}

std::string TestRig::zed() const {
  std::string text;
  for (std::size_t eye = 0; eye < 2; ++eye) {
    const cv::Matx33d& k = matrices.at(eye);
    const std::vector<double>& d = distortions.at(eye);
    text += fmt::format("[{}_CAM_HD]\nfx={}\nfy={}\ncx={}\ncy={}\nk1={}\nk2={}\np1={}\np2={}\n\n",
                        eye == 0 ? "LEFT" : "RIGHT", k(0, 0), k(1, 1), k(0, 2), k(1, 2), d[0], d[1],
                        d[2], d[3]);
  }
  return text + fmt::format("[STEREO]\nBaseline={}\nTY={}\nTZ={}\nRX_HD={}\nCV_HD={}\nRZ_HD={}\n",
                            -shift[0], shift[1], shift[2], turn[0], turn[1], turn[2]);
}

RemapTable to_table(const cv::Mat& x, const cv::Mat& y) {
  RemapTable table;
  table.size = {x.cols, x.rows};
  table.x = x.reshape(1, 1);
  table.y = y.reshape(1, 1);
  return table;
}

double distance(const std::vector<RemapTable>& a, const std::vector<RemapTable>& b) {
  if (a.size() != b.size()) return INFINITY;
  double worst = 0;
  for (std::size_t eye = 0; eye < a.size(); ++eye) {
    if (a[eye].size != b[eye].size || !cv::checkRange(a[eye].x) || !cv::checkRange(a[eye].y))
      return INFINITY;
    worst = std::max({worst, cv::norm(a[eye].x, b[eye].x, cv::NORM_INF),
                      cv::norm(a[eye].y, b[eye].y, cv::NORM_INF)});
  }
  return worst;
}

}  // namespace stereoscope::test
