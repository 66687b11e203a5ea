#pragma once

#include <functional>
#include <stereoscope/stereo_pair.hpp>

#include "io/ros/ros_messages.hpp"

// A pair as the messages of ROS's image_proc and stereo_image_proc.
namespace stereoscope::ros {

/// A message whose bulk is made only where it is sent from. It points into its pair.
struct LargeMessage {
  Envelope envelope;
  std::size_t data_bytes = 0;
  std::function<void(char*)> fill_data;

  [[nodiscard]] std::size_t size() const {
    return envelope.head.size() + data_bytes + envelope.tail.size();
  }
  void fill(char* message) const;
};

/// As mono8 or bgr8. With `deep`, a 16-bit picture stays one.
LargeMessage image_message(const Header& header, const EyeImage& picture, bool grey, bool deep);

/// Describes an eye's picture as it is sent, so with no distortion. A baseline of unknown unit is
/// taken as metres. Without a P it says "not calibrated".
CameraInfo camera_info_of(const StereoPair& pair, std::size_t eye);

LargeMessage disparity_message(const Header& header, const StereoPair& pair);

/// The pair's geometry must have Q and its unit.
LargeMessage cloud_message(const Header& header, const StereoPair& pair);

}  // namespace stereoscope::ros
