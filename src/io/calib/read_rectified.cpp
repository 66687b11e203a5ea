// Files for frames that are rectified already: they give geometry, and warp nothing.
#include <algorithm>

#include "base/error.hpp"
#include "io/calib/read_context.hpp"
#include "rig/geometry/given_rectification.hpp"

namespace stereoscope {
namespace {

bool is_middlebury(const Document& document) {
  const Entry* left = document.find("cam0");
  return left != nullptr && document.find("cam1") != nullptr && left->count() > 0 &&
         document.find("baseline") != nullptr;
}

/// KITTI's own key for a camera's projection, or else its row in a copy that has lost the keys.
const Entry* odometry_projection(const Document& document, int camera) {
  for (const std::string& key : {fmt::format("P{}", camera), fmt::format("P_rect_{:02}", camera)}) {
    if (const Entry* entry = document.find(key)) return entry;
  }
  const auto row = static_cast<std::size_t>(camera);
  const auto is_bare_row = [](const Entry& entry) {
    return entry.key.starts_with("line ") && entry.count() == 12 && entry.shape.empty();
  };
  const bool bare =
      document.entries.size() <= 5 && std::ranges::all_of(document.entries, is_bare_row);
  return bare && row < document.entries.size() ? &document.entries[row] : nullptr;
}

std::vector<int> odometry_cameras(const Document& document) {
  std::vector<int> cameras;
  for (int camera = 0; camera < 4; ++camera) {
    const Entry* entry = odometry_projection(document, camera);
    if (entry != nullptr && entry->numbers.size() == 12 && entry->numbers[10] == 1 &&
        entry->numbers[0] > 1)
      cameras.push_back(camera);
  }
  return cameras;
}

bool is_odometry(const Document& document) {
  const std::vector<int> cameras = odometry_cameras(document);
  if (cameras.empty()) return false;
  if (document.find(fmt::format("P_rect_{:02}", cameras[0])) != nullptr) return true;
  // OpenCV's files have P1 and P2 too, and some count from 0. They have no lone rows of twelve.
  return cameras.size() == 4 ||
         (cameras.size() > 1 && std::ranges::all_of(document.entries, [](const Entry& entry) {
            return entry.shape.empty() && (entry.count() == 12 || entry.path[0] == "r0rect");
          }));
}

}  // namespace

std::optional<StereoRig> read_middlebury(const ReadContext& context) {
  const Document* document = context.only_document(is_middlebury);
  if (document == nullptr) return std::nullopt;
  context.report.format = "Middlebury";
  std::optional<Size> size;
  if (const Entry* width = document->find("width"))
    size = context.size(*width, document->require("height"));
  const cv::Matx33d left = context.matrix(document->require("cam0"));
  const cv::Matx33d right = context.matrix(document->require("cam1"));
  const double baseline = context.baseline(document->require("baseline"));
  StereoRig rig = already_rectified(left, right, baseline, size);
  rig.unit = 0.001;
  return rig;
}

std::optional<StereoRig> read_kitti_odometry(const ReadContext& context) {
  const Document* document = context.only_document(is_odometry);
  if (document == nullptr) return std::nullopt;
  context.report.format = "KITTI odometry";
  const std::vector<int> present = odometry_cameras(*document);
  if (present.size() < 2) {
    throw Error(
        "{} holds the projection of one rectified camera, and no second. Give the whole file, or "
        "leave out --calib.",
        odometry_projection(*document, present[0])->where());
  }
  StereoRig rig{.unit = 1};
  for (const int number : context.choose_cameras(present)) {
    std::optional<Size> size;
    if (const Entry* entry = document->find(fmt::format("S_rect_{:02}", number)))
      size = context.size(*entry);
    rig.cameras.push_back(ideal_camera(fmt::format("camera_{:02}", number),
                                       context.projection(*odometry_projection(*document, number)),
                                       size));
  }
  return rig;
}

}  // namespace stereoscope
