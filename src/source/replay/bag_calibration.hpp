#pragma once

#include <map>

#include "io/ros/ros_messages.hpp"
#include "rig/geometry/calibration.hpp"
#include "source/replay/bag_times.hpp"

namespace stereoscope {

/// The calibration that a bag's CameraInfo messages give for each of its pairs.
class BagCalibration {
 public:
  /// Whether this is calibrated, and says something else than the topic's last one.
  [[nodiscard]] bool is_change(const std::string& topic, const ros::CameraInfo& info) const;
  void add(const std::string& topic, const ros::CameraInfo& info, std::int64_t stamp,
           std::int64_t logged);
  /// The RealSense SDK leaves P empty, and gives each stream's place on a topic of its own.
  void add_position(const std::string& topic, const std::array<double, 3>& position);
  [[nodiscard]] std::size_t added() const { return added_; }

  /// Once, when the eyes' frames are in order. `by_stamps` is what `order_by_time` gave.
  void choose_for(const std::vector<ImageTopic>& eyes, bool by_stamps, std::string_view bag);
  /// For each eye's stamp. The result is one and the same for as long as it is held; null if the
  /// bag has none.
  std::shared_ptr<const StoredCalibration> at(const std::vector<std::int64_t>& stamps);

 private:
  struct Change {
    std::string content;  ///< The message, with an empty header.
    std::int64_t stamp;
    std::int64_t logged;
  };

  /// Each eye's, to the right of the left imager. Empty unless they are a RealSense's infrared
  /// pair.
  [[nodiscard]] std::vector<double> realsense_offsets(const std::vector<ImageTopic>& eyes) const;
  /// Makes them describe frames that are rectified. False if they give no geometry for those.
  bool describe_rectified(std::vector<ros::CameraInfo>& infos) const;

  std::map<std::string, std::vector<Change>> topics_;
  std::map<std::string, std::array<double, 3>, std::less<>> positions_;
  std::vector<double> offsets_;
  bool rectified_ = false;
  std::size_t added_ = 0;
  std::vector<std::vector<Change>> eyes_;  ///< With the stamps that their first frames may have.
  std::map<std::vector<std::size_t>, std::weak_ptr<const StoredCalibration>> made_;
};

}  // namespace stereoscope
