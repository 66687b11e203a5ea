#include "apps/start/camera_search.hpp"

#include "os/thread.hpp"

namespace stereoscope {

void CameraSearch::start() {
  if (running()) return;
  cameras_.clear();
  for (const auto find : {find_v4l2_cameras, find_aravis_cameras})
    pending_.push_back(start_task(find));
}

bool CameraSearch::update() {
  if (!running() || pending_.front().wait_for(Duration::zero()) != std::future_status::ready)
    return false;
  try {
    const std::vector<FoundCamera> found = pending_.front().get();
    cameras_.insert(cameras_.end(), found.begin(), found.end());
  } catch (const Error& failure) {
    log::write(log::Level::warning, failure.what());
  }
  pending_.erase(pending_.begin());
  if (!running()) log::debug("the search found {} cameras", cameras_.size());
  return true;
}

void CameraSearch::wait() const {
  for (const auto& search : pending_) search.wait();
}

}  // namespace stereoscope
