#pragma once

#include <functional>
#include <optional>

#include "capture/capture_core.hpp"
#include "image/mode.hpp"
#include "image/stereo_layout.hpp"
#include "rig/health/live_health.hpp"

namespace stereoscope {

/// Rig health in a window. Its threads start when it is first wanted, and rest while it is not.
class RigHealth : Immovable {
 public:
  /// `wake` is called from another thread when there is news.
  RigHealth(CaptureCore& capture, std::function<void()> wake)
      : capture_(capture), wake_(std::move(wake)) {}

  /// Starts it if need be. Throws if this source cannot be measured.
  health::LiveHealth& worker();
  /// Forgets the rig and its correction.
  void reset();

  /// Between frames: offers the pair on show, and puts new tables into the capture. Gives the
  /// notices, if there is any news.
  std::optional<std::vector<health::Update::Notice>> update(const ViewSettings& settings);

  [[nodiscard]] bool corrected() const { return worker_ && worker_->corrected(); }
  /// Whether that correction may hide a wrong calibration.
  [[nodiscard]] bool doubted() const { return worker_ && worker_->doubted(); }
  [[nodiscard]] const std::optional<health::Measurement>& measurement() const {
    return measurement_;
  }

 private:
  CaptureCore& capture_;
  std::function<void()> wake_;
  std::optional<health::LiveHealth> worker_;
  std::optional<health::Measurement> measurement_;
};

}  // namespace stereoscope
