#include "source/replay/bag_calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "base/text.hpp"
#include "io/ros/bag_topics.hpp"
#include "io/ros/camera_info.hpp"

namespace stereoscope {

bool BagCalibration::is_change(const std::string& topic, const ros::CameraInfo& info) const {
  const auto known = topics_.find(topic);
  return info.k[0] != 0 &&
         (known == topics_.end() || known->second.back().content != ros::serialize({}, info));
}

void BagCalibration::add(const std::string& topic, const ros::CameraInfo& info, std::int64_t stamp,
                         std::int64_t logged) {
  topics_[topic].push_back({ros::serialize({}, info), stamp, logged});
  ++added_;
}

void BagCalibration::add_position(const std::string& topic, const std::array<double, 3>& position) {
  positions_.emplace(realsense_stream_of(topic), position);
}

std::vector<double> BagCalibration::realsense_offsets(const std::vector<ImageTopic>& eyes) const {
  if (eyes.size() < 2) return {};
  std::array streams{realsense_stream_of(eyes[0].name), realsense_stream_of(eyes[1].name)};
  const bool swapped = streams[0].ends_with("/Infrared_2");
  if (swapped) std::swap(streams[0], streams[1]);
  const auto left = positions_.find(streams[0]);
  const auto right = positions_.find(streams[1]);
  if (!streams[0].ends_with("/Infrared_1") || !streams[1].ends_with("/Infrared_2") ||
      left == positions_.end() || right == positions_.end())
    return {};
  const auto apart = [&](std::size_t axis) {
    return right->second.at(axis) - left->second.at(axis);
  };
  const double baseline = std::hypot(apart(0), apart(1), apart(2));
  return swapped ? std::vector{baseline, 0.0} : std::vector{0.0, baseline};
}

bool BagCalibration::describe_rectified(std::vector<ros::CameraInfo>& infos) const {
  for (std::size_t eye = 0; eye < offsets_.size(); ++eye) {
    ros::CameraInfo& info = infos[eye];
    if (std::ranges::any_of(info.d, [](double each) { return each != 0; })) return false;
    const std::array<double, 9>& k = info.k;
    info.p = {k[0], 0, k[2], -k[0] * offsets_[eye], 0, k[4], k[5], 0, 0, 0, 1, 0};
  }
  for (ros::CameraInfo& info : infos) info = ros::of_rectified_frames(info);
  return ros::are_rectified_pair(infos[0], infos[1]);
}

void BagCalibration::choose_for(const std::vector<ImageTopic>& eyes, bool by_stamps,
                                std::string_view bag) {
  std::map<std::string, std::vector<Change>> all = std::exchange(topics_, {});
  const auto named_rectified = std::ranges::count_if(eyes, is_rectified_topic, &ImageTopic::name);
  if (named_rectified == 1) return;
  offsets_ = realsense_offsets(eyes);
  rectified_ = named_rectified > 0 || !offsets_.empty();
  std::vector<std::string> present;
  for (const auto& [topic, changes] : all) present.push_back(topic);
  std::vector<std::string> chosen;
  for (const ImageTopic& eye : eyes) chosen.push_back(camera_info_topic_for(eye.name, present));
  const bool lacks_pose =
      !rectified_ && contains(chosen[0], "/info/") && !realsense_stream_of(chosen[0]).empty();
  if (std::ranges::count(chosen, "") > 0 || (chosen.size() > 1 && chosen[0] == chosen[1]) ||
      lacks_pose) {
    return log::info("{} has no CameraInfo that calibrates each eye. To {}, give --calib.", bag,
                     rectified_ ? "measure distances" : "rectify");
  }

  for (std::size_t eye = 0; eye < eyes.size(); ++eye) {
    const std::int64_t delay = usual_delay(eyes[eye]);
    std::int64_t latest = std::numeric_limits<std::int64_t>::min();
    for (Change& change : eyes_.emplace_back(std::move(all.at(chosen[eye])))) {
      // It should bear its image's stamp. Where it does not, it is logged about when that is.
      constexpr std::int64_t same_clock = 1'000'000'000;
      constexpr std::int64_t logged_together = 5'000'000;
      const std::int64_t by_log = change.logged - delay;
      const bool stamped = by_stamps && change.stamp != 0 && change.stamp > by_log - same_clock &&
                           change.stamp < by_log + same_clock;
      latest = change.stamp = std::max(latest, stamped ? change.stamp : by_log - logged_together);
    }
  }
  if (rectified_ && !at({eyes[0].frames[0].stamp, eyes[1].frames[0].stamp})) {
    log::info("{}: its CameraInfo describes no rectified pair. To measure distances, give --calib.",
              bag);
  }
}

std::shared_ptr<const StoredCalibration> BagCalibration::at(
    const std::vector<std::int64_t>& stamps) {
  if (eyes_.empty()) return nullptr;
  std::vector<std::size_t> places;
  for (const std::vector<Change>& changes : eyes_) {
    // The first serves from the start: drivers publish it late.
    const auto after = std::ranges::upper_bound(changes.begin() + 1, changes.end(),
                                                stamps.at(places.size()), {}, &Change::stamp);
    places.push_back(static_cast<std::size_t>(after - changes.begin() - 1));
  }
  if (auto known = made_[places].lock()) return known;
  std::vector<ros::CameraInfo> infos;
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye)
    infos.push_back(ros::parse_camera_info(eyes_[eye][places[eye]].content));
  if (rectified_ && !describe_rectified(infos)) return nullptr;
  auto calibration = std::make_shared<StoredCalibration>();
  for (std::size_t eye = 0; eye < infos.size(); ++eye)
    calibration->files.push_back(ros::to_calibration_file(infos[eye], eye));
  made_[places] = calibration;
  return calibration;
}

}  // namespace stereoscope
