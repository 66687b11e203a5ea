#pragma once

#include <mutex>

#include "io/dds/ros_node.hpp"
#include "io/ros/ros_messages.hpp"
#include "rig/geometry/calibration.hpp"

namespace stereoscope {

/// The calibration that the eyes' CameraInfo messages give together. Any thread may call it.
class RosCalibration {
 public:
  explicit RosCalibration(std::vector<std::string> image_topics)
      : image_topics_(std::move(image_topics)), eyes_(image_topics_.size()) {}

  void set(std::size_t eye, const std::string& topic, const ros::CameraInfo& info);
  /// One and the same until the next `set`. Null unless each eye has a calibration of its own.
  [[nodiscard]] std::shared_ptr<const StoredCalibration> current() const;

 private:
  struct Eye {
    std::string topic;
    ros::CameraInfo info;
  };

  [[nodiscard]] std::shared_ptr<const StoredCalibration> combine() const;

  std::vector<std::string> image_topics_;
  mutable std::mutex mutex_;
  std::vector<Eye> eyes_;
  std::shared_ptr<const StoredCalibration> current_;
};

/// Follows the CameraInfo beside one eye's images, whenever that appears. For that eye's thread.
class CameraInfoFollower {
 public:
  CameraInfoFollower(std::shared_ptr<const ros::Node> node, std::string image_topic,
                     std::shared_ptr<RosCalibration> calibration, std::size_t eye);

  /// Takes what has come.
  void poll();
  /// Call it with each image, and it says whether the calibration has changed. `anew` is for the
  /// first of another format or publisher: then it waits briefly for the CameraInfo that fits.
  bool update(std::int64_t stamp, bool anew);

 private:
  void find_topic();
  bool take(TimePoint deadline);

  std::shared_ptr<const ros::Node> node_;
  std::string image_topic_;
  std::shared_ptr<RosCalibration> calibration_;
  std::size_t eye_;
  std::optional<ros::Subscription> subscription_;
  TimePoint next_search_;
  dds::Message message_;
  std::optional<ros::CameraInfo> latest_;
  std::int64_t latest_stamp_ = 0;
  std::string used_;  ///< As a message with an empty header.
  TimePoint unchanged_until_;
  bool warned_ = false;
};

}  // namespace stereoscope
