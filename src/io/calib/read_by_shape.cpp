// Home-made files. Numbers say what a value is; names say only whose it is, and which way it goes.
#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_lens.hpp"
#include "io/calib/shaped_pose.hpp"
#include "rig/geometry/given_rectification.hpp"
#include "rig/geometry/unit.hpp"

namespace stereoscope {
namespace {

/// MATLAB counts pixels from 1, and long stored its matrices transposed. So does any program that
/// writes column after column, but that one counts from 0. Says whether these are MATLAB's.
bool undo_foreign_conventions(const ReadContext& context, std::vector<ShapedValue>& values) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(values, test); };
  const bool transposed = any([](const ShapedValue& value) {
    return value.shape == Shape::camera_matrix && value.transposed;
  });
  const bool matlab = any([&](const ShapedValue& value) {
    return contains(value.entry.key, "RadialDistortion") ||
           (transposed && contains(value.entry.path.back(), "radial"));
  });
  for (ShapedValue& value : values) {
    std::vector<double>& v = value.entry.numbers;
    if (value.shape == Shape::rotation && v.size() == 9 &&
        !contains(value.entry.key, "PoseCamera2") &&
        (transposed || (matlab && contains(squash(value.entry.key), "rotationofcamera")))) {
      for (const auto& [a, b] : {std::pair{1, 3}, {2, 6}, {5, 7}}) std::swap(v[a], v[b]);
    }
    if (value.shape == Shape::camera_matrix && matlab && (v.size() == 9 || v.size() == 4)) {
      v[2] -= 1;
      v[v.size() == 9 ? 5 : 3] -= 1;
    }
  }
  if (transposed || matlab) {
    context.report.warn(fmt::format(
        "{}: assuming {}{}.", file_names(context.documents),
        matlab ? "MATLAB's conventions: pixels count from 1, and lengths are in millimetres unless "
                 "it says otherwise"
               : "that it is stored column after column",
        transposed
            ? ". The camera matrices are transposed, so the rotation is taken as transposed too"
            : ""));
  }
  return matlab;
}

/// Four numbers do not say whether w is first or last. Between two cameras it is close to 1; but
/// several quaternions may be poses in a body's frame, so those are left out.
void settle_quaternions(const ReadContext& context, std::vector<ShapedValue>& values) {
  const auto is_listed = [](const ShapedValue& value) {
    return value.shape == Shape::rotation && value.entry.count() == 4;
  };
  if (std::ranges::count_if(values, is_listed) == 1) {
    Entry& entry = std::ranges::find_if(values, is_listed)->entry;
    std::vector<double> q = entry.numbers;
    const bool w_first = std::abs(q[0]) > std::abs(q[3]);
    if (w_first) std::rotate(q.begin(), q.begin() + 1, q.end());
    if (const auto matrix = matrix_of_quaternion(q); matrix && std::abs(q[3]) > 0.9) {
      context.report.warn(fmt::format("{}: assuming that this quaternion is {}.", entry.where(),
                                      w_first ? "w, x, y, z" : "x, y, z, w"));
      entry = entry.with({std::begin(matrix->val), std::end(matrix->val)});
    }
  }
  std::erase_if(values, is_listed);
}

/// Levels that all the camera matrices have, as "stereo0", say nothing of any value's camera.
void drop_shared_levels(std::vector<ShapedValue>& values, const ShapedValues& matrices) {
  const auto has_it = [&](const ShapedValue* matrix) {
    return matrix->levels.size() > 1 && matrix->levels[0] == matrices[0]->levels[0];
  };
  while (matrices.size() > 1 && std::ranges::all_of(matrices, has_it)) {
    const Words shared = matrices[0]->levels[0];
    for (ShapedValue& value : values) {
      if (value.levels.size() > 1 && value.levels[0] == shared)
        value.levels.erase(value.levels.begin());
    }
  }
}

/// From a word of the key, as in "baseline_mm".
std::optional<double> unit_in_name(std::string_view key) {
  const Words words = words_of(key);
  const auto metric =
      std::ranges::find_if(words, [](const std::string& word) { return is_one_of(word, "mm cm"); });
  return words.size() > 1 ? parse_unit(metric != words.end() ? *metric : words.back())
                          : std::nullopt;
}

