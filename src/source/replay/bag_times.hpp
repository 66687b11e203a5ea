#pragma once

#include "io/bag/bag_file.hpp"
#include "io/ros/ros_messages.hpp"
#include "source/stored/frame_matching.hpp"

// When a bag's frames were taken. Times are in nanoseconds.
namespace stereoscope {

struct BagFrame {
  BagFile* file;
  mcap::MessageLocation place;
  std::int64_t stamp;  ///< Its header's, until `order_by_time` puts a better one in its place.
  std::int64_t logged;
};

struct ImageTopic {
  std::string name;
  bool compressed = false;
  ros::Serialization form = ros::Serialization::cdr;
  std::vector<BagFrame> frames;
};

/// Fills in the stamps that a driver left out, with a warning, and sorts the frames by them. Gives
/// false if log times had to replace them all.
bool order_by_time(std::vector<ImageTopic>& eyes);

/// In seconds since `origin`.
FrameLabels labels_of(const ImageTopic& eye, std::int64_t origin);

/// The usual time from a frame's stamp to its logging.
std::int64_t usual_delay(const ImageTopic& eye);

}  // namespace stereoscope
