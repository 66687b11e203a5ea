#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stereoscope/geometry.hpp>
#include <stereoscope/size.hpp>

namespace stereoscope {

/// Where a pair's pictures are left.
enum class Destination {
  textures,  ///< In the OpenGL context that is current on the calling thread.
  host,      ///< In host memory.
  device,    ///< In CUDA device memory, on the calling thread's current device.
  none,      ///< No pictures are made: for recording, or for times and ids alone.
};

/// One eye, as RGBA with the top row first.
struct EyeImage {
  Size size;                             ///< Empty for the right eye of a mono camera.
  int depth = 8;                         ///< Bits a channel: 8 or 16.
  const std::uint8_t* pixels = nullptr;  ///< In host or device memory.
  std::size_t stride = 0;                ///< Bytes from row to row.
  unsigned texture = 0;                  ///< The name of a GL_TEXTURE_2D.

  std::uint64_t id = 0;      ///< The camera's or the file's number for the frame.
  std::int64_t time_ns = 0;  ///< On the camera's or the file's own clock; 0 if it has none.
};

/// How much of the scene's shape comes with each pair. Each value includes those before it.
enum class DepthOutput { none, disparity, metres, points };

/// For each pixel of the left picture, top row first, with no padding. They are in CUDA memory for
/// `Destination::device`, and else in host memory. What was not asked for is null.
struct DepthMaps {
  /// Left x minus right x, or y in a vertical rig. Infinity where unknown.
  const float* disparity = nullptr;
  /// 0 where the disparity is unknown or was filled in, and else 1 to 255.
  const std::uint8_t* confidence = nullptr;
  /// Along the left camera's axis. Infinity where unknown.
  const float* metres = nullptr;
  /// x (right), y (down) and z (ahead) in metres. Not a number where unknown.
  const float* points = nullptr;

  int least_disparity = 0;  ///< The first of those that were searched.
  int disparities = 0;      ///< How many they were.
};

/// A lease on a pair's pictures and depth. They do not change or go while any copy of it lives,
/// even if the capture does. Any thread may drop it, unless it has textures.
struct StereoPair {
  EyeImage left;
  EyeImage right;
  std::uint64_t index = 0;  ///< Its position in the source.
  /// When it was taken: since 1970 for cameras and for files with a date, and else from an origin
  /// of the source's own. Empty if the source has no times.
  std::optional<std::int64_t> time_ns;
  StereoGeometry geometry;
  /// The cudaStream_t of device output. Work that you queue on it while you hold the pair sees both
  /// pictures whole, and ends before they are replaced.
  void* stream = nullptr;

  std::shared_ptr<const void> lease;

  DepthMaps depth;  ///< If `CaptureSetup::depth` asks for it.

  [[nodiscard]] const EyeImage& eye(std::size_t number) const { return number == 0 ? left : right; }
  [[nodiscard]] std::size_t eyes() const { return right.size.width > 0 ? 2 : 1; }
};

}  // namespace stereoscope
