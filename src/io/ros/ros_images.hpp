#pragma once

#include "image/raw_format.hpp"
#include "io/ros/ros_messages.hpp"

// Between our frames and ROS's images. A result points into its input, or else into `scratch`.
namespace stereoscope::ros {

/// ROS knows only bytes and words, so packed and big-endian samples become little-endian words.
RawFormat storable(RawFormat format);

/// For a frame without padding.
Image to_image(const RawView& frame, std::string& scratch);

/// These throw for an encoding that we cannot show, and for damage.
RawView to_frame(const Image& image, std::string& scratch);
/// `warning` gets a warning where a flaw may be damage, or only the camera's habit.
RawView to_frame(const CompressedImage& image, std::string& scratch,
                 std::string* warning = nullptr);

}  // namespace stereoscope::ros
