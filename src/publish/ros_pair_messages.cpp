#include "publish/ros_pair_messages.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <opencv2/imgproc.hpp>
#include <span>

#include "compute/maths/reprojection.hpp"
#include "io/ros/camera_info.hpp"
#include "rig/geometry/disparity_axis.hpp"

namespace stereoscope::ros {
namespace {

/// OpenCV has no read-only matrix.
cv::Mat matrix_of(const EyeImage& picture) {
  return {picture.size.height, picture.size.width, picture.depth == 16 ? CV_16UC4 : CV_8UC4,
          const_cast<std::uint8_t*>(picture.pixels), picture.stride};  // NOLINT(*-const-cast)
}

Image image_fields(Size size, std::string_view encoding, std::size_t pixel_bytes) {
  return {.height = static_cast<std::uint32_t>(size.height),
          .width = static_cast<std::uint32_t>(size.width),
          .encoding = encoding,
          .step = static_cast<std::uint32_t>(pixel_bytes * size.width)};
}

}  // namespace

void LargeMessage::fill(char* message) const {
  char* data = std::ranges::copy(envelope.head, message).out;
  fill_data(data);
  std::ranges::copy(envelope.tail, data + data_bytes);
}

LargeMessage image_message(const Header& header, const EyeImage& picture, bool grey, bool deep) {
  deep = deep && picture.depth == 16;
  const int type = CV_MAKETYPE(deep ? CV_16U : CV_8U, grey ? 1 : 3);
  const std::string encoding = std::string(grey ? "mono" : "bgr") + (deep ? "16" : "8");
  const Image fields = image_fields(picture.size, encoding, CV_ELEM_SIZE(type));
  return {image_envelope(header, fields), std::size_t{fields.step} * fields.height,
          [&picture, type, grey](char* data) {
            cv::Mat rgba = matrix_of(picture);
            cv::Mat out(rgba.size(), type, data);
            if (rgba.depth() != out.depth()) rgba.convertTo(rgba, CV_8U, 1.0 / 257);
            cv::cvtColor(rgba, out, grey ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGBA2BGR);
          }};
}

CameraInfo camera_info_of(const StereoPair& pair, std::size_t eye) {
  const Size size = pair.eye(eye).size;
  CameraInfo info{static_cast<std::uint32_t>(size.height), static_cast<std::uint32_t>(size.width)};
  const auto& projection = eye == 0 ? pair.geometry.p1 : pair.geometry.p2;
  if (!projection) return info;
  info.p = *projection;
  for (const std::size_t shift : {3, 7, 11})
    info.p.at(shift) *= pair.geometry.metres_per_unit.value_or(1);
  info = of_rectified_frames(info);
  info.distortion_model = "plumb_bob";
  info.d.resize(5);
  return info;
}

LargeMessage disparity_message(const Header& header, const StereoPair& pair) {
  // ROS measures from the disparity of infinity, so that depth is f * t / d.
  const DisparityAxis axis(pair.geometry);
  const auto offset = static_cast<float>(axis.at_infinity);
  const float least = static_cast<float>(pair.depth.least_disparity) - offset;
  DisparityImage fields{.image = image_fields(pair.left.size, "32FC1", sizeof(float)),
                        .valid_window = pair.geometry.valid[0],
                        .min_disparity = least,
                        .max_disparity = least + static_cast<float>(pair.depth.disparities - 1),
                        .delta_d = 1.0F / 16};
  if (pair.geometry.q) {
    const std::array<double, 12> right = camera_info_of(pair, 1).p;
    const double focal_length = right.at(axis.vertical ? 5 : 0);
    fields.f = static_cast<float>(focal_length);
    fields.t = static_cast<float>(-right.at(axis.vertical ? 7 : 3) / focal_length);
  }
  // A sub-pixel value may pass the end of the range, and must not then read as unknown.
  const std::span<const float> values(pair.depth.disparity, pair.left.size.area());
  for (const float value : values) {
    if (!std::isfinite(value)) continue;
    fields.min_disparity = std::min(fields.min_disparity, value - offset);
    fields.max_disparity = std::max(fields.max_disparity, value - offset);
  }
  return {disparity_envelope(header, fields), values.size_bytes(),
          [values, offset, unknown = fields.min_disparity - 1](char* data) {
            for (const float value : values) {
              const float sent = std::isfinite(value) ? value - offset : unknown;
              data = static_cast<char*>(std::memcpy(data, &sent, sizeof sent)) + sizeof sent;
            }
          }};
}

LargeMessage cloud_message(const Header& header, const StereoPair& pair) {
  const Reprojection in_metres(pair.geometry.q.value(), pair.geometry.metres_per_unit.value());
  const auto fill = [&pair, in_metres](char* data) {
    const EyeImage& picture = pair.left;
    const std::size_t channel_bytes = picture.depth == 16 ? 2 : 1;
    const float* disparity = pair.depth.disparity;
    for (int y = 0; y < picture.size.height; ++y) {
      // Each channel's last byte is its highest.
      const std::uint8_t* red = picture.pixels + picture.stride * y + channel_bytes - 1;
      for (int x = 0; x < picture.size.width; ++x, red += 4 * channel_bytes) {
        const ScenePoint place = in_metres.at(x, y, *disparity++);
        const CloudPoint point{.xyz = {place.x, place.y, place.z},
                               .bgr = {red[2 * channel_bytes], red[channel_bytes], *red}};
        data = static_cast<char*>(std::memcpy(data, &point, sizeof point)) + sizeof point;
      }
    }
  };
  return {cloud_envelope(header, pair.left.size), sizeof(CloudPoint) * pair.left.size.area(), fill};
}

}  // namespace stereoscope::ros
