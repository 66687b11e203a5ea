#pragma once

#include <string>
#include <string_view>
#include <vector>

// Which of a bag's topics are a stereo pair, going by their names.
namespace stereoscope {

/// Left, then right; or a lone camera's. `wanted` is from --topics. Throws, listing them all, where
/// the names leave doubt.
std::vector<std::string> choose_image_topics(const std::vector<std::string>& present,
                                             const std::vector<std::string>& wanted,
                                             std::string_view bag);

/// The one in the nearest namespace around the image's; empty if there is none.
std::string camera_info_topic_for(std::string_view image, const std::vector<std::string>& present);

/// The RealSense SDK names its topics after a stream, as "/device_0/sensor_0/Infrared_1". Gives
/// that part; empty for another program's topic.
std::string_view realsense_stream_of(std::string_view topic);

/// Whether its name says that its images are rectified.
bool is_rectified_topic(std::string_view image);

}  // namespace stereoscope
