#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "base/error.hpp"
#include "source/live/camera.hpp"

namespace stereoscope::test {

/// What a test can do to a camera, and see of it, from any thread.
struct CameraScript {
  enum class Fault { none, silent, unplugged, damaged, too_short };

  std::atomic<char> serial;
  std::atomic<Fault> fault = Fault::none;
  std::atomic<int> openings = 0;
  std::atomic<int> calls = 0;
  std::atomic<double> exposure_us = 0;
  /// In place of the usual picture. Set it, and what follows, before the camera opens.
  std::function<void(std::size_t trigger, std::uint8_t* frame)> paint;
  /// Empty for a camera with no exposure control.
  std::optional<std::array<double, 2>> exposure_range_us = std::array{1.0, 1e6};
};

/// Every such camera is triggered at the same moments, and fills its frame with the trigger's
/// number. Its last byte is the camera's serial.
class ScriptedCamera final : public Camera {
 public:
  static constexpr Duration period = std::chrono::milliseconds(20);

  static CameraOpener opener(CameraScript& script) {
    return [&script] { return std::make_unique<ScriptedCamera>(script); };
  }

  explicit ScriptedCamera(CameraScript& script) : script_(script), serial_(script.serial) {
    ++script.calls;
    if (script.fault == CameraScript::Fault::unplugged) throw Error("unplugged");
    ++script.openings;
    script.exposure_us = 1000;
  }

  [[nodiscard]] std::string identity() const override { return fmt::format("camera {}", serial_); }

  CameraState configure(const CameraSettings& settings) override {
    const std::optional<double> exposure_us =
        set_exposure(settings.exposure_us.value_or(script_.exposure_us));
    const Region region = settings.region.value_or(Region{0, 0, {64, 48}});
    format_ = {region.size};
    if (settings.trigger == Trigger::line) throw Error("no trigger line.");
    CameraState state{identity(),
                      format_,
                      format_.frame_bytes(),
                      settings.pixel_format.empty() ? "Mono8" : settings.pixel_format,
                      {"Mono8"},
                      region,
                      exposure_us,
                      settings.gain,
                      50};
    state.exposure_range_us = script_.exposure_range_us;
    return state;
  }

  std::optional<double> set_exposure(double microseconds) override {
    const std::optional<std::array<double, 2>>& range = script_.exposure_range_us;
    if (!range) return std::nullopt;
    return script_.exposure_us = std::clamp(std::round(microseconds), (*range)[0], (*range)[1]);
  }

  void start(FramePool& /*pool*/) override {
    trigger_ = Clock::now().time_since_epoch() / period + 1;
  }
  void stop() override {}

  Grab next(FramePool& pool, TimePoint deadline) override {
    ++script_.calls;
    const TimePoint due(trigger_ * period);
    std::this_thread::sleep_until(std::min(due, deadline));
    if (deadline < due) return {};
    const std::int64_t trigger = trigger_++;
    switch (script_.fault.load()) {
      case CameraScript::Fault::silent: return {};
      case CameraScript::Fault::unplugged: throw Error("unplugged");
      case CameraScript::Fault::damaged: return {Grab::Result::damaged};
      case CameraScript::Fault::too_short: return {Grab::Result::too_short};
      case CameraScript::Fault::none: break;
    }
    BufferLease buffer = pool.try_acquire();
    if (!buffer) return {Grab::Result::no_buffer};
    *std::fill_n(buffer.data(), format_.frame_bytes() - 1, static_cast<std::uint8_t>(trigger)) =
        serial_;
    if (script_.paint) script_.paint(trigger, buffer.data());
    return {Grab::Result::frame,
            {std::move(buffer),
             0,
             format_,
             {static_cast<std::uint64_t>(trigger), due.time_since_epoch(), Clock::now(), true}}};
  }

  void fire_trigger() override {}
  [[nodiscard]] std::string remedy_for_damage() const override { return "mend the cable"; }

 private:
  CameraScript& script_;
  char serial_;
  RawFormat format_;
  std::int64_t trigger_ = 0;
};

}  // namespace stereoscope::test
