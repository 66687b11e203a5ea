#pragma once

#include "source/live/camera.hpp"
#include "source/live/ros_calibration.hpp"

namespace stereoscope {

/// One eye's image topic as frames, through changes of format and of publisher. For one thread at a
/// time.
class RosFeed {
 public:
  /// It subscribes, and waits for nothing.
  RosFeed(const std::shared_ptr<const ros::Node>& node, const dds::Topic& topic,
          std::optional<CameraInfoFollower> camera_info);

  /// After `frame` and `changed`, a frame waits. It stays until `take` is called.
  Grab::Result receive(TimePoint deadline);
  /// Copies the frame that waits.
  Grab take(FramePool& pool);

  [[nodiscard]] const CameraState& state() const { return state_; }
  /// Why a message could last not be used.
  [[nodiscard]] const std::string& damage() const { return damage_; }
  /// Whether that was a whole image, of an encoding that cannot be shown.
  [[nodiscard]] bool lacks_encoding() const { return lacks_encoding_; }

 private:
  void tell_of_publishers();
  bool is_from_rival();
  /// Gives the encoding; throws for damage.
  std::string_view decode();
  void note_damage(const Error& damage);

  ros::Subscription images_;
  std::optional<CameraInfoFollower> camera_info_;
  CameraState state_;

  dds::Message message_;
  std::string scratch_;
  RawView frame_;  ///< In one of those two.
  FrameStamp stamp_;
  bool waiting_ = false;

  dds::WriterId writer_{};
  std::uint64_t sequence_ = 0;
  std::uint64_t messages_ = 0;
  bool new_writer_ = false;  ///< No frame has come from it yet.
  bool unpublished_ = false;
  bool warned_of_rival_ = false;
  bool warned_of_stamps_ = false;
  bool lacks_encoding_ = false;
  std::string damage_;
};

}  // namespace stereoscope
