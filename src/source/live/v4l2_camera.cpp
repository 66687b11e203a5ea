// V4L2 cameras. Each frame is copied or converted from the driver's buffer into the pool's.
#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "io/frames/interleaved_format.hpp"
#include "source/live/v4l2_device.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;
using v4l2::Device;

/// A v4l2_buffer with the one plane that a multi-planar device needs beside it.
struct BufferInfo : Immovable {
  explicit BufferInfo(const Device& device, std::uint32_t index = 0)
      : multi_planar(device.multi_planar()) {
    buffer.index = index;
    buffer.type = device.type();
    buffer.memory = V4L2_MEMORY_MMAP;
    if (!multi_planar) return;
    buffer.m.planes = &plane;
    buffer.length = 1;
  }

  bool multi_planar;
  v4l2_buffer buffer{};
  v4l2_plane plane{};
};

class Mapping : Immovable {
 public:
  Mapping(const Device& device, const BufferInfo& slot)
      : length_(slot.multi_planar ? slot.plane.length : slot.buffer.length),
        start_(mmap(nullptr, length_, PROT_READ, MAP_SHARED, device.descriptor(),
                    slot.multi_planar ? slot.plane.m.mem_offset : slot.buffer.m.offset)) {
    if (start_ == MAP_FAILED)
      device.fail("share its buffers");  // NOLINT(performance-no-int-to-ptr)
  }
  ~Mapping() override { munmap(start_, length_); }

  /// What the driver filled.
  [[nodiscard]] std::span<const std::uint8_t> used(const BufferInfo& slot) const {
    const std::size_t end = std::min<std::size_t>(
        slot.multi_planar ? slot.plane.bytesused : slot.buffer.bytesused, length_);
    return std::span(static_cast<const std::uint8_t*>(start_), end)
        .subspan(std::min<std::size_t>(slot.plane.data_offset, end));
  }

 private:
  std::size_t length_;
  void* start_;
};

