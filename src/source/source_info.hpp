#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/frames/frame_file.hpp"

namespace stereoscope {

struct DataSet;

/// For stored pairs that have no rate of their own.
inline constexpr double usual_fps = 30;

struct EyeInfo {
  RawFormat format;
  std::size_t offset = 0;  ///< Of its first sample, in a pair's buffer.
  std::string container;   ///< Or the camera's name.
  std::optional<FileLevels> levels;
  std::array<int, 2> origin{};  ///< Of a camera's region, on its sensor.
  std::string frame_id;         ///< Of a live ROS topic's messages.
};

/// Whether frames of the one have the formats and sensor regions of the other's.
inline bool have_same_frames(const std::vector<EyeInfo>& a, const std::vector<EyeInfo>& b) {
  return std::ranges::equal(a, b, [](const EyeInfo& one, const EyeInfo& other) {
    return one.format == other.format && one.origin == other.origin;
  });
}

struct SourceInfo {
  std::vector<EyeInfo> eyes;  ///< Left, then right; or a lone camera.
  std::size_t buffer_bytes = 0;
  /// For files: one being filled, one in the mailbox, one on screen and the one before it.
  std::size_t buffers = 4;
  std::size_t pairs = 0;  ///< 0 for cameras and pipes.
  std::size_t unpaired_frames = 0;
  std::optional<double> fps;                ///< Its own rate, if it has one.
  std::string calibration;                  ///< Its own, as text, if it has one.
  bool timed = false;                       ///< Whether its pairs have an `own_time`.
  std::shared_ptr<const DataSet> data_set;  ///< Null unless the source is one's folder.

  /// Gives an eye a part of the buffer to itself.
  void add_eye(EyeInfo eye) {
    constexpr std::size_t alignment = 256;
    eye.offset = buffer_bytes;
    buffer_bytes += round_up(eye.format.frame_bytes(), alignment);
    eyes.push_back(std::move(eye));
  }
};

/// The two eyes of one frame, as views of it. Throws if it cannot be halved.
std::vector<EyeInfo> split_frame(const EyeInfo& whole, Split split, bool right_first = false);

}  // namespace stereoscope
