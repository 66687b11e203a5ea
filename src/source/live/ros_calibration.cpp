#include "source/live/ros_calibration.hpp"

#include <algorithm>
#include <tuple>

#include "base/log.hpp"
#include "io/ros/bag_topics.hpp"
#include "io/ros/camera_info.hpp"

namespace stereoscope {
namespace {

/// Each change rebuilds the pipeline, and a lens with autofocus may bring one with every image.
constexpr std::chrono::seconds least_time_between_calibrations(1);

auto sensor_window_of(const ros::CameraInfo& info) {
  return std::tie(info.width, info.height, info.binning, info.region_height_width);
}

}  // namespace

void RosCalibration::set(std::size_t eye, const std::string& topic, const ros::CameraInfo& info) {
  const std::scoped_lock lock(mutex_);
  eyes_.at(eye) = {topic, info};
  current_ = combine();
}

std::shared_ptr<const StoredCalibration> RosCalibration::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

std::shared_ptr<const StoredCalibration> RosCalibration::combine() const {
  const bool stereo = eyes_.size() > 1;
  const bool rectified = is_rectified_topic(image_topics_.front());
  if (rectified != is_rectified_topic(image_topics_.back()) ||
      (stereo && eyes_[0].topic == eyes_[1].topic))
    return nullptr;
  auto calibration = std::make_shared<StoredCalibration>();
  for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
    const ros::CameraInfo& given = eyes_[eye].info;
    const ros::CameraInfo info = rectified ? ros::of_rectified_frames(given) : given;
    if (info.k[0] == 0) return nullptr;
    calibration->files.push_back(ros::to_calibration_file(info, eye));
  }
  if (rectified && stereo && !ros::are_rectified_pair(eyes_[0].info, eyes_[1].info)) return nullptr;
  return calibration;
}

CameraInfoFollower::CameraInfoFollower(std::shared_ptr<const ros::Node> node,
                                       std::string image_topic,
                                       std::shared_ptr<RosCalibration> calibration, std::size_t eye)
    : node_(std::move(node)),
      image_topic_(std::move(image_topic)),
      calibration_(std::move(calibration)),
      eye_(eye) {}

void CameraInfoFollower::find_topic() {
  next_search_ = Clock::now() + std::chrono::milliseconds(200);
  std::vector<std::string> present;
  for (const auto& [topic, qos] : node_->publications()) {
    if (topic.type == ros::camera_info_type) present.push_back(topic.name);
  }
  if (const std::string name = camera_info_topic_for(image_topic_, present); !name.empty())
    subscription_.emplace(node_, dds::Topic{name, std::string(ros::camera_info_type)});
}

bool CameraInfoFollower::take(TimePoint deadline) {
  if (!subscription_ || !subscription_->take(message_, deadline)) return false;
  try {
    const ros::CameraInfo info = ros::parse_camera_info(message_.bytes);
    // It is for images that are still to come.
    if (latest_ && sensor_window_of(info) != sensor_window_of(*latest_))
      unchanged_until_ = Clock::now() + least_time_between_calibrations;
    latest_ = info;
    latest_stamp_ = ros::parse_time(message_.bytes);
  } catch (const Error& damage) {
    if (!std::exchange(warned_, true))
      log::warn("{}: {}, and is left out.", subscription_->topic().name, damage.what());
  }
  return true;
}

void CameraInfoFollower::poll() {
  if (!subscription_ && Clock::now() >= next_search_) find_topic();
  while (take(TimePoint())) {
  }
}

bool CameraInfoFollower::update(std::int64_t stamp, bool anew) {
  using namespace std::chrono_literals;
  if (anew && !subscription_) find_topic();
  poll();
  if (anew && (used_.empty() ? !latest_ : latest_stamp_ != stamp))
    take(Clock::now() + (used_.empty() ? 2s : 500ms));
  if (!latest_ || (!anew && Clock::now() < unchanged_until_)) return false;
  std::string content = ros::serialize({}, *latest_);
  if (content == used_) return false;
  used_ = std::move(content);
  unchanged_until_ = Clock::now() + least_time_between_calibrations;
  calibration_->set(eye_, subscription_.value().topic().name, *latest_);
  return true;
}

}  // namespace stereoscope
