// OpenCV's and ROS's files: the same few matrices under many names, spread over any files.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_lens.hpp"
#include "rig/geometry/given_rectification.hpp"

namespace stereoscope {
namespace {

struct LabelledEntry {
  const Document* document;
  const Entry* entry;
  Field field;
  std::string label;
};

bool is_standard(const std::string& label) { return !standard_label(label).empty(); }

bool has_unlabelled(const std::vector<LabelledEntry>& found, const Document* document,
                    Field field) {
  return std::ranges::any_of(found, [&](const LabelledEntry& item) {
    return item.document == document && item.field == field && item.label.empty();
  });
}

bool has_labelled_matrix(const std::vector<LabelledEntry>& found, const Document* document) {
  return std::ranges::any_of(found, [&](const LabelledEntry& item) {
    return item.document == document && item.field == Field::matrix && is_standard(item.label);
  });
}

/// In a file of one camera, keys that name no camera belong to that one.
void label_by_file(const Documents& documents, std::vector<LabelledEntry>& found) {
  std::vector<const Document*> lone;
  for (const Document& document : documents) {
    if (has_unlabelled(found, &document, Field::matrix) && !has_labelled_matrix(found, &document)) {
      lone.push_back(&document);
    }
  }
  std::vector<std::string> labels = label_camera_files(lone);
  // Two cameras of a larger rig keep their numbers, as cam2 and cam3.
  const auto is_number = [](const std::string& label) {
    return parse_number<int>(label).has_value();
  };
  if (labels.size() == max_eyes && labels[0] != labels[1] &&
      std::ranges::all_of(labels, is_number)) {
    const bool in_order = parse_number<int>(labels[0]) < parse_number<int>(labels[1]);
    labels = {in_order ? "left" : "right", in_order ? "right" : "left"};
  }
  for (std::size_t i = 0; i < lone.size(); ++i) {
    const bool holds_pose = has_unlabelled(found, lone[i], Field::translation);
    for (LabelledEntry& item : found) {
      const bool of_rig =
          item.field == Field::translation || (item.field == Field::rotation && holds_pose);
      if (item.document == lone[i] && item.label.empty() && !of_rig) item.label = labels[i];
    }
  }
}

std::vector<LabelledEntry> find_fields(const Documents& documents) {
  std::vector<LabelledEntry> found;
  for (const Document& document : documents) {
    if (document.free_form || is_our_table_file(document)) continue;
    for (const Entry& entry : document.entries) {
      if (const std::optional<KeyMeaning> meaning = meaning_of(entry)) {
        found.push_back({&document, &entry, meaning->field, meaning->label});
      }
    }
  }
  label_by_file(documents, found);
  // R is the rig's rotation, and R1 one camera's rectification.
  for (LabelledEntry& item : found) {
    if (item.field == Field::rotation && !item.label.empty()) item.field = Field::rectification;
  }
  return found;
}

/// Each field's entry for the left eye, the right eye and the rig as a whole.
class Fields {
 public:
  explicit Fields(const ReadContext& context) : found_(find_fields(context.documents)) {
    for (const LabelledEntry& item : found_) present_.emplace(item.field, item.label);
    name_cameras(context);
    for (const LabelledEntry& item : found_) {
      const std::optional<std::size_t> owner = owner_of(item);
      if (!owner) continue;
      const auto [slot, is_new] = entries_.try_emplace({item.field, *owner}, item.entry);
      if (is_new) continue;
      context.used_files.insert({slot->second->file, item.entry->file});
      if (item.field == Field::model) {
        slot->second = &decisive_model(context, *slot->second, *item.entry);
      } else {
        check_agreement(*slot->second, *item.entry);
      }
    }
  }

  [[nodiscard]] const Entry* own(Field field, std::size_t eye) const {
    const auto slot = entries_.find({field, eye});
    return slot == entries_.end() ? nullptr : slot->second;
  }
  [[nodiscard]] const Entry* shared(Field field) const { return own(field, whole_rig); }
  [[nodiscard]] const Entry* own_or_shared(Field field, std::size_t eye) const {
    return own(field, eye) != nullptr ? own(field, eye) : shared(field);
  }

