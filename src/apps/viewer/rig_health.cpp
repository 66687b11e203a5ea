#include "apps/viewer/rig_health.hpp"

#include "base/error.hpp"

namespace stereoscope {

health::LiveHealth& RigHealth::worker() {
  if (!worker_) {
    const Input& input = capture_.input();
    worker_.emplace(health::RigSetup{input.source().info(), input.options().orientation,
                                     input.calibration_if_it_fits()},
                    wake_);
  }
  if (!worker_->measures())
    throw Error("a rig is measured from two eyes. Give a second source or --split.");
  return *worker_;
}

void RigHealth::reset() {
  worker_.reset();
  measurement_.reset();
}

std::optional<std::vector<health::Update::Notice>> RigHealth::update(const ViewSettings& settings) {
  const std::optional<FramePair>& pair = capture_.pipeline().current_pair();
  if (settings.overlay && settings.alignment && pair) {
    worker().offer(*pair);
  } else if (measurement_ && pair && measurement_->pair_index != pair->index) {
    // Or it would be shown as new when the figure is next turned on.
    measurement_.reset();
  }
  std::optional<health::Update> news = worker_ ? worker_->poll() : std::nullopt;
  if (!news) return std::nullopt;
  if (!news->tables.empty()) {
    measurement_.reset();
    capture_.set_correction(std::move(news->tables), std::move(news->rig));
  }
  if (news->measurement) measurement_ = std::move(news->measurement);
  return std::move(news->notices);
}

}  // namespace stereoscope
