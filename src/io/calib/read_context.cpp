#include "io/calib/read_context.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <opencv2/calib3d.hpp>
#include <opencv2/core/quaternion.hpp>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

cv::Matx33d checked_rotation(const cv::Matx33d& matrix, const Entry& entry) {
  if (!is_rotation(matrix)) {
    throw Error("{} is not a rotation. Check its numbers, or calibrate again.", entry.where());
  }
  return matrix;
}

Size checked_size(double width, double height, const Entry& entry) {
  const Size size = clamped_size(width, height, 1e9);
  check_size(size, entry.where() + " gives a size that");
  return size;
}

void check_focal_lengths(double fx, double fy, const Entry& entry) {
  if (fx <= 0 || fy <= 0) {
    throw Error("{} has a focal length of {}, and it must be positive. Calibrate again.",
                entry.where(), std::min(fx, fy));
  }
}

}  // namespace

bool is_rotation(const cv::Matx33d& matrix) {
  // Loose enough for a matrix typed in with three decimals.
  constexpr double tolerance = 0.02;
  return cv::norm(matrix * matrix.t() - cv::Matx33d::eye()) <= tolerance &&
         cv::determinant(matrix) > 0;
}

std::optional<cv::Matx33d> matrix_of_quaternion(const std::vector<double>& q) {
  const cv::Quatd turn(q.at(3), q[0], q[1], q[2]);
  return std::abs(turn.norm() - 1) < 0.01 ? std::optional(turn.toRotMat3x3()) : std::nullopt;
}

const Entry& ReadContext::use(const Entry& entry) const {
  used_files.insert(entry.file);
  if (std::ranges::count(report.keys, entry.key) == 0) report.keys.push_back(entry.key);
  return entry;
}

cv::Matx33d ReadContext::matrix(const Entry& entry) const {
  const std::vector<double>& v = use(entry).expect({9, 4}, "a camera matrix");
  const cv::Matx33d k =
      v.size() == 9 ? cv::Matx33d(v.data()) : camera_matrix(v[0], v[1], v[2], v[3]);
  check_focal_lengths(k(0, 0), k(1, 1), entry);
  if (k(2, 0) != 0 || k(2, 1) != 0 || k(2, 2) != 1) {
    throw Error("{} does not end in the row 0 0 1, so it is no camera matrix. Check its numbers.",
                entry.where());
  }
  return k;
}

cv::Matx33d ReadContext::matrix(const Entry& focal_lengths, const Entry& centre) const {
  const std::vector<double>& f = use(focal_lengths).expect({2}, "a focal length");
  const std::vector<double>& c = use(centre).expect({2}, "a principal point");
  return matrix(focal_lengths.with({f[0], f[1], c[0], c[1]}));
}

cv::Matx33d ReadContext::rotation(const Entry& entry) const {
  const std::vector<double>& v = use(entry).expect({9, 3}, "a rotation");
  if (v.size() == 3) return cv::Affine3d(cv::Vec3d(v.data())).rotation();
  return checked_rotation(cv::Matx33d(v.data()), entry);
}

cv::Vec3d ReadContext::translation(const Entry& entry) const {
  return cv::Vec3d(use(entry).expect({3}, "a translation").data());
}

double ReadContext::baseline(const Entry& entry) const {
  const double length = use(entry).scalar();
  if (length <= 0)
    throw Error("{} is {}, and a baseline must be positive. Correct it.", entry.where(), length);
  return length;
}

cv::Affine3d ReadContext::pose(const Entry& entry) const {
  const cv::Matx34d rows(use(entry).expect({16, 12}, "a transform").data());
  return {checked_rotation(rows.get_minor<3, 3>(0, 0), entry),
          cv::Vec3d(rows(0, 3), rows(1, 3), rows(2, 3))};
}

cv::Matx34d ReadContext::projection(const Entry& entry) const {
  const std::vector<double>& v = use(entry).expect({12, 9}, "a projection matrix");
  const cv::Matx34d p =
      v.size() == 12 ? cv::Matx34d(v.data()) : cv::Matx33d(v.data()) * cv::Matx34d::eye();
  check_focal_lengths(p(0, 0), p(1, 1), entry);
  return p;
}

Size ReadContext::size(const Entry& width_and_height) const {
  const std::vector<double>& v = use(width_and_height).expect({2}, "a size");
  return checked_size(v[0], v[1], width_and_height);
}

Size ReadContext::size(const Entry& width, const Entry& height) const {
  use(width);
  return checked_size(width.scalar(), use(height).scalar(), width);
}

LensModel ReadContext::model(const Entry& name) const {
  if (options.lens_model) return *options.lens_model;
  const std::optional<LensModel> named = distortion_model_named(use(name).text);
  if (!named) {
    throw Error("{} is \"{}\", a model that is not supported. If it is one of these, give {}.",
                name.where(), name.text, lens_model_remedy);
  }
  return *named;
}

