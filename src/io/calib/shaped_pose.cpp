#include "io/calib/shaped_pose.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

/// How a name gives a transform's direction, weakest first.
enum class Clue { none, order, word };

/// Points go `from` one frame `to` another: a camera by its number, or a word such as "world".
struct Link {
  std::string from = "0";
  std::string to = "1";
  Clue clue = Clue::none;

  [[nodiscard]] bool joins_eyes() const { return from + to == "01" || from + to == "10"; }
};

struct Motion {
  Link link;
  cv::Affine3d transform;
  ShapedValues values;
};

/// The frames that one level of a name mentions, with the other words among them.
class FrameWords {
 public:
  FrameWords(const Words& words, const ShapedCameras& cameras, bool from_zero,
             const std::string& owner) {
    const auto camera_at = [&](std::size_t i) {
      return i < words.size() ? cameras.named_by(words[i], from_zero) : std::nullopt;
    };
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (const auto camera = camera_at(i)) {
        add(std::to_string(*camera));
      } else if (word.size() == 2 && is_digit(word[0])) {
        for (const char digit : word) {
          if (const auto one = cameras.named_by({digit}, from_zero)) add(std::to_string(*one));
        }
      } else if (is_reference_word(word)) {
        add(word == "w" ? "world" : word);
      } else if (is_camera_word(word)) {
        if (!camera_at(i - 1) && !camera_at(i + 1) && !owner.empty()) add(owner);
      } else if (frames.size() == 1) {
        between_.push_back(word);
      }
    }
  }

  /// "a_to_b" and "a_in_b" go from a; "a_from_b" and "T_a_b" go from b.
  [[nodiscard]] Link link() const {
    const auto has = [&](std::string_view any_of) {
      return std::ranges::any_of(between_,
                                 [&](const std::string& word) { return is_one_of(word, any_of); });
    };
    if (has("from")) return {frames[1], frames[0], Clue::word};
    // People also call OpenCV's R and T the right camera's place relative to the left one.
    if (has("in wrt relative respect")) return {frames[0], frames[1], Clue::order};
    if (has("to")) return {frames[0], frames[1], Clue::word};
    return {frames[1], frames[0], Clue::order};
  }

  Words frames;

 private:
  void add(const std::string& frame) {
    if (frames.empty() || frames.back() != frame) frames.push_back(frame);
  }

  Words between_;
};

Link link_of(const ShapedValue& value, const ShapedCameras& cameras, bool from_zero) {
  const std::optional<std::size_t> camera = cameras.owner_of(value, from_zero);
  const std::string owner = camera ? std::to_string(*camera) : "";
  std::string reference;
  for (std::size_t level = value.levels.size(); level-- > 0;) {
    const FrameWords words(value.levels[level], cameras, from_zero, owner);
    if (words.frames.size() > 1) return words.link();
    const bool of_all = !words.frames.empty() && is_one_of(words.frames[0], "rig device");
    if (!words.frames.empty() && !is_digit(words.frames[0][0]) && !of_all)
      reference = words.frames[0];
  }
  if (owner.empty()) return reference.empty() ? Link{} : Link{reference, reference};
  // MATLAB's PoseCamera2 is no pose in this sense.
  const bool is_place =
      value.says("pose pos position orientation") && !contains(value.entry.key, "PoseCamera2");
  return is_place ? Link{owner, reference} : Link{reference, owner};
}

bool is_same_motion(const cv::Affine3d& a, const cv::Affine3d& b) {
  // The lengths may be in different units.
  return cv::norm(a.rotation() - b.rotation()) < 0.002 &&
         cv::norm(cv::normalize(a.translation()) - cv::normalize(b.translation())) < 0.01;
}

std::vector<Motion> find_motions(const ReadContext& context, ShapedValues parts,
                                 const ShapedCameras& cameras) {
  prefer(parts, [](const ShapedValue& value) { return !value.role.empty(); });
  std::erase_if(
      parts, [](const ShapedValue* value) { return value->role.empty() && value->says("rect*"); });
  const bool from_zero = counts_from_zero(parts);
  const auto link_for = [&](const ShapedValue* value) {
    const Link link = link_of(*value, cameras, from_zero);
    return value->role.empty() || link.joins_eyes() ? link : Link{};
  };
  const std::vector<Link> links = transformed(parts, link_for);
  // Only the keys that are chosen count as used.
  CalibrationReport unused;
  const ReadContext reader{context.documents, context.options, context.frame, unused};
  constexpr std::size_t most_motions = 500;
  std::vector<Motion> motions;
  for (std::size_t t = 0; t < parts.size(); ++t) {
    if (parts[t]->shape == Shape::pose)
      motions.push_back({links[t], reader.pose(parts[t]->entry), {parts[t]}});
    if (parts[t]->shape != Shape::translation) continue;
    for (std::size_t r = 0; r < parts.size() && motions.size() < most_motions; ++r) {
      const bool same = links[r].from == links[t].from && links[r].to == links[t].to;
      const bool only_two =
          parts.size() == 2 && (links[r].clue == Clue::none || links[t].clue == Clue::none);
      if (parts[r]->shape != Shape::rotation || !(same || only_two)) continue;
      motions.push_back({links[r].clue > links[t].clue ? links[r] : links[t],
                         {reader.rotation(parts[r]->entry), reader.translation(parts[t]->entry)},
                         {parts[r], parts[t]}});
    }
  }
  return motions;
}

