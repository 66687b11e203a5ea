#pragma once

#include <functional>
#include <optional>

#include "health/live_health.hpp"
#include "pipeline/stereo_pipeline.hpp"
#include "view/settings.hpp"

namespace stereoscope {

/// Rig health in a window. Its threads start when it is first wanted, and rest while it is not.
class RigWatch : Immovable {
 public:
  /// `describe` may be empty; `wake` is called from another thread when there is news.
  RigWatch(std::function<health::RigSetup()> describe, std::function<void()> wake)
      : describe_(std::move(describe)), wake_(std::move(wake)) {}

  /// Starts it if need be. Throws if this source cannot be measured.
  health::LiveHealth& worker();
  /// Forgets the rig and its correction. Call it before the pipeline is reshaped.
  void reset();

  /// Between frames: offers the pair on show, and puts new tables into the pipeline. Gives the
  /// notices, if there is any news.
  std::optional<std::vector<health::News::Notice>> update(StereoPipeline& pipeline,
                                                          const ViewSettings& settings);

  [[nodiscard]] bool corrected() const { return worker_ && worker_->corrected(); }
  [[nodiscard]] const std::optional<health::Measurement>& measurement() const {
    return measurement_;
  }
  /// The measurement's disparities; null without them.
  [[nodiscard]] const gl::Texture* preview() const { return preview_ ? &*preview_ : nullptr; }

 private:
  std::function<health::RigSetup()> describe_;
  std::function<void()> wake_;
  std::optional<health::LiveHealth> worker_;
  std::optional<health::Measurement> measurement_;
  std::optional<gl::Texture> preview_;
};

}  // namespace stereoscope
