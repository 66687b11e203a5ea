#pragma once

#include <functional>
#include <optional>

#include "compute/gl/handles.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"
#include "image/mode.hpp"
#include "image/stereo_layout.hpp"
#include "rig/health/live_health.hpp"

namespace stereoscope {

/// Rig health in a window. Its threads start when it is first wanted, and rest while it is not.
class RigHealth : Immovable {
 public:
  /// Gets the rig whose tables the pipeline has just taken: after an undo, the one that was given.
  using OnCorrection = std::function<void(std::shared_ptr<const RectifiedRig>)>;

  /// `describe` and `on_correction` may be empty; `wake` is called from another thread when there
  /// is news.
  RigHealth(std::function<health::RigSetup()> describe, std::function<void()> wake,
            OnCorrection on_correction)
      : describe_(std::move(describe)),
        wake_(std::move(wake)),
        on_correction_(std::move(on_correction)) {}

  /// Starts it if need be. Throws if this source cannot be measured.
  health::LiveHealth& worker();
  /// Forgets the rig and its correction. Call it before the pipeline is reshaped.
  void reset();

  /// Between frames: offers the pair on show, and puts new tables into the pipeline. Gives the
  /// notices, if there is any news.
  std::optional<std::vector<health::Update::Notice>> update(StereoPipeline& pipeline,
                                                            const ViewSettings& settings);

  [[nodiscard]] bool corrected() const { return worker_ && worker_->corrected(); }
  /// Whether that correction may hide a wrong calibration.
  [[nodiscard]] bool doubted() const { return worker_ && worker_->doubted(); }
  [[nodiscard]] const std::optional<health::Measurement>& measurement() const {
    return measurement_;
  }
  /// The measurement's disparities; null without them.
  [[nodiscard]] const gl::Texture* preview() const { return preview_ ? &*preview_ : nullptr; }

 private:
  std::function<health::RigSetup()> describe_;
  std::function<void()> wake_;
  OnCorrection on_correction_;
  std::optional<health::LiveHealth> worker_;
  std::optional<health::Measurement> measurement_;
  std::optional<gl::Texture> preview_;
};

}  // namespace stereoscope
