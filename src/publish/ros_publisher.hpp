#pragma once

#include "publish/publisher.hpp"

// `--to ros2:/NAMESPACE`. See docs/ros.md.
namespace stereoscope {

bool is_ros_target(std::string_view target);
std::unique_ptr<Publisher> open_ros_publisher(const PublisherSetup& setup);

}  // namespace stereoscope
