#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/size.hpp"
#include "io/mcap/format.hpp"

// The ROS messages that we read, and write in CDR. Parsing throws for damage.
namespace stereoscope::ros {

inline constexpr std::string_view image_type = "sensor_msgs/msg/Image";
inline constexpr std::string_view compressed_image_type = "sensor_msgs/msg/CompressedImage";
inline constexpr std::string_view camera_info_type = "sensor_msgs/msg/CameraInfo";
inline constexpr std::string_view disparity_type = "stereo_msgs/msg/DisparityImage";
inline constexpr std::string_view cloud_type = "sensor_msgs/msg/PointCloud2";
inline constexpr std::string_view string_type = "std_msgs/msg/String";
inline constexpr std::string_view transform_type = "geometry_msgs/msg/Transform";

/// ROS 1 has the same fields, but no preamble and no padding, and a counter before each stamp.
enum class Serialization { cdr, ros1 };

/// Nothing for one that we cannot read.
std::optional<Serialization> serialization_of(const mcap::Topic& topic);
/// `type` is one of the above. ROS 1 spells them without "msg/".
bool has_type(const mcap::Topic& topic, std::string_view type);

struct Header {
  std::int64_t time = 0;  ///< Nanoseconds since 1970.
  std::string_view frame;
};

struct Image {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::string_view encoding;
  bool big_endian = false;
  std::uint32_t step = 0;
  std::string_view data;

  [[nodiscard]] Size size() const { return clamped_size(width, height); }
};

struct CompressedImage {
  std::string_view format;
  std::string_view data;
};

/// All zeros in `k` say that the camera is not calibrated.
struct CameraInfo {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::string distortion_model;
  std::vector<double> d;
  std::array<double, 9> k{};
  std::array<double, 9> r{};
  std::array<double, 12> p{};
  std::array<std::uint32_t, 2> binning{};
  std::array<std::uint32_t, 2> region_corner{};
  std::array<std::uint32_t, 2> region_height_width{};
};

struct DisparityImage {
  Image image;
  float f = 0;  ///< The focal length, in pixels.
  float t = 0;  ///< The baseline, in metres.
  Rectangle valid_window;
  float min_disparity = 0;  ///< Lower values are unknown.
  float max_disparity = 0;
  float delta_d = 0;
};

/// Of a PointCloud2, padded as stereo_image_proc and PCL have it.
struct CloudPoint {
  std::array<float, 4> xyz;
  std::array<std::uint8_t, 16> bgr;
};

/// What stands before and after a message's data.
struct Envelope {
  std::string head;
  std::string tail;
};

/// For one of the types that recordings hold.
mcap::Topic make_topic(std::string name, std::string_view type);

/// All of the message but `image.data`, which ends it.
std::string serialize_head(const Header& header, const Image& image);
/// These take the data's length from the rows, and do not read `image.data`.
Envelope image_envelope(const Header& header, const Image& image);
Envelope disparity_envelope(const Header& header, const DisparityImage& disparity);
/// For a `CloudPoint` at each pixel.
Envelope cloud_envelope(const Header& header, Size size);
std::string serialize(const Header& header, const CameraInfo& info);
std::string serialize(std::string_view text);

/// Needs only the message's first 12 bytes.
std::int64_t parse_time(std::string_view message, Serialization form = Serialization::cdr);
Header parse_header(std::string_view message);
/// The length that an Image or CompressedImage has by its fields, which `start` must hold. Throws
/// for an Image whose size passes the limits.
std::size_t image_message_bytes(std::string_view start, bool compressed);
Image parse_image(std::string_view message, Serialization form = Serialization::cdr);
CompressedImage parse_compressed_image(std::string_view message,
                                       Serialization form = Serialization::cdr);
CameraInfo parse_camera_info(std::string_view message, Serialization form = Serialization::cdr);
/// Of a Transform.
std::array<double, 3> parse_translation(std::string_view message, Serialization form);
std::string_view parse_string(std::string_view message);

}  // namespace stereoscope::ros
