// The two cameras, their trigger line and their links to the host.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "camera.hpp"

// libusb leaves these three types to its implementation.
// NOLINTBEGIN(readability-identifier-naming)
struct libusb_device {
  libusb_context* context;
  mock::Camera* camera;
};

struct libusb_device_handle {
  libusb_device* device;
  int unplugs;  ///< A handle dies with the connection that it was opened on.

  [[nodiscard]] mock::Camera& camera() const { return *device->camera; }
  [[nodiscard]] bool dead() const { return camera().unplugs != unplugs; }
};

struct libusb_context {
  std::array<libusb_device, 2> devices;
  std::deque<std::pair<mock::Time, libusb_transfer*>>
      finished;  ///< With when each may be reported.
  std::deque<libusb_device*> departed;
  libusb_hotplug_callback_fn on_departure = nullptr;
  void* on_departure_data = nullptr;
};
// NOLINTEND(readability-identifier-naming)

namespace mock {

using Lock = std::unique_lock<std::mutex>;

/// The cameras, their trigger line and their links. One mutex guards all of it.
struct Rig {
  Rig() { std::thread(&Rig::run, this).detach(); }

  void run() {
    for (Lock lock(mutex);;) {
      const Time now = Clock::now();
      const bool armed = std::ranges::all_of(cameras, &Camera::streaming);
      if (line_start == Time::max() && (armed || knob("U3V_LINE_WAITS", 0, 0) == 0))
        line_start = now + 100ms;
      Time wake = now + 20ms;
      for (Camera& camera : cameras) {
        camera.plugged = camera.plugged || now >= camera.back;
        wake = std::min(wake, expose_on_schedule(camera, now));
        serve(camera);
        if (is_due_to_leave(camera)) unplug(camera);
        for (const Frame& frame : camera.frames)
          wake = frame.due > now ? std::min(wake, frame.due) : wake;
      }
      work.wait_until(lock, wake);
    }
  }

  static bool is_due_to_leave(const Camera& camera) {
    const u32 last = whole_knob("U3V_UNPLUG_AFTER", camera.index, 0);
    return last > 0 && camera.frames_sent >= last &&
           camera.unplugs < knob("U3V_UNPLUGS", camera.index, 1);
  }

  /// For a camera on the line or running freely. Gives the time of its next exposure.
  Time expose_on_schedule(Camera& camera, Time now) const {
    const bool line = camera.on_line();
    Time origin = line ? line_start : epoch;
    if (!camera.streaming() || origin == Time::max() || (!line && camera.get(trigger_mode) != 0))
      return Time::max();
    const Duration period =
        from_seconds(1 / (line ? knob("U3V_LINE_HZ", 0, 20) : camera.get<float>(resulting_rate)));
    if (knob("U3V_TOGETHER", 0, 1) == 0) origin += camera.index * period / 3;
    for (auto number = std::max(camera.last_exposure - origin, Duration()) / period + 1;;
         ++number) {
      const Time time = origin + number * period;
      if (time > now) return time;
      camera.expose(time, number);
      camera.last_exposure = time;
    }
  }

  /// A camera's trigger takes the other's number if it follows that one closely.
  void fire(Camera& camera) {
    if (!camera.streaming() || camera.get(trigger_mode) == 0 || camera.on_line()) return;
    const Time now = Clock::now();
    if (camera.index == last_firer || now - last_fired > 25ms) {
      ++fired;
      last_firer = camera.index;
      last_fired = now;
    }
    camera.expose(now, fired);
  }

  void finish(libusb_transfer* transfer, libusb_transfer_status status, Duration after = {}) {
    transfer->status = status;
    transfer->dev_handle->device->context->finished.emplace_back(Clock::now() + after, transfer);
    news.notify_all();
  }

  void serve(Camera& camera) {
    for (; camera.has_data() && !camera.submitted.empty(); camera.submitted.pop_front()) {
      libusb_transfer* transfer = camera.submitted.front();
      const bool fitted = camera.send(transfer->buffer, transfer->length, transfer->actual_length);
      finish(transfer, fitted ? LIBUSB_TRANSFER_COMPLETED : LIBUSB_TRANSFER_OVERFLOW);
    }
    if (camera.has_data()) news.notify_all();
  }