/// By its name alone, whatever its shape.
bool may_be_distortion(const Entry& entry) {
  return (contains(squash(entry.key), "dist") && entry.count() > 1) ||
         (entry.count() == 1 && entry.path.back() == "k1");
}

class ShapeReader {
 public:
  ShapeReader(const ReadContext& context, const std::vector<ShapedValue>& values,
              const ShapedValues& matrices)
      : context_(context),
        values_(values),
        cameras_(context, matrices),
        files_(file_names(context.documents)) {}

  [[nodiscard]] StereoRig read(const std::string& direction) const {
    if (cameras_.matrix(0).shape == Shape::projection) return from_projections();
    if (std::optional<StereoRig> rig = from_baseline()) return *rig;
    StereoRig rig;
    for (std::size_t eye = 0; eye < cameras_.eyes(); ++eye) {
      const Lens lens = lens_of(eye);
      rig.cameras.push_back({std::string(eye_name(eye)), lens, size_of(eye, lens.matrix)});
    }
    if (rig.cameras.size() < max_eyes) return rig;
    const std::optional<ShapedPose> pose = find_pose(context_, values_, cameras_, direction);
    if (pose) {
      rig.left_to_right = pose->left_to_right;
      rig.unit = unit_of(*pose);
    }
    // What the user has named is not overruled by a rectification that may be another's.
    const bool given = !context_.options.keys && add_rectification(rig);
    if (!pose && !given) {
      throw Error({.option = "calib-keys"},
                  "{} does not say how the cameras stand to each other. It holds {}. Add the file "
                  "with R and T, or name them with --calib-keys R=KEY,T=KEY.",
                  files_, describe_shapes(values_));
    }
    return rig;
  }

 private:
  [[nodiscard]] ShapedValues all(Shape shape) const { return with_shape(values_, shape); }

  /// Whether nothing says that the frames are still to be undistorted or turned.
  [[nodiscard]] bool needs_no_warp() const {
    const auto distorts = [](const Entry& entry) {
      return may_be_distortion(entry) &&
             std::ranges::count(entry.numbers, 0.0) != std::ssize(entry.numbers);
    };
    for (const Document& document : context_.documents) {
      if (std::ranges::any_of(document.entries, distorts)) return false;
    }
    return std::ranges::none_of(values_, [](const ShapedValue& value) {
      const std::vector<double>& v = value.entry.numbers;
      const auto zeros = std::ranges::count(v, 0.0);
      return (value.shape == Shape::distortion && zeros != std::ssize(v)) ||
             (value.shape == Shape::rotation && zeros != (v.size() == 9 ? 6 : 3)) ||
             (value.shape == Shape::model &&
              distortion_model_named(value.entry.text) == LensModel::equidistant);
    });
  }

  void say_rectified(std::string_view because) const {
    context_.report.warn(fmt::format(
        "{} has {}, and no distortion or rotation; assuming that the frames are already rectified.",
        files_, because));
  }

