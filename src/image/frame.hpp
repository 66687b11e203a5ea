#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/time.hpp"
#include "image/frame_pool.hpp"
#include "image/raw_format.hpp"

namespace stereoscope {

inline constexpr std::size_t max_eyes = 2;

constexpr std::string_view eye_name(std::size_t eye) { return eye == 0 ? "left" : "right"; }

/// What a camera says of a frame, and when it came.
struct FrameStamp {
  std::uint64_t id = 0;
  Duration device_time{};
  TimePoint arrival;
  bool on_host_clock = false;  ///< Whether `device_time` is already the host's.
  /// On the host's clock, where the camera's own clock could be read against it.
  std::optional<TimePoint> exposed;
};

/// One eye's raw pixels. Copies share the buffer, and so may both eyes of a split frame.
struct Frame {
  BufferLease buffer;
  std::size_t offset = 0;
  RawFormat format;
  FrameStamp stamp;

  [[nodiscard]] RawView view() const { return {buffer.data() + offset, format}; }
};

/// Frames taken at one moment: shown, dropped or reconfigured together.
struct FramePair {
  std::array<Frame, max_eyes> eyes;  ///< The second is empty for a lone camera.
  std::size_t index = 0;             ///< Position in the source.
  TimePoint arrival;
  Duration skew{};  ///< How much later the right frame was taken than the left.
  /// When a stored pair was taken, as its names, file or recording say: since 1970 where they give
  /// a date, and else from an origin of their own.
  std::optional<Duration> own_time;
};

}  // namespace stereoscope