 private:
  static constexpr std::size_t whole_rig = max_eyes;

  [[nodiscard]] bool has(Field field, const std::string& label) const {
    return present_.contains({field, label});
  }

  /// Falls back on a file's own words for its cameras, if it has no others.
  void name_cameras(const ReadContext& context) {
    std::vector<const LabelledEntry*> matrices;
    for (const LabelledEntry& item : found_) {
      if (item.field != Field::matrix) continue;
      if (is_standard(item.label)) {
        if (has(Field::matrix, "3") || (has(Field::matrix, "0") && has(Field::matrix, "2")))
          refuse_many_cameras(item);
        own_words_.clear();
        return;
      }
      if (matrices.size() <= max_eyes && item.entry->numbers.size() == 9 &&
          std::ranges::count(own_words_, item.label) == 0) {
        own_words_.push_back(item.label);
        matrices.push_back(&item);
      }
    }
    if (matrices.size() > max_eyes) refuse_many_cameras(*matrices.back());
    if (matrices.size() < max_eyes) return;
    context.report.warn(fmt::format(
        "{}: no key says left or right; assuming that {} is the left camera and {} the right.",
        matrices[0]->entry->file, matrices[0]->entry->key, matrices[1]->entry->key));
  }

  [[noreturn]] static void refuse_many_cameras(const LabelledEntry& item) {
    throw Error("{} is one of more than two cameras. Give --calib the files of just one pair.",
                item.entry->where());
  }

  [[nodiscard]] std::optional<std::size_t> owner_of(const LabelledEntry& item) const {
    if (item.label.empty()) return whole_rig;
    if (item.label == "left" || item.label == "0") return 0;
    if (item.label == "right" || item.label == "2") return 1;
    if (item.label == "1") {
      // People count from 0 or from 1, and may write K0 and K1 beside P1 and P2.
      const bool from_zero =
          has(item.field, "0") || (!has(item.field, "2") && has(Field::matrix, "0"));
      return from_zero ? 1 : 0;
    }
    const auto word = std::ranges::find(own_words_, item.label);
    if (word == own_words_.end()) return std::nullopt;
    return word - own_words_.begin();
  }