  [[nodiscard]] StereoRig from_projections() const {
    StereoRig rig;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      const cv::Matx34d projection = context_.projection(cameras_.matrix(eye).entry);
      rig.cameras.push_back(ideal_camera(std::string(eye_name(eye)), projection,
                                         size_of(eye, projection.get_minor<3, 3>(0, 0))));
    }
    say_rectified("two projection matrices");
    return rig;
  }

  [[nodiscard]] std::optional<StereoRig> from_baseline() const {
    const ShapedValues baselines = all(Shape::baseline);
    if (baselines.empty() || !needs_no_warp() || !all(Shape::translation).empty() ||
        !all(Shape::pose).empty())
      return std::nullopt;
    const cv::Matx33d left = context_.matrix(cameras_.matrix(0).entry);
    cv::Matx33d right = context_.matrix(cameras_.matrix(cameras_.eyes() - 1).entry);
    // Middlebury's word for how far apart the principal points are.
    for (const Document& document : context_.documents) {
      if (const Entry* offset = document.find("doffs"))
        right(0, 2) = left(0, 2) + context_.use(*offset).scalar();
    }
    StereoRig rig =
        already_rectified(left, right, context_.baseline(baselines[0]->entry), size_of(0, left));
    rig.unit = unit_in_name(baselines[0]->entry.key);
    say_rectified("a baseline");
    return rig;
  }

  [[nodiscard]] const ShapedValue* distortion_of(std::size_t eye) const {
    ShapedValues found = all(Shape::distortion);
    for (const ShapedValue* value : found) {
      if (contains(value->role, eye == 0 ? "d1" : "d2")) return value;
    }
    prefer(found, [](const ShapedValue& value) {
      return value.from_parts || value.says("dist* d dc kc coef*");
    });
    prefer(found, [](const ShapedValue& value) { return !value.says("new* rect* undist* init*"); });
    prefer(found, [](const ShapedValue& value) { return !value.from_parts; });
    found = cameras_.of_eye(found, eye);
    const bool stereo = cameras_.matrix(eye).says("stereo");
    prefer(found, [&](const ShapedValue& value) { return value.says("stereo") == stereo; });
    return only_value(found, "the same camera's distortion", "D1=KEY,D2=KEY");
  }

  /// A lens is taken as free of distortion only if nothing in the files may be one.
  void excuse_missing_distortion(std::size_t eye) const {
    const Entry& matrix = cameras_.matrix(eye).entry;
    bool doubt = !all(Shape::distortion).empty();
    for (const Document& document : context_.documents)
      doubt = doubt || std::ranges::any_of(document.entries, may_be_distortion);
    if (doubt) {
      throw Error(
          "{} has no distortion of 4, 5, 8, 12 or 14 numbers to go with it. Found: {}. Add it, or "
          "name it with --calib-keys D{}=KEY.",
          matrix.where(), describe_shapes(values_), eye + 1);
    }
    if (eye == 0)
      context_.report.warn(
          fmt::format("{} gives no distortion; assuming that the lenses have none.", files_));
  }

  [[nodiscard]] Lens lens_of(std::size_t eye) const {
    LensKeys keys{.matrix = &cameras_.matrix(eye).entry};
    for (const ShapedValue* value : all(Shape::model)) {
      if (cameras_.owner_of(*value, counts_from_zero(all(Shape::model))).value_or(eye) != eye)
        continue;
      if (contains(value->entry.path.back(), "fisheye") && !value->from_parts) {
        keys.fisheye_flag = &value->entry;
      } else {
        keys.model = keys.model == nullptr ? &value->entry
                                           : &decisive_model(context_, *keys.model, value->entry);
      }
    }
    Entry none = *keys.matrix;
    none.numbers.assign(5, 0);
    const ShapedValue* distortion = distortion_of(eye);
    if (distortion == nullptr) excuse_missing_distortion(eye);
    keys.distortion = distortion != nullptr ? &distortion->entry : &none;
    return read_lens(context_, keys);
  }

  /// Two whole numbers are the size if the lens's centre is near their middle, in either order.
  [[nodiscard]] std::optional<Size> size_of(std::size_t eye, const cv::Matx33d& matrix) const {
    ShapedValues sizes = all(Shape::size);
    std::erase_if(sizes, [&](const ShapedValue* value) {
      return value->says("rect* new* out* board pattern") ||
             cameras_.owner_of(*value, counts_from_zero(sizes)).value_or(eye) != eye;
    });
    const auto off_centre = [&](double width, double height) {
      return std::hypot(matrix(0, 2) / width - 0.5, matrix(1, 2) / height - 0.5);
    };
    for (const ShapedValue* value : sizes) {
      Entry entry = value->entry;
      std::vector<double>& v = entry.numbers;
      if (!value->from_parts && 2 * off_centre(v[1], v[0]) < off_centre(v[0], v[1]))
        std::swap(v[0], v[1]);
      const bool named = value->says("image img frame resolution") && !value->says("mm");
      if (off_centre(v[0], v[1]) < 0.25 || (named && value->from_parts))
        return context_.size(entry);
    }
    return std::nullopt;
  }

  /// R1, R2, P1 and P2, if the files have them and they are credible.
  bool add_rectification(StereoRig& rig) const {
    ShapedValues rotations = all(Shape::rotation);
    const bool from_zero = counts_from_zero(rotations);
    std::erase_if(rotations, [&](const ShapedValue* value) {
      const bool of_one = cameras_.owner_of(*value, from_zero) || value->number().size() == 1;
      return !of_one || value->says("to from world") ||
             (value->says("left") && value->says("right"));
    });
    prefer(rotations, [](const ShapedValue& value) { return value.says("rect*"); });
    std::vector<Rectification> pair;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      const ShapedValues rotation = cameras_.of_eye(rotations, eye);
      const ShapedValues projection = cameras_.of_eye(all(Shape::projection), eye);
      if (rotation.size() != 1 || projection.size() != 1 ||
          all(Shape::projection).size() < max_eyes)
        return false;
      const double zoom = projection[0]->entry.numbers[0] / rig.cameras[eye].lens.matrix(0, 0);
      if (rig.left_to_right && zoom > 4) {
        context_.report.warn(
            fmt::format("{} magnifies the picture {:.0f} times, so it is not used; rectifying from "
                        "the pose instead.",
                        projection[0]->entry.where(), zoom));
        return false;
      }
      pair.push_back(
          {context_.rotation(rotation[0]->entry), context_.projection(projection[0]->entry)});
    }
    for (std::size_t eye = 0; eye < max_eyes; ++eye) rig.cameras[eye].rectification = pair[eye];
    return true;
  }

  /// From the translation's name, from a baseline with a unit, or from the other lengths' names.
  [[nodiscard]] std::optional<double> unit_of(const ShapedPose& pose) const {
    if (const auto unit = unit_in_name(pose.values.back()->entry.key)) return unit;
    const double length = cv::norm(pose.left_to_right.translation());
    for (const ShapedValue* baseline : all(Shape::baseline)) {
      const double metres =
          baseline->entry.numbers[0] * unit_in_name(baseline->entry.key).value_or(0);
      for (const double unit : {1.0, 0.01, 0.001}) {
        if (std::abs(metres / (unit * length) - 1) < 0.05) return unit;
      }
    }
    for (const Document& document : context_.documents) {
      for (const Entry& entry : document.entries) {
        if (entry.path.back() == "worldunits") return parse_unit(entry.text);
        const std::optional<double> unit =
            contains(entry.path.back(), "square") ? unit_in_name(entry.key) : std::nullopt;
        if (!unit || *unit * length < 0.02 || *unit * length > 2 || context_.options.unit) continue;
        context_.report.warn(
            fmt::format("{} is in {}; assuming that the baseline is too. Otherwise give --unit.",
                        entry.where(), unit_name(*unit)));
        return unit;
      }
    }
    return std::nullopt;
  }

  const ReadContext& context_;
  const std::vector<ShapedValue>& values_;
  ShapedCameras cameras_;
  std::string files_;
};

