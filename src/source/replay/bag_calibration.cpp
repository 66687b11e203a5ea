#include "source/replay/bag_calibration.hpp"

#include <algorithm>

#include "base/log.hpp"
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

void BagCalibration::choose_for(const std::vector<ImageTopic>& eyes, bool by_stamps,
                                std::string_view bag) {
  std::map<std::string, std::vector<Change>> all = std::exchange(topics_, {});
  if (std::ranges::any_of(eyes, is_rectified_topic, &ImageTopic::name)) return;
  std::vector<std::string> present;
  for (const auto& [topic, changes] : all) present.push_back(topic);
  std::vector<std::string> chosen;
  for (const ImageTopic& eye : eyes) chosen.push_back(camera_info_topic_for(eye.name, present));
  if (std::ranges::count(chosen, "") > 0 || (chosen.size() > 1 && chosen[0] == chosen[1]))
    return log::info("{} has no CameraInfo that calibrates each eye. To rectify, give --calib.",
                     bag);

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
  auto calibration = std::make_shared<StoredCalibration>();
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
    calibration->files.push_back(
        ros::to_calibration_file(ros::parse_camera_info(eyes_[eye][places[eye]].content), eye));
  }
  made_[places] = calibration;
  return calibration;
}

}  // namespace stereoscope