  std::vector<LabelledEntry> found_;
  std::set<std::pair<Field, std::string>> present_;
  std::vector<std::string> own_words_;
  std::map<std::pair<Field, std::size_t>, const Entry*> entries_;
};

Lens read_named_lens(const ReadContext& context, const Fields& fields, std::size_t eye) {
  const Entry& matrix = *fields.own(Field::matrix, eye);
  const Entry* distortion = fields.own_or_shared(Field::distortion, eye);
  if (distortion == nullptr) {
    throw Error("{} has no distortion to go with it. Add {}, with zeros if the lens has none.",
                matrix.where(), eye == 0 ? "D1" : "D2");
  }
  return read_lens(context, {&matrix, distortion, fields.own_or_shared(Field::model, eye),
                             fields.own_or_shared(Field::fisheye_flag, eye)});
}

std::optional<Size> read_size(const ReadContext& context, const Fields& fields, std::size_t eye,
                              const Lens& lens) {
  const Entry* width = fields.own_or_shared(Field::width, eye);
  const Entry* height = fields.own_or_shared(Field::height, eye);
  if (width != nullptr && height != nullptr) return context.size(*width, *height);
  const Entry* entry = fields.own_or_shared(Field::size, eye);
  if (entry == nullptr || entry->numbers.size() != 2) return std::nullopt;
  const Size size = context.size(*entry);
  const Size swapped{size.height, size.width};
  const auto off_centre = [&](Size s) {
    return std::hypot(lens.matrix(0, 2) - s.width / 2.0, lens.matrix(1, 2) - s.height / 2.0);
  };
  if (context.frame == size || off_centre(size) <= 2 * off_centre(swapped)) return size;
  if (eye == 0) {
    context.report.warn(fmt::format("{} fits the camera only as height, then width; assuming {}.",
                                    entry->where(), to_string(swapped)));
  }
  return swapped;
}

RigCamera read_camera(const ReadContext& context, const Fields& fields, std::size_t eye) {
  RigCamera camera{std::string(eye_name(eye)), read_named_lens(context, fields, eye)};
  camera.size = read_size(context, fields, eye, camera.lens);
  for (const Document& document : context.documents) {
    if (document.file == fields.own(Field::matrix, eye)->file)
      camera.window = read_stated_window(context, document);
  }
  const Entry* rotation = fields.own(Field::rectification, eye);
  const Entry* projection = fields.own(Field::projection, eye);
  if (rotation != nullptr && projection != nullptr) {
    camera.rectification = {context.rotation(*rotation), context.projection(*projection)};
  } else if (rotation != nullptr || projection != nullptr) {
    context.report.warn(fmt::format("{} has no {} matrix to go with it, and is not used.",
                                    (rotation != nullptr ? rotation : projection)->where(),
                                    rotation != nullptr ? "projection" : "rectification"));
  }
  return camera;
}

bool is_ros(const Documents& documents) {
  return std::ranges::any_of(documents, [](const Document& document) {
    return document.find("distortion_model") != nullptr ||
           document.find("camera_name") != nullptr || document.find("image/width") != nullptr;
  });
}

std::optional<cv::Affine3d> read_pose(const ReadContext& context, const Fields& fields) {
  const Entry* rotation = fields.shared(Field::rotation);
  const Entry* translation = fields.shared(Field::translation);
  if (rotation != nullptr && translation != nullptr) {
    const cv::Matx33d turn = context.rotation(*rotation);
    return cv::Affine3d(turn, context.translation(*translation));
  }
  if (translation != nullptr && (translation->count() == 12 || translation->count() == 16))
    return context.pose(*translation);
  if (const Entry* half = rotation != nullptr ? rotation : translation;
      half != nullptr && half->count() >= 3) {
    context.report.warn(fmt::format("{} has no {} to go with it, and is not used.",
                                    context.use(*half).where(),
                                    half == rotation ? "translation, T," : "rotation, R,"));
  }
  return std::nullopt;
}

/// ROS has the baseline in P in metres. A pose from another file may be in any unit.
std::optional<double> ros_unit(const StereoRig& rig, const Fields& fields) {
  const std::optional<Rectification>& left = rig.cameras.front().rectification;
  const std::optional<Rectification>& right = rig.cameras.back().rectification;
  if (!left || !right) return std::nullopt;
  if (!rig.left_to_right) return 1;
  if (fields.own(Field::projection, 0)->file == fields.own(Field::projection, 1)->file)
    return std::nullopt;
  const double ratio = cv::norm(baseline_in(left->projection, right->projection)) /
                       cv::norm(rig.left_to_right->translation());
  for (const double unit : {1.0, 0.01, 0.001}) {
    if (std::abs(ratio / unit - 1) < 0.05) return unit;
  }
  return std::nullopt;
}

}  // namespace

std::optional<StereoRig> read_named_matrices(const ReadContext& context) {
  const Fields fields(context);
  StereoRig rig;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    if (fields.own(Field::matrix, eye) != nullptr)
      rig.cameras.push_back(read_camera(context, fields, eye));
  }
  if (rig.cameras.empty()) return std::nullopt;
  const bool ros = is_ros(context.documents);
  context.report.format = ros ? "ROS" : "OpenCV";
  if (rig.cameras.size() == max_eyes) rig.left_to_right = read_pose(context, fields);
  if (ros) rig.unit = ros_unit(rig, fields);
  // ORB-SLAM's settings are in metres.
  const Entry* projection = fields.own(Field::projection, 1);
  if (projection != nullptr && projection->key == "RIGHT.P" && !rig.left_to_right) rig.unit = 1;
  return rig;
}

}  // namespace stereoscope