FrameStamp stamp_of(const v4l2_buffer& buffer) {
  const TimePoint arrival = Clock::now();
  const Duration time = std::chrono::seconds(buffer.timestamp.tv_sec) +
                        std::chrono::microseconds(buffer.timestamp.tv_usec);
  const bool monotonic =
      (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  // Some drivers claim the monotonic clock and use another.
  const bool near_now =
      std::chrono::abs(arrival.time_since_epoch() - time) < std::chrono::seconds(3);
  return {buffer.sequence, time > Duration::zero() ? time : arrival.time_since_epoch(), arrival,
          monotonic && near_now};
}

/// What is known of a camera from when it was last open. It forgets its readout when unplugged.
struct V4l2LastState {
  std::string identity;
  std::string pixel_format;
  std::optional<Size> size;
  std::vector<Feature> flips;
};

bool holds_both_eyes(std::string_view pixel_format) {
  return interleaved_format_named(pixel_format).has_value();
}

class V4l2Camera final : public Camera {
 public:
  V4l2Camera(Device device, std::shared_ptr<V4l2LastState> last)
      : device_(std::move(device)), last_(std::move(last)) {}
  ~V4l2Camera() override { stop(); }

  [[nodiscard]] std::string identity() const override { return device_.identity(); }

  CameraState configure(const CameraSettings& settings) override {
    const bool stopped = mappings_.empty();
    if (stopped) apply_readout(settings);
    device_.apply_controls(settings);
    for (const Feature& feature : settings.features) {
      if (stopped) device_.apply(feature);
    }
    state_ = device_.read_state(settings);
    remember_readout();
    stored_ = state_.format;
    if (v4l2::is_converted(state_.pixel_format)) state_.format = {stored_.size, Pattern::rgb};
    check_format(state_.format, device_.path());
    state_.buffer_bytes = state_.format.frame_bytes();
    return state_;
  }

  std::optional<double> set_exposure(double microseconds) override {
    device_.apply_controls({.exposure_us = microseconds});
    return device_.exposure_us();
  }

  void start(FramePool& /*pool*/) override {
    v4l2_requestbuffers request{.count = 4, .type = device_.type(), .memory = V4L2_MEMORY_MMAP};
    device_.call(VIDIOC_REQBUFS, &request, "allocate buffers");
    for (std::uint32_t index = 0; index < request.count; ++index) {
      BufferInfo slot(device_, index);
      device_.call(VIDIOC_QUERYBUF, &slot.buffer, "describe its buffers");
      mappings_.emplace_back(device_, slot);
      device_.call(VIDIOC_QBUF, &slot.buffer, "queue a buffer");
    }
    v4l2_buf_type type = device_.type();
    device_.call(VIDIOC_STREAMON, &type, "start");
  }

  void stop() override {
    if (mappings_.empty()) return;
    // These fail on a camera that is gone, where closing it does the same.
    v4l2_requestbuffers none{.type = device_.type(), .memory = V4L2_MEMORY_MMAP};
    device_.try_call(VIDIOC_STREAMOFF, &none.type);
    mappings_.clear();
    device_.try_call(VIDIOC_REQBUFS, &none);
  }

  Grab next(FramePool& pool, TimePoint deadline) override {
    pollfd watched{device_.descriptor(), POLLIN};
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (poll(&watched, 1, static_cast<int>(std::max<std::int64_t>(wait.count(), 0))) <= 0)
      return {};
    BufferInfo slot(device_);
    if (!device_.try_call(VIDIOC_DQBUF, &slot.buffer)) {
      // After an error, poll returns at once for ever.
      if (errno != EAGAIN || (watched.revents & (POLLERR | POLLHUP)) != 0)
        device_.fail("deliver a frame");
      return {};
    }
    Grab grab = take(slot, pool);
    device_.call(VIDIOC_QBUF, &slot.buffer, "queue a buffer");
    return grab;
  }

  void fire_trigger() override { throw Error("{} has no software trigger.", device_.path()); }

  [[nodiscard]] std::string remedy_for_damage() const override {
    return "its link is losing data. Lower --size or --fps, use a shorter cable, or give each "
           "camera a USB controller of its own";
  }

 private:
  void apply_readout(CameraSettings settings) {
    if (!std::exchange(configured_, true)) {
      for (const Feature& flip : last_->flips) device_.try_apply(flip);
      if (settings.pixel_format.empty()) settings.pixel_format = last_->pixel_format;
      if (!settings.size) settings.size = last_->size;
    }
    // A mirror renames the mosaic, so it comes before the format.
    for (const Feature& feature : settings.features) device_.try_apply(feature);
    device_.apply_readout(settings);
  }

  void remember_readout() {
    // The number of eyes is fixed while the program runs.
    const std::string& first = last_->size ? last_->pixel_format : state_.pixel_format;
    const auto has_other_eyes = [both = holds_both_eyes(first)](const std::string& name) {
      return holds_both_eyes(name) != both;
    };
    if (has_other_eyes(state_.pixel_format)) {
      throw Error("{} has another number of eyes in {}. Start again with that --pixel-format.",
                  device_.path(), state_.pixel_format);
    }
    std::erase_if(state_.pixel_formats, has_other_eyes);
    last_->pixel_format = state_.pixel_format;
    last_->size = state_.region.size;
    last_->flips = device_.flips();
  }

  /// Whether converting has fallen behind the camera, and a newer frame is waiting.
  [[nodiscard]] bool lags(const FrameStamp& stamp) const {
    pollfd watched{device_.descriptor(), POLLIN};
    return v4l2::is_converted(state_.pixel_format) && stamp.on_host_clock && state_.fps &&
           stamp.arrival.time_since_epoch() - stamp.device_time > period_of(*state_.fps) * 5 / 2 &&
           poll(&watched, 1, 0) > 0;
  }

  Grab take(const BufferInfo& slot, FramePool& pool) {
    const FrameStamp stamp = stamp_of(slot.buffer);
    const std::span<const std::uint8_t> bytes = mappings_.at(slot.buffer.index).used(slot);
    const bool compressed = v4l2::is_jpeg(state_.pixel_format);
    if ((slot.buffer.flags & V4L2_BUF_FLAG_ERROR) != 0) return {Grab::Result::damaged};
    if (!compressed && bytes.size() < stored_.used_bytes()) return {Grab::Result::too_short};
    BufferLease lease = lags(stamp) ? BufferLease() : pool.try_acquire();
    if (!lease) return {Grab::Result::no_buffer};
    if (!v4l2::is_converted(state_.pixel_format)) {
      std::copy_n(bytes.begin(), stored_.used_bytes(), lease.data());
    } else if (!converter_.to_rgb(state_.pixel_format, bytes, stored_, lease.data())) {
      return {Grab::Result::damaged};
    }
    return {Grab::Result::frame, {std::move(lease), 0, state_.format, stamp}};
  }

  Device device_;
  std::shared_ptr<V4l2LastState> last_;
  bool configured_ = false;
  v4l2::Converter converter_;
  CameraState state_;
  RawFormat stored_;
  std::deque<Mapping> mappings_;
};

/// The entries of a folder that lead to video nodes, in natural order.
std::vector<std::string> video_nodes(const fs::path& folder) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (fs::canonical(entry, ignored).string().starts_with("/dev/video"))
      paths.push_back(entry.path());
  }
  std::ranges::sort(paths, natural_less);
  return paths;
}

/// A camera that is plugged in again may get another number, and its old one another camera.
Device reopen(const std::string& path, const std::string& identity) {
  std::vector<std::string> candidates{path};
  if (path.starts_with("/dev/video"))
    std::ranges::copy(video_nodes("/dev"), std::back_inserter(candidates));
  for (const std::string& candidate : candidates) {
    try {
      if (Device device(candidate); device.identity() == identity) return device;
    } catch (const Error& failure) {
      log::write(log::Level::debug, failure.what());
    }
  }
  throw Error("{} is gone. Plug it into the same port again.", identity);
}

}  // namespace

CameraOpener v4l2_opener(const std::string& path) {
  return [path, last = std::make_shared<V4l2LastState>()] {
    Device device = last->identity.empty() ? Device(path) : reopen(path, last->identity);
    last->identity = device.identity();
    return std::make_unique<V4l2Camera>(std::move(device), last);
  };
}

std::vector<FoundCamera> find_v4l2_cameras() {
  std::vector<FoundCamera> cameras;
  for (const std::string& node : video_nodes("/dev")) {
    FoundCamera camera{node};
    std::error_code ignored;
    for (const std::string& stable : video_nodes("/dev/v4l/by-path")) {
      if (fs::canonical(stable, ignored) == node) camera.source = stable;
    }
    try {
      const Device device(node);
      camera.name = device.name();
      camera.pixel_formats = device.pixel_formats();
    } catch (const v4l2::NoVideoError&) {
      continue;
    } catch (const Error& failure) {
      camera.problem = failure.what();
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

}  // namespace stereoscope