/// 1 if the right camera stands straight to the right of the left one, and -1 if to its left.
double rightness(const cv::Affine3d& left_to_right) {
  return cv::normalize(left_to_right.inv().translation())[0];
}

struct PoseReading {
  ShapedPose pose;
  std::string assumption;  ///< Empty if the names or the user say it all.
};

PoseReading read_between(Motion motion, const std::string& direction) {
  if (!direction.empty())
    motion.link =
        direction == "right-to-left" ? Link{"1", "0", Clue::word} : Link{"0", "1", Clue::word};
  bool forward = motion.link.from == "0";
  // People write T_a_b for either direction.
  if (motion.link.clue == Clue::order && std::abs(rightness(motion.transform)) > 0.7)
    forward = rightness(motion.transform) > 0;
  const cv::Affine3d pose = forward ? motion.transform : motion.transform.inv();
  const bool sure =
      motion.link.clue == Clue::word && (!direction.empty() || rightness(pose) > -0.7);
  const std::string assumption = forward ? "from the left camera's frame to the right one's. "
                                           "Otherwise give --calib-keys direction=right-to-left"
                                         : "from the right camera's frame to the left one's. "
                                           "Otherwise give --calib-keys direction=left-to-right";
  return {{pose, motion.values}, sure ? "" : assumption};
}

/// Each motion joins its camera to one frame, in the same direction.
PoseReading read_each(const Motion& left, const Motion& right, const std::string& direction) {
  const auto pose_if = [&](bool to_camera) {
    return to_camera ? right.transform * left.transform.inv()
                     : right.transform.inv() * left.transform;
  };
  bool to_camera = right.link.to == "1";
  if (!direction.empty()) {
    to_camera = direction == "world-to-camera" || direction == "left-to-right";
  } else if (right.link.clue != Clue::word && std::abs(rightness(pose_if(to_camera))) < 0.7 &&
             rightness(pose_if(!to_camera)) > 0.95) {
    to_camera = !to_camera;
  }
  ShapedValues values = left.values;
  values.insert(values.end(), right.values.begin(), right.values.end());
  const std::string assumption =
      to_camera
          ? "into the camera's frame. Otherwise give --calib-keys direction=camera-to-world"
          : "out of the camera's frame. Otherwise give --calib-keys direction=world-to-camera";
  return {{pose_if(to_camera), values},
          right.link.clue == Clue::word || !direction.empty() ? "" : assumption};
}

std::vector<PoseReading> readings_by_camera(const std::vector<Motion>& motions,
                                            const std::string& direction) {
  const auto touches_left = [](const Motion& motion) {
    return motion.link.from == "0" || motion.link.to == "0";
  };
  const bool left_is_origin = std::ranges::none_of(motions, touches_left);
  std::vector<PoseReading> readings;
  for (const Motion& right : motions) {
    const Link& link = right.link;
    if (link.from != "1" && link.to != "1") continue;
    const Link wanted = link.to == "1" ? Link{link.from, "0"} : Link{"0", link.to};
    for (const Motion& left : motions) {
      if (left.link.from == wanted.from && left.link.to == wanted.to)
        readings.push_back(read_each(left, right, direction));
    }
    if (left_is_origin && link.from + link.to == "1")
      readings.push_back(read_each({wanted, cv::Affine3d::Identity(), {}}, right, direction));
  }
  return readings;
}

}  // namespace

std::optional<ShapedPose> find_pose(const ReadContext& context,
                                    const std::vector<ShapedValue>& values,
                                    const ShapedCameras& cameras, const std::string& direction) {
  ShapedValues parts;
  for (const Shape shape : {Shape::rotation, Shape::translation, Shape::pose})
    std::ranges::copy(with_shape(values, shape), std::back_inserter(parts));
  const std::vector<Motion> motions = find_motions(context, parts, cameras);
  std::vector<PoseReading> readings;
  for (const Motion& motion : motions) {
    if (motion.link.joins_eyes()) readings.push_back(read_between(motion, direction));
  }
  if (readings.empty()) readings = readings_by_camera(motions, direction);
  if (readings.empty()) return std::nullopt;

  const PoseReading* best = &readings.front();
  for (const PoseReading& reading : readings) {
    if (!is_same_motion(reading.pose.left_to_right, best->pose.left_to_right)) {
      ShapedValues rivals = best->pose.values;
      rivals.insert(rivals.end(), reading.pose.values.begin(), reading.pose.values.end());
      refuse_ambiguous(sorted_unique(rivals), "part of the pose between the cameras",
                       "R=KEY,T=KEY, or T=KEY alone for a transform");
    }
    if (reading.assumption.empty() && !best->assumption.empty()) best = &reading;
  }
  const auto keys = transformed(
      best->pose.values, [&](const ShapedValue* value) { return context.use(value->entry).key; });
  if (!best->assumption.empty()) {
    context.report.warn(fmt::format("{}: assuming that the pose ({}) takes points {}.",
                                    best->pose.values.back()->entry.file, join(keys, ", "),
                                    best->assumption));
  }
  return best->pose;
}

}  // namespace stereoscope
