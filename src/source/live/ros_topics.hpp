#pragma once

#include <stereoscope/options.hpp>

#include "source/live/camera.hpp"

// Live ROS 2 topics as cameras. See docs/ros.md.
namespace stereoscope {

struct StoredCalibration;

bool is_ros_source(std::string_view source);

struct RosCameras {
  std::vector<CameraOpener> openers;  ///< One a topic, left first.
  /// What their CameraInfo says just now, or null. Any thread may call it.
  std::function<std::shared_ptr<const StoredCalibration>()> calibration;
};

/// For one or two topics, or a namespace. Waits for the first image of each, or throws.
RosCameras open_ros_topics(const Options& options);

/// Searches the network. A failure gives a warning.
std::vector<FoundCamera> find_ros_topics();

}  // namespace stereoscope
