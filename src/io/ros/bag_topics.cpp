#include "io/ros/bag_topics.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

using Topics = std::vector<std::string>;

std::string_view without_root(std::string_view topic) {
  return topic.substr(topic.starts_with('/') ? 1 : 0);
}

bool mentions(std::string_view topic, std::string_view word) {
  return contains(to_lower(topic), word);
}

/// What two eyes' topics have in common: the name without its last side, or else without its
/// digits.
std::string family_of(const std::string& topic) {
  std::string name = to_lower(topic);
  const std::size_t left = name.rfind("left");
  const std::size_t right = name.rfind("right");
  if (left != std::string::npos && (right == std::string::npos || left > right))
    return name.replace(left, 4, "|");
  if (right != std::string::npos) return name.replace(right, 5, "|");
  std::erase_if(name, is_digit);
  return name;
}

/// Lower is closer to what the sensor saw.
int distance_from_sensor(const std::string& topic) {
  return (is_rectified_topic(topic) ? 4 : 0) + (mentions(topic, "compressed") ? 2 : 0) +
         (mentions(topic, "raw") ? 0 : 1);
}

Topics left_first(Topics pair) {
  const auto is_right = [](const std::string& topic) {
    return mentions(topic, "right") && !mentions(topic, "left");
  };
  std::ranges::sort(pair, natural_less);
  std::ranges::stable_sort(pair, {}, is_right);
  return pair;
}

/// Whether one is the other, compressed or processed.
bool of_one_camera(const std::string& a, const std::string& b) {
  const auto place = [](const std::string& topic) {
    return topic.substr(0, topic.rfind("/image"));
  };
  return a.starts_with(b + '/') || b.starts_with(a + '/') ||
         (place(a) == place(b) && distance_from_sensor(a) != distance_from_sensor(b));
}

/// Empty where the names leave doubt.
Topics find_pair(Topics topics) {
  const auto is_depth = [](const std::string& topic) {
    return mentions(topic, "depth") || mentions(topic, "disparity");
  };
  if (!std::ranges::all_of(topics, is_depth)) std::erase_if(topics, is_depth);
  std::map<std::string, Topics> families;
  for (const std::string& topic : topics) families[family_of(topic)].push_back(topic);
  std::map<int, std::vector<Topics>> pairs;
  for (const auto& [family, members] : families) {
    if (members.size() == 2) pairs[distance_from_sensor(members[0])].push_back(members);
  }
  if (!pairs.empty()) {
    const std::vector<Topics>& best = pairs.begin()->second;
    return best.size() == 1 ? left_first(best.front()) : Topics();
  }
  const std::string& rawest = *std::ranges::min_element(topics, {}, distance_from_sensor);
  const auto is_its_copy = [&](const std::string& topic) {
    return topic == rawest || of_one_camera(topic, rawest);
  };
  if (std::ranges::all_of(topics, is_its_copy)) return {rawest};
  return topics.size() == 2 ? left_first(topics) : Topics();
}

}  // namespace

Topics choose_image_topics(const Topics& present, const Topics& wanted, std::string_view bag) {
  if (present.empty()) {
    throw Error(
        "{} holds no ROS Image or CompressedImage message that can be read. Check that it is the "
        "right file, and whole.",
        bag);
  }
  Topics chosen;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(present, without_root(name), without_root);
    if (found == present.end())
      throw Error({.option = "topics"}, "{} has no images on {}. Give --topics from: {}.", bag,
                  name, join(present, ", "));
    chosen.push_back(*found);
  }
  if (chosen.empty()) chosen = find_pair(present);
  if (chosen.empty()) {
    throw Error({.option = "topics"},
                "{} does not say which topics are the two eyes. Give --topics LEFT,RIGHT from: {}.",
                bag, join(present, ", "));
  }
  return chosen;
}

std::string camera_info_topic_for(std::string_view image, const Topics& present) {
  if (const std::string_view stream = realsense_stream_of(image); !stream.empty()) {
    const auto found = std::ranges::find(present, std::string(stream) + "/info/camera_info");
    if (found != present.end()) return *found;
  }
  // One level up from "image_raw", and one more from "image_raw/compressed".
  for (int level = image.ends_with("/compressed") ? 2 : 1; level > 0; --level) {
    const std::size_t slash = image.rfind('/');
    image = image.substr(0, slash == std::string_view::npos ? 0 : slash);
    const std::string name = std::string(image) + "/camera_info";
    const auto found = std::ranges::find(present, without_root(name), without_root);
    if (found != present.end()) return *found;
  }
  return {};
}

std::string_view realsense_stream_of(std::string_view topic) {
  const std::vector<std::string_view> parts = split(topic, "/");
  if (parts.size() < 4 || !parts[0].starts_with("device_") || !parts[1].starts_with("sensor_"))
    return {};
  return {topic.data(), parts[2].data() + parts[2].size()};
}

bool is_rectified_topic(std::string_view image) {
  const std::string name = to_lower(image);
  return std::ranges::any_of(split(name, "/_"), [](std::string_view word) {
    return word == "rect" || word == "rectified";
  });
}

}  // namespace stereoscope
