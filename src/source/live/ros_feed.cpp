#include "source/live/ros_feed.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"
#include "io/ros/ros_images.hpp"

namespace stereoscope {

RosFeed::RosFeed(const std::shared_ptr<const ros::Node>& node, const dds::Topic& topic,
                 std::optional<CameraInfoFollower> camera_info)
    : images_(node, topic),
      camera_info_(std::move(camera_info)),
      state_{.name = std::string(ros::scheme) + topic.name} {}

void RosFeed::tell_of_publishers() {
  const bool none = images_.publishers() == 0;
  if (std::exchange(unpublished_, none) != none && none)
    log::warn("{} has lost its publisher. Waiting for it to come back.", state_.name);
}

/// A publisher that was killed stays in the graph for a while, so only a recent message counts.
bool RosFeed::is_from_rival() {
  constexpr std::chrono::milliseconds recently(500);
  if (message_.writer == writer_ || images_.publishers() < 2 ||
      Clock::now() - stamp_.arrival > recently)
    return false;
  if (!std::exchange(warned_of_rival_, true))
    log::warn("{} has several publishers. One is shown, until it falls silent.", state_.name);
  return true;
}

std::string_view RosFeed::decode() {
  if (images_.topic().type == ros::compressed_image_type) {
    const ros::CompressedImage image = ros::parse_compressed_image(message_.bytes);
    frame_ = ros::to_frame(image, scratch_);
    return image.format;
  }
  const ros::Image image = ros::parse_image(message_.bytes);
  frame_ = ros::to_frame(image, scratch_);
  return image.encoding;
}

void RosFeed::note_damage(const Error& damage) {
  const bool first = damage_.empty();
  // That error's remedy is for a bag.
  lacks_encoding_ = damage.option() == "topics";
  damage_ = lacks_encoding_
                ? fmt::format("the encoding '{:.40}' is not a mono, Bayer, RGB or YUV 4:2:2 one",
                              ros::parse_image(message_.bytes).encoding)
                : damage.what();
  if (damage_.ends_with('.')) damage_.pop_back();
  if (first && (!lacks_encoding_ || state_.buffer_bytes > 0))
    log::warn("{}: {}. Such messages are left out.", state_.name, damage_);
}

Grab::Result RosFeed::receive(TimePoint deadline) {
  if (camera_info_) camera_info_->poll();
  if (waiting_) return Grab::Result::frame;
  const bool taken = images_.take(message_, deadline);
  tell_of_publishers();
  if (!taken || is_from_rival()) return Grab::Result::nothing;

  const bool same_writer = std::exchange(writer_, message_.writer) == message_.writer;
  const std::uint64_t step = message_.sequence - std::exchange(sequence_, message_.sequence);
  new_writer_ = new_writer_ || !same_writer;
  // What follows the first message is not lost: nothing reads while the pipeline is set up.
  if (++messages_ > 1) stamp_.id += same_writer && messages_ > 2 ? step : 1;
  stamp_.arrival = Clock::now();
  std::string_view encoding;
  try {
    encoding = decode();
  } catch (const Error& damage) {
    note_damage(damage);
    return Grab::Result::damaged;
  }
  const ros::Header header = ros::parse_header(message_.bytes);
  if (header.time <= 0 && !std::exchange(warned_of_stamps_, true))
    log::warn("{} has images with no stamp. They get the time when they were sent.", state_.name);
  stamp_.device_time = std::chrono::nanoseconds(header.time > 0 ? header.time : message_.sent_ns);
  waiting_ = true;

  const bool anew = std::exchange(new_writer_, false) || frame_.format != state_.format;
  const bool recalibrated = camera_info_ && camera_info_->update(header.time, anew);
  if (!anew) return recalibrated ? Grab::Result::changed : Grab::Result::frame;
  state_.format = frame_.format;
  state_.buffer_bytes = frame_.format.frame_bytes();
  state_.region.size = frame_.format.size;
  state_.pixel_format = encoding;
  // Only now, because some publishers count their frames in it.
  state_.frame_id = header.frame;
  return Grab::Result::changed;
}

Grab RosFeed::take(FramePool& pool) {
  waiting_ = false;
  const BufferLease buffer = pool.try_acquire();
  if (!buffer || pool.buffer_bytes() < state_.buffer_bytes) return {Grab::Result::no_buffer};
  std::copy_n(frame_.data, state_.buffer_bytes, buffer.data());
  return {Grab::Result::frame, {buffer, 0, frame_.format, stamp_}};
}

}  // namespace stereoscope