/// A lens with a mirror's parameter is no pinhole, though its other numbers look like one's.
void refuse_unified_lenses(const Documents& documents) {
  for (const Document& document : documents) {
    for (const Entry& entry : document.entries) {
      if (entry.count() != 1 || entry.numbers == std::vector{0.0} ||
          !ShapedValue{.levels = {words_of(entry.key)}}.says("xi xil xir"))
        continue;
      throw Error(
          "{} belongs to an omnidirectional lens, which is read only from the files of Kalibr, "
          "Basalt and VINS-Fusion. Give --calib one of those; for VINS-Fusion, the file with "
          "body_T_cam0.",
          entry.where());
    }
  }
}

}  // namespace

std::optional<StereoRig> read_by_shape(const ReadContext& context) {
  NamedKeys named = parse_named_keys(context.options.keys.value_or(""));
  std::vector<ShapedValue> values = find_shapes(context.documents, named);
  refuse_unified_lenses(context.documents);
  settle_quaternions(context, values);
  ShapedValues matrices = with_shape(values, Shape::camera_matrix);
  const bool only_projections =
      with_shape(values, Shape::rotation).empty() && with_shape(values, Shape::distortion).empty();
  if (matrices.empty() && only_projections &&
      with_shape(values, Shape::projection).size() == max_eyes)
    matrices = with_shape(values, Shape::projection);
  if (matrices.empty()) return std::nullopt;
  drop_shared_levels(values, matrices);
  const bool matlab = undo_foreign_conventions(context, values);
  context.report.format = matlab ? "MATLAB" : "recognised by shape";
  StereoRig rig = ShapeReader(context, values, matrices).read(named["direction"]);
  if (matlab && !rig.unit) rig.unit = 0.001;
  return rig;
}

}  // namespace stereoscope