std::vector<double> ReadContext::distortion(const Entry& entry, LensModel model) const {
  use(entry);
  if (entry.count() == 0 && entry.problem.empty()) {
    report.warn(fmt::format("{} is empty; assuming no distortion.", entry.where()));
    return {0, 0, 0, 0};
  }
  std::vector<double> coefficients = entry.expect({4, 5, 8, 12, 14}, "a distortion");
  if (model == LensModel::pinhole) return coefficients;
  if (std::any_of(coefficients.begin() + 4, coefficients.end(), [](double c) { return c != 0; })) {
    throw Error({.option = "lens-model"},
                "{} has {} coefficients, and the {} model has 4. Try --lens-model pinhole.",
                entry.where(), coefficients.size(), name_of(model));
  }
  coefficients.resize(4);
  return coefficients;
}

std::vector<int> ReadContext::choose_cameras(const std::vector<int>& present,
                                             std::optional<std::array<int, 2>> usual) const {
  had_a_choice = true;
  if (!options.cameras) {
    if (present.empty()) return {};
    if (present.size() == 1) return {present[0]};
    const auto is_present = [&](int camera) { return std::ranges::count(present, camera) > 0; };
    if (!usual || !std::ranges::all_of(*usual, is_present)) usual = {present[0], present[1]};
    if (present.size() > 2)
      log::info("using cameras {} of {}; --cameras picks others", fmt::join(*usual, ","),
                fmt::join(present, ","));
    return {usual->begin(), usual->end()};
  }
  for (const int camera : *options.cameras) {
    if (std::ranges::count(present, camera) == 0) {
      throw Error({.option = "cameras"}, "{} has no camera {}. Give --cameras two of {}.",
                  file_names(documents), camera, fmt::join(present, ", "));
    }
  }
  return {options.cameras->begin(), options.cameras->end()};
}

const Document* ReadContext::only_document(bool (*matches)(const Document&)) const {
  const Document* found = nullptr;
  for (const Document& document : documents) {
    if (!matches(document)) continue;
    if (found != nullptr) {
      throw Error("{} and {} each describe a whole rig. Give --calib only one of them.",
                  found->file, document.file);
    }
    found = &document;
  }
  return found;
}

StatedWindow read_stated_window(const ReadContext& context, const Document& document,
                                const std::string& prefix) {
  const auto number = [&](const char* key) {
    const Entry* entry = document.find(prefix + key);
    if (entry == nullptr || entry->numbers == std::vector{0.0}) return 0;
    const double value = context.use(*entry).scalar();
    if (value < 0 || value > max_side || value != std::floor(value))
      throw Error("{} is {}, which is no number of pixels. Correct it.", entry->where(), value);
    return static_cast<int>(value);
  };
  StatedWindow window{{std::max(number("binning_x"), 1), std::max(number("binning_y"), 1)}};
  if (document.find(prefix + "roi/x_offset") != nullptr) {
    window.region = {number("roi/x_offset"), number("roi/y_offset"), number("roi/width"),
                     number("roi/height")};
  }
  return window;
}

SensorWindow window_for(const ReadContext& context, const RigCamera& camera, Size frame) {
  SensorWindow window = context.options.window;
  const bool user_says = window.binning || window.crop;
  const auto& [binning, region] = camera.window;
  const Size region_size{region.width, region.height};
  const bool binned = binning != std::array{1, 1};
  const bool cropped =
      region.tl() != cv::Point() || (!region.empty() && region_size != camera.size);
  if (!binned && !cropped) return window;
  const std::string files = file_names(context.documents);
  if (frame == camera.size) {
    if (!user_says) {
      context.report.warn(fmt::format(
          "{} gives the {} camera a region or binning, but the frames have its full size, {}; "
          "assuming that they are whole.",
          files, camera.name, to_string(frame)));
    }
    return window;
  }
  if (binned && !window.binning) window.binning = {1.0 * binning[0], 1.0 * binning[1]};
  if (cropped && !window.crop) window.crop = {region.x, region.y};
  const bool fits = std::abs(frame.width * binning[0] - region.width) < binning[0] &&
                    std::abs(frame.height * binning[1] - region.height) < binning[1];
  if (cropped && !region.empty() && !fits && !user_says) {
    throw SizeMisfitError(
        {fmt::format("{} gives the {} camera a region of {}, binned {}x{}, and its frames are {}.",
                     files, camera.name, to_string(region_size), binning[0], binning[1],
                     to_string(frame)),
         "Give the true --binning and --crop."});
  }
  return window;
}

std::vector<int> numbered_keys(const Document& document, std::string_view pattern) {
  constexpr int most_cameras = 32;
  std::vector<int> numbers;
  for (int number = 0; number < most_cameras; ++number) {
    if (document.find(fmt::format(fmt::runtime(pattern), number)) != nullptr)
      numbers.push_back(number);
  }
  return numbers;
}

StereoRig placed_rig(const std::vector<int>& numbers,
                     const std::function<PlacedCamera(int)>& read) {
  StereoRig rig{.unit = 1};
  std::vector<cv::Affine3d> to_body;
  for (const int number : numbers) {
    const PlacedCamera placed = read(number);
    rig.cameras.push_back(placed.camera);
    rig.cameras.back().name = fmt::format("cam{}", number);
    to_body.push_back(placed.to_body);
  }
  if (to_body.size() == 2) rig.left_to_right = to_body[1].inv() * to_body[0];
  return rig;
}

}  // namespace stereoscope