  void unplug(Camera& camera) {
    const double away_ms = knob("U3V_REPLUG_MS", camera.index, 0);
    camera.plugged = false;
    camera.back = away_ms > 0 ? Clock::now() + from_seconds(away_ms / 1000) : Time::max();
    ++camera.unplugs;
    camera.frames_sent = 0;
    camera.claims = {};
    camera.frames.clear();
    camera.set<u32>(acquiring, 0);
    camera.set<u32>(stream_enable, 0);
    if (knob("U3V_KEEPS_POWER", camera.index, 0) == 0) camera.power_on();
    for (libusb_transfer* transfer : camera.submitted) finish(transfer, LIBUSB_TRANSFER_NO_DEVICE);
    camera.submitted.clear();
    for (libusb_context* context : contexts) {
      if (context->on_departure != nullptr)
        context->departed.push_back(&context->devices[camera.index]);
    }
    news.notify_all();
  }

  u16 write(Camera& camera, u32 address, const std::uint8_t* data, u32 length) {
    if (address >= width && address < acquiring && camera.get(acquiring) != 0) return access_denied;
    const u32 before = camera.get(address);
    const u32 value = length == 4 ? load<u32>(data) : 0;
    const auto beyond = [&](u32 size, u32 offset, u32 most) {
      return (address == size || address == offset) &&
             value + camera.get(size + offset - address) > camera.get(most);
    };
    const bool binning = address == binning_x || address == binning_y;
    if (beyond(width, offset_x, most_width) || beyond(height, offset_y, most_height) ||
        (binning && value == 0))
      return invalid_parameter;
    std::memcpy(&camera.memory[address], data, length);
    if (binning) {
      // The region keeps its place on the sensor, and so changes in pixels.
      for (const u32 field :
           address == binning_x ? std::array{width, offset_x} : std::array{height, offset_y})
        camera.set(field, camera.get(field) * before / value);
    }
    if (address == acquiring) camera.last_exposure = Clock::now();
    if (address == latch) camera.set(latched_time, camera.ticks(Clock::now()));
    if (address == software_trigger) fire(camera);
    if (address == stream_enable) {
      camera.frames.clear();
      camera.next_id = 0;
    }
    camera.derive();
    work.notify_all();
    return success;
  }

  /// A command has 12 bytes of header and 8 of address; then a length to read, or data to write.
  void obey(Camera& camera, const std::uint8_t* command) {
    constexpr u16 read_memory = 0x800;
    constexpr u16 write_memory = 0x802;
    const auto kind = load<u16>(command + 6);
    const auto address = load<u64>(command + 12);
    const auto length = static_cast<u16>(kind == read_memory ? load<u16>(command + 22)
                                                             : load<u16>(command + 8) - 8);
    u16 status = success;
    Bytes body;
    if (kind != read_memory && kind != write_memory) {
      status = not_implemented;
    } else if (address + length > (kind == read_memory ? camera.memory.size() : xml - 4)) {
      status = invalid_address;
    } else if (kind == read_memory) {
      body.assign(camera.memory.data() + address, camera.memory.data() + address + length);
    } else {
      status = write(camera, static_cast<u32>(address), command + 20, length);
      append(body, u16{0}, static_cast<u16>(status == success ? length : 0));
    }
    camera.answer.clear();
    append(camera.answer, u32{0x43563355}, status, static_cast<u16>(kind + 1),
           static_cast<u16>(body.size()), load<u16>(command + 10));
    camera.answer.insert(camera.answer.end(), body.begin(), body.end());
  }

  std::mutex mutex;
  std::condition_variable work;  ///< Wakes the rig's thread.
  std::condition_variable news;  ///< Wakes the host's.
  std::array<Camera, 2> cameras{Camera(0), Camera(1)};
  std::vector<libusb_context*> contexts;
  Time epoch = Clock::now();
  Time line_start = Time::max();
  Time last_fired;
  u64 fired = 0;
  int last_firer = -1;
};

}  // namespace mock
